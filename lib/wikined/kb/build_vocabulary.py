"""Counting the words, and turning the pages into word ids.

Each shard is tokenized once, into ids of its own. Those are translated when all counts are known.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikined.kb.corpus import Corpus, EntityText
from wikined.kb.entities import EntityTable
from wikined.kb.pages import KbShard, link_spans, map_kb, resolve, unnest
from wikined.kb.params import VocabParams
from wikined.kb.spill import ArrayWriter, scratch_folder, spell_out, total_counts
from wikined.kb.stored import HashIndex, Strings
from wikined.store.arrays import Array, offsets_of
from wikined.store.atomic import atomic_file, atomic_folder
from wikined.store.errors import InputError
from wikined.store.parts import write_part
from wikined.store.tables import write_table
from wikined.text.characters import KINDS, UPPER, Texts
from wikined.text.columns import column_of_lines, hash_column, texts_of, utf8_of
from wikined.text.hashing import hash_spans
from wikined.text.nouns import context_rule, mark_nouns
from wikined.text.surfaces import EXACT
from wikined.text.tokens import Tokenizer, word_lines

_TITLES_AT_ONCE = 200_000


def build_vocabulary(
    shards: list[KbShard], params: VocabParams, *, model: Path, corpus: Path, work: Path
) -> dict[str, Any]:
    """Write the part `words` and the corpus, and return the part's facts."""
    language = EntityTable(model).site.language
    with scratch_folder(work) as scratch:
        counted = map_kb(partial(_tokenize, model.absolute(), scratch), shards, "words")
        keys, counts = total_counts(counted)
        keys, counts = keys[counts >= params.min_count], counts[counts >= params.min_count]
        if not len(keys):
            raise InputError(
                f"no word occurs {params.min_count} times in the pages; give more text, or lower "
                "vocab.min_count"
            )
        order = np.argsort(-counts, kind="stable")
        counts = counts[order]
        words = spell_out(keys, _spellings(shards, scratch)).take(order)
        by_word = HashIndex(keys, np.argsort(order).astype(np.int32))
        with atomic_folder(corpus) as folder:
            capitals, anchors = _write_corpus(folder, shards, scratch, by_word)
            _write_entity_text(folder, shards, EntityTable(model), by_word)

    facts = {
        "language": language,
        "tokenizer": Tokenizer.name,
        "context": context_rule(language),
        "words": len(words),
        "tokens": int(counts.sum()),
        "anchors": anchors,
    }
    with write_part(model, "words", ["entities"], facts) as folder:
        Strings.save(folder / "words", *utf8_of(words))
        by_word.save(folder / "by_word")
        np.save(folder / "counts.npy", counts)
        is_noun = mark_nouns(language, words.to_pylist(), counts, 2 * capitals > counts)
        np.save(folder / "is_noun.npy", is_noun)
    return facts


def _tokenize(model: Path, scratch: Path, shard: KbShard) -> tuple[Array, Array]:
    """Save a shard as numbers of spellings, and return the word hash and count of each spelling."""
    entities = EntityTable(model)
    table = shard.read("text", "links")
    texts = texts_of(table["text"])
    starts, ends = Tokenizer(entities.site.language).spans(texts)
    encoded = pa.array(hash_spans(EXACT, texts.codes, starts, ends)).dictionary_encode()
    tokens = encoded.indices.to_numpy()
    examples = np.empty(len(encoded.dictionary), np.int64)
    examples[tokens] = np.arange(len(tokens))

    words = column_of_lines(word_lines(texts.codes, starts[examples], ends[examples]))
    write_table(scratch / shard.path.name, pa.table({"word": words}))
    keys, counts = hash_column(EXACT, words), np.bincount(tokens)
    initials = texts.codes[starts[examples]]

    links = unnest(table, "links")
    link_starts, link_ends = link_spans(links, texts.offsets)
    with atomic_file(_arrays_path(scratch, shard)) as path, path.open("wb") as file:
        np.savez(
            file,
            keys=keys,
            capitals=counts * (KINDS.covering(texts.codes)[initials] & UPPER > 0),
            tokens=tokens,
            page_ends=np.searchsorted(starts, texts.offsets[1:]),
            anchor_pages=links.pages,
            anchor_starts=np.searchsorted(ends, link_starts, "right"),
            anchor_ends=np.searchsorted(starts, link_ends),
            anchor_entities=resolve(entities, links.items.field("target")),
        )
    return keys, counts


