"""Gathering the names of the entities from titles, redirects, anchors and the pages' own words."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wikined.kb.derived_names import name_words, short_titles, without_qualifier
from wikined.kb.entities import EntityTable
from wikined.kb.link_probability import write_link_probabilities
from wikined.kb.name_rows import merged_runs, name_rows, save_run, write_surface_table
from wikined.kb.pages import (
    KbShard,
    held_out_aliases,
    link_spans,
    map_kb,
    read_kb_shards,
    resolve,
    unnest,
)
from wikined.kb.params import DictionaryParams
from wikined.kb.redirects import redirect_column
from wikined.kb.spill import distinct, save_array, scratch_folder
from wikined.store.arrays import Array, open_array
from wikined.store.parts import write_part
from wikined.text.characters import Texts
from wikined.text.columns import hash_column, texts_of
from wikined.text.hashing import hash_texts, prefix_hashes
from wikined.text.matching import PhraseSet
from wikined.text.surfaces import CASED, LOOSE, LOWER, NAME_FORMS_VERSION

_ENTITIES_PER_NAME_WORD = 30
_TITLES_PER_BATCH = 50_000


def build_dictionary(
    articles: Path,
    pages: Path,
    redirects: Path,
    params: DictionaryParams,
    *,
    model: Path,
    work: Path,
) -> dict[str, Any]:
    """Write the part `dictionary`, and return its facts."""
    entities, shards = EntityTable(model), read_kb_shards(articles, pages)
    facts: dict[str, Any] = {"language": entities.site.language, "name_forms": NAME_FORMS_VERSION}
    with (
        scratch_folder(work) as scratch,
        write_part(model, "dictionary", ["entities"], facts) as folder,
    ):
        entity_counts = np.zeros(len(entities), np.int64)
        for linked in map_kb(partial(_gather_pages, model.absolute(), scratch), shards, "anchors"):
            np.add.at(entity_counts, linked, 1)
        batches = range(0, len(entities), _TITLES_PER_BATCH)
        list(map_kb(partial(_gather_titles, model.absolute(), scratch), batches, "titles"))
        _gather_redirects(entities, redirects, scratch)
        for number, aliases in enumerate(held_out_aliases(articles, pages)):
            run = _Run()
            run.add_derived(*aliases)
            run.save(scratch, f"aliases-{number}")
        np.save(folder / "entity_counts.npy", entity_counts)
        facts["anchors"] = int(entity_counts.sum())

        for table in ("surfaces", "cased", "loose"):
            facts[table] = write_surface_table(folder / table, merged_runs(scratch / table))
        for table, most in (("names", None), ("name_words", _ENTITIES_PER_NAME_WORD)):
            rows = _counting_entities(merged_runs(scratch / table), entity_counts)
            facts[table] = write_surface_table(folder / table, rows, most)

        phrases = (folder / "phrases").absolute()
        is_title = _write_phrases(phrases, scratch)
        path, language = folder / "link_probabilities.npy", entities.site.language
        write_link_probabilities(path, shards, phrases, is_title, language, params.smoothing)
    return facts


class _Run:
    """One batch of names, on its way into the tables."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Array]] = {}
        self._prefixes: list[Array] = []

    def add_anchors(self, surfaces: Texts, entities: Array) -> None:
        """Names that editors linked."""
        keys = self._add_phrases(surfaces, entities, is_title=False)
        self._add("surfaces", keys, entities, 1)
        self._add("cased", hash_texts(CASED, surfaces), entities, 1)
        self._add("loose", hash_texts(LOOSE, surfaces), entities, 1)

    def add_titles(self, titles: pa.Array, entities: Array) -> None:
        """The titles of entities or of redirects."""
        texts = texts_of(titles)
        self._add("surfaces", self._add_phrases(texts, entities, is_title=True), entities)
        self._add("loose", hash_texts(LOOSE, texts), entities)

    def add_derived(self, names: pa.Array, entities: Array) -> None:
        """Aliases and shortened titles."""
        texts = texts_of(names)
        self._add_phrases(texts, entities, is_title=True)
        self._add("names", hash_texts(LOOSE, texts), entities)

    def add_name_words(self, words: pa.Array, entities: Array) -> None:
        """Single words, which are too vague to be looked for in text."""
        self._add("name_words", hash_column(LOOSE, words), entities)

    def save(self, scratch: Path, name: str) -> None:
        """Write a run for each table."""
        for table, batches in self._rows.items():
            save_run(scratch / table, name, *batches)
        save_array(scratch / "prefixes" / f"{name}.npy", distinct(np.concatenate(self._prefixes)))

    def _add(self, table: str, keys: Array, entities: Array, counts: int = 0) -> None:
        self._rows.setdefault(table, []).append(name_rows(keys, entities, counts))

    def _add_phrases(self, names: Texts, entities: Array, is_title: bool) -> Array:
        keys = hash_texts(LOWER, names)
        self._add("phrases", keys, np.minimum(entities, 0), int(is_title))
        self._prefixes.append(prefix_hashes(names))
        return keys


