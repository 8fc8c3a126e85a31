"""What labelled mentions add to a catalogue: names, and tallies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikined.kb.stored import rows_of
from wikined.linking.catalogue.batch import spelt_out
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entries import Entries, has_entries
from wikined.linking.catalogue.entry_names import EntryNames, Source
from wikined.linking.catalogue.matches import bags_of
from wikined.linking.catalogue.tallies import FOLDS, Tallies, Tally
from wikined.linking.catalogue.words import TextWords
from wikined.linking.documents import Document
from wikined.linking.text import Text
from wikined.store.arrays import Array
from wikined.store.parts import open_part, write_part
from wikined.text.stems import bag_hashes

_LONGEST_NAME = 200


def linking_texts(rows: pa.Table, entries: Entries) -> list[Document]:
    """The entries whose text has links, as labelled documents that mark only some names."""
    documents = []
    for batch in rows.select(["title", "text", "links"]).to_batches():
        for row in batch.filter(np.diff(batch["links"].offsets) > 0).to_pylist():
            links = [(one, entries.look_up(one["target"])) for one in row["links"]]
            links = [(one, entry) for one, entry in links if one["end"] and entry >= 0]
            if links:
                spans = [(one["start"], one["end"]) for one, _ in links]
                keys: list[str | None] = [entries.key(entry) for _, entry in links]
                page = Document(row["title"], row["text"], spans, keys, split="train")
                documents.append(replace(page, own_names=[row["title"]]))
    return documents


def labelled_mentions(document: Document, entries: Entries) -> Iterator[tuple[int, str]]:
    """The entry and the words of each mention of one, with defined abbreviations spelt out too."""
    spans, gold = document.spans or [], document.entities or []
    for (start, end), in_full, key in zip(
        spans, spelt_out(document.text, spans), gold, strict=True
    ):
        if key and (entry := entries.look_up(key)) >= 0 and end - start <= _LONGEST_NAME:
            yield from (
                (entry, name) for name in dict.fromkeys((document.text[start:end], in_full))
            )


def inherited_mentions(earlier: Path, entries: Entries) -> Iterator[tuple[int, str]]:
    """The names that labels gave the entries of the model `earlier`."""
    if has_entries(earlier):
        names, before = EntryNames(earlier), Entries(earlier)
        for name in np.flatnonzero(names.sources == Source.LABEL).tolist():
            if (entry := entries.look_up(before.key(names.entries[name]))) >= 0:
                yield entry, names.written[name]


def write_tallies(model: Path, documents: list[Document], earlier: Path) -> None:
    """Write the part `tallies`. A document's fold is its number modulo `FOLDS`."""
    catalogue = Catalogue(model)
    marked = [_marked(catalogue, document) for document in documents]
    named = np.concatenate([catalogue.names.bags, *(bags for *_, bags in marked)])
    named = np.unique(named)

    def events() -> Iterator[tuple[Tally, Array, int]]:
        for number, (document, (words, first, last, bags)) in enumerate(
            zip(documents, marked, strict=True)
        ):
            counted = dict(_of_entities(catalogue, document))
            if document.marks_every_name:
                starts, ends = words.runs()
                is_trim = (words.hashes[starts] != 0) & (words.hashes[ends] != 0)
                seen = bag_hashes(words.hashes, starts[is_trim], ends[is_trim] + 1)
                counted |= {
                    Tally.BAG_MARKED: bags,
                    Tally.BAG_SEEN: seen[rows_of(named, seen) >= 0],
                    Tally.WORD_SEEN: words.hashes,
                    Tally.WORD_MARKED: words.hashes[_covered(len(words.hashes), first, last)],
                    Tally.WORD_FIRST: words.hashes[first],
                    Tally.WORD_LAST: words.hashes[last],
                }
            yield from ((tally, hashes, number % FOLDS) for tally, hashes in counted.items())

    before = (
        Tallies.open(open_part(earlier, "tallies").folder / "counts")
        if has_entries(earlier)
        else None
    )
    with write_part(model, "tallies", ["names"]) as folder:
        Tallies.count_up(events(), before).save(folder / "counts")


def marked_words(words: TextWords, document: Document) -> tuple[Array, Array]:
    """The first and last word of each mention of an entry."""
    look_up = words.catalogue.entries.look_up
    pairs = zip(document.spans or [], document.entities or [], strict=True)
    spans = np.array([span for span, key in pairs if key and look_up(key) >= 0], np.int64)
    starts, ends = spans.reshape(-1, 2).T
    first, last = words.ends.searchsorted(starts, "right"), words.starts.searchsorted(ends) - 1
    return first[first <= last], last[first <= last]


def _marked(catalogue: Catalogue, document: Document) -> tuple[TextWords, Array, Array, Array]:
    words = TextWords(catalogue, Text([document.text], None))
    first, last = marked_words(words, document)
    return words, first, last, bag_hashes(words.hashes, first, last + 1)


def _covered(count: int, first: Array, last: Array) -> Array:
    opened, closed = (np.bincount(edge, minlength=count + 1) for edge in (first, last + 1))
    return np.asarray(np.cumsum(opened - closed)[:-1] > 0)


def _of_entities(catalogue: Catalogue, document: Document) -> Iterator[tuple[Tally, Array]]:
    mentions = list(labelled_mentions(document, catalogue.entries))
    hashes = catalogue.names.entry_hashes[[entry for entry, _ in mentions]]
    bags = bags_of(catalogue, [name for _, name in mentions])
    # Once for each document, which may repeat one name many times.
    yield Tally.ENTITY, np.unique(hashes)
    yield Tally.ENTITY_BY_BAG, np.unique(hashes ^ bags)