def _arrays_path(scratch: Path, shard: KbShard) -> Path:
    return scratch / f"{shard.path.stem}.npz"


def _spellings(shards: list[KbShard], scratch: Path) -> Iterator[tuple[Array, pa.Array]]:
    for shard in shards:
        words = pq.ParquetFile(scratch / shard.path.name).read()["word"].combine_chunks()
        with np.load(_arrays_path(scratch, shard)) as saved:
            yield saved["keys"], words


def _write_corpus(
    folder: Path, shards: list[KbShard], scratch: Path, by_word: HashIndex
) -> tuple[Array, int]:
    """Return how often each word is capitalised, and the number of anchors."""
    capitals = np.zeros(len(by_word.keys), np.int64)
    with _writers(Corpus.files(folder)) as out:
        out["page_offsets"].append(np.zeros(1))
        for shard in shards:
            with np.load(_arrays_path(scratch, shard)) as file:
                saved = dict(file)
            ids = by_word.get_many(saved["keys"])
            np.add.at(capitals, ids[ids >= 0], saved["capitals"][ids >= 0])
            tokens = ids[saved["tokens"]]
            positions = out["tokens"].length + offsets_of(tokens >= 0)
            out["tokens"].append(tokens[tokens >= 0])
            page_ends, starts = positions[saved["page_ends"]], positions[saved["anchor_starts"]]
            out["page_offsets"].append(page_ends)
            # An empty anchor at the very end of a page would seem to open the next one.
            kept = (saved["anchor_entities"] >= 0) & (starts < page_ends[saved["anchor_pages"]])
            out["anchor_starts"].append(starts[kept])
            out["anchor_ends"].append(positions[saved["anchor_ends"][kept]])
            out["anchor_entities"].append(saved["anchor_entities"][kept])
    return capitals, out["anchor_entities"].length


def _write_entity_text(
    folder: Path, shards: list[KbShard], entities: EntityTable, by_word: HashIndex
) -> None:
    owners = np.concatenate([shard.entities for shard in shards])
    pages = np.full(len(entities), -1)
    pages[owners[owners >= 0]] = np.flatnonzero(owners >= 0)
    tokenizer, titles = Tokenizer(entities.site.language), entities.titles
    column = pa.LargeStringArray.from_buffers(
        len(titles), pa.py_buffer(titles.offsets.astype(np.int64)), pa.py_buffer(titles.utf8)
    )
    with _writers(EntityText.files(folder)) as out:
        out["pages"].append(pages)
        out["title_offsets"].append(np.zeros(1))
        for first in range(0, len(column), _TITLES_AT_ONCE):
            texts = texts_of(column.slice(first, _TITLES_AT_ONCE))
            starts, ends = tokenizer.spans(texts)
            words = by_word.get_many(_word_keys(texts, starts, ends))
            title_ends = np.searchsorted(starts[words >= 0], texts.offsets[1:])
            out["title_offsets"].append(out["title_words"].length + title_ends)
            out["title_words"].append(words[words >= 0])


def _word_keys(texts: Texts, starts: Array, ends: Array) -> Array:
    return hash_column(EXACT, column_of_lines(word_lines(texts.codes, starts, ends)))


@contextmanager
def _writers(files: dict[str, tuple[Path, type]]) -> Iterator[dict[str, ArrayWriter]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(ArrayWriter(*file)) for name, file in files.items()}
