"""The documents that a ranker learns from.

A data set's documents serve as they are. The wiki's pages also serve as running text: completed,
varied, and with the spans that the finder sees in them.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import pyarrow as pa

from wikined.learning.annotated import Annotated, Kind, Label
from wikined.learning.completion import complete
from wikined.learning.name_habits import NameHabits
from wikined.learning.reader import Example
from wikined.learning.slips import Namesakes
from wikined.learning.stored_documents import SCHEMA, read_rows, write_documents
from wikined.learning.thinning import WikiReader
from wikined.learning.variations import variations
from wikined.linking.documents import Document
from wikined.linking.spans import Found, find_mentions
from wikined.linking.text import Text
from wikined.linking.wikipedia.finding.finder import LearntFinder
from wikined.store.batches import batched
from wikined.store.parallel.shards import map_shards

# `confidence` examples are made from dev pages. They teach only the confidence, so that scores on
# `dev` stay those of the real links.
_ORDER = ("train", "confidence", "dev", "test")
_STORIES_AND_SENTENCES = {
    "train": (2, 3, 8),
    "dev": (4, 8, 12),
}  # and sentences with a link, from each page
_THINNED_SHARE = 0.2
_PAGES_PER_SHARD = 100
_SCHEMA = (
    SCHEMA.append(pa.field("unresolved", pa.list_(pa.int32())))
    .append(pa.field("inferred", pa.list_(pa.int32())))
    .append(pa.field("thinned", pa.bool_()))
    .append(pa.field("fold", pa.int8()))
)


def make_examples(documents: list[Document], reader: WikiReader) -> list[Example]:
    """The examples of a set, by split. A set without entities to train on gives none."""
    if not any(
        document.split == "train" and any(document.entities or ()) for document in documents
    ):
        return []
    examples = [Example(**vars(document)) for document in documents]
    pages = [
        document
        for document in documents
        if document.own_names is not None and document.split != "test"
    ]
    if reader.recipe.running_text and pages:
        shards = list(batched(pages, _PAGES_PER_SHARD))
        for made in map_shards(partial(_running_text, reader), shards, "running text"):
            examples += made
    return sorted(examples, key=lambda example: _ORDER.index(example.split))


def write_examples(path: Path, examples: list[Example]) -> None:
    """Store the examples beside their features."""
    write_documents(path, examples, _SCHEMA)


def read_examples(path: Path) -> list[Example]:
    """The stored examples."""
    return [Example(**row) for row in read_rows(path)]


def _running_text(reader: WikiReader, pages: list[Document]) -> list[Example]:
    habits, finder = NameHabits(reader.backend.knowledge), LearntFinder(reader.backend)
    namesakes = Namesakes(reader.backend.knowledge)
    return [example for page in pages for example in _of_page(page, habits, finder, namesakes)]


def _of_page(
    page: Document, habits: NameHabits, finder: LearntFinder, namesakes: Namesakes
) -> Iterator[Example]:
    chance, is_train = Random(str(page.id)), page.split == "train"
    for text in variations(
        complete(page, habits), habits, chance, *_STORIES_AND_SENTENCES[page.split]
    ):
        text = text if is_train else namesakes.put_into(text, chance)
        analysed = Text([text.text], habits.knowledge.vocabulary)
        labels = _mentions(text, find_mentions(finder, analysed, chance.random() < 0.5)[0])
        if any(label.is_resolved for label in labels):
            yield Example(
                page.id,
                text.text,
                spans=[(label.start, label.end) for label in labels],
                entities=[label.entity if label.is_resolved else None for label in labels],
                split="train" if is_train else "confidence",
                unresolved=[place for place, label in enumerate(labels) if not label.is_resolved],
                inferred=[place for place, label in enumerate(labels) if not label.is_link],
                thinned=not is_train and chance.random() < _THINNED_SHARE,
            )


def _mentions(text: Annotated, spans: Found) -> list[Label]:
    """The labelled names, and what else the finder sees, with its label where it has one."""
    labels = text.of_kind(Kind.NAME)
    taken = bytearray(len(text.text))
    for start, end, *_ in labels:
        taken[start:end] = b"\1" * (end - start)
    linked = {label[:2]: label for label in text.of_kind(Kind.CONCEPT)}
    found = (span for span in spans if taken.find(1, *span) < 0)
    labels += [linked.get(span, Label(*span, Kind.UNKNOWN)) for span in found]
    return sorted(labels, key=lambda label: label[:2])