def _gather_pages(model: Path, scratch: Path, shard: KbShard) -> Array:
    """Save the names that a shard's pages give, and return the entity of each of its anchors."""
    entities, run = EntityTable(model), _Run()
    table = shard.read("title", "text", "links", "outside_links", "aliases", "disambiguation")
    prose, outside = unnest(table, "links"), unnest(table, "outside_links")
    linked = [resolve(entities, links.items.field("target")) for links in (prose, outside)]
    texts = texts_of(table["text"])
    run.add_anchors(texts.spans(*link_spans(prose, texts.offsets)), linked[0])
    run.add_anchors(texts_of(outside.items.field("surface")), linked[1])

    aliases = unnest(table, "aliases")
    run.add_derived(aliases.items, shard.entities[aliases.pages])
    entries = table["disambiguation"].to_numpy()[prose.pages]
    ambiguous = table["title"].combine_chunks().take(prose.pages[entries])
    run.add_derived(without_qualifier(ambiguous), linked[0][entries])
    run.save(scratch, shard.path.stem)
    anchors = np.concatenate(linked)
    return anchors[anchors >= 0]


def _gather_titles(model: Path, scratch: Path, first: int) -> None:
    """Save the names that a batch of titles gives, from entity `first` on."""
    stored = EntityTable(model).titles
    buffers = pa.py_buffer(stored.offsets), pa.py_buffer(stored.utf8)
    all_titles = pa.LargeStringArray.from_buffers(len(stored), *buffers)
    run, titles = _Run(), all_titles[first : first + _TITLES_PER_BATCH]
    run.add_titles(titles, first + np.arange(len(titles)))
    for rows, names in short_titles(titles):
        run.add_derived(names, first + rows)
    for rows, words in name_words(titles):
        run.add_name_words(words, first + rows)
    run.save(scratch, f"titles-{first}")


def _gather_redirects(entities: EntityTable, redirects: Path, scratch: Path) -> None:
    for number, titles in enumerate(redirect_column(redirects, "title")):
        run = _Run()
        run.add_titles(titles, resolve(entities, titles))
        run.save(scratch, f"redirects-{number}")


def _counting_entities(batches: Iterator[Array], entity_counts: Array) -> Iterator[Array]:
    for rows in batches:
        rows["count"] = entity_counts[rows["entity"]]
        yield rows


def _write_phrases(folder: Path, scratch: Path) -> Array:
    """Write the names to look for in text; return which are more than just an anchor."""
    batches = [(rows["key"].copy(), rows["count"] > 0) for rows in merged_runs(scratch / "phrases")]
    keys, is_title = (np.concatenate(column) for column in zip(*batches, strict=True))
    del batches
    prefixes = map(open_array, (scratch / "prefixes").glob("[!.]*.npy"))
    PhraseSet.build(keys, prefixes).save(folder)
    return is_title
