"""The feature table of a labelled set: a row for each candidate of each mention."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikined.learning.running_text import variations
from wikined.learning.stored_documents import read_documents
from wikined.linking.documents import SPLITS, Document
from wikined.linking.features.sets import feature_rows, features_of
from wikined.linking.groups import Groups
from wikined.linking.passage_reader import PassageReader
from wikined.linking.recipe import Recipe
from wikined.store.arrays import Array, offsets_of
from wikined.store.atomic import atomic_file
from wikined.store.parallel.shards import map_shards
from wikined.store.tables import write_table

_SHARD_MENTIONS = 5000
_KEYS = pa.schema(
    [
        ("document", pa.int32()),
        ("span", pa.int32()),
        ("has_gold", pa.bool_()),
        ("is_gold", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class FeatureTable:
    """Rows in the order of the documents, their passages and their mentions."""

    rows: Array
    document: Array
    span: Array
    has_gold: Array  # false for a mention that is labelled as having no entity
    is_gold: Array
    columns: list[str]  # the features' names

    @cached_property
    def groups(self) -> Groups:
        """The rows of each mention."""
        changes = (np.diff(self.document, prepend=-1) != 0) | (np.diff(self.span, prepend=-1) != 0)
        return Groups(np.append(np.flatnonzero(changes), len(self.span)))

    def first_rows(self, count: int) -> "FeatureTable":
        """The table up to a row."""
        arrays = self.rows, self.document, self.span, self.has_gold, self.is_gold
        rows, document, span, has_gold, is_gold = (array[:count] for array in arrays)
        return FeatureTable(rows, document, span, has_gold, is_gold, self.columns)

    def with_columns(self, names: list[str]) -> "FeatureTable":
        """The table with only these features."""
        rows = self.rows.take([self.columns.index(name) for name in names], axis=1)
        return replace(self, rows=rows, columns=names)

    def subset(self, chosen: Array) -> Groups:
        """The groups of the chosen rows, which must be whole mentions."""
        return Groups(offsets_of(self.groups.sizes[chosen[self.groups.offsets[:-1]]]))

    def in_split(self, documents: list[Document], split: str) -> Array:
        """Which rows belong to a split."""
        return np.array([document.split == split for document in documents], bool)[self.document]


def ranker_documents(path: Path, recipe: Recipe) -> list[Document]:
    """The documents that a ranker learns from and is studied on; none without a training split."""
    documents = sorted(read_documents(path), key=lambda document: SPLITS.index(document.split))
    if not documents or documents[0].split != "train":
        return []
    if not recipe.running_text or documents[0].own_names is None:
        return documents
    train = [document for document in documents if document.split == "train"]
    others = documents[len(train) :]
    varied = [one for number, page in enumerate(train) for one in variations(page, number)]
    # These only teach the confidence, so that scores on `dev` stay those of the real links.
    unscored = [
        replace(one, split="confidence")
        for number, page in enumerate(others)
        if page.split == "dev" and number % 3
        for one in variations(page, number)
    ]
    return varied + unscored + others


def write_features(path: Path, reader: PassageReader, documents: list[Document]) -> None:
    """Compute step one's features and the labels, a shard at a time."""
    shards = [(reader, shard) for shard in document_shards(documents)]
    tables = filter(None, map_shards(_shard_table, shards, "features") if shards else ())
    first = next(tables, None)
    if first is None:
        write_table(path, _KEYS.empty_table())
        return
    with (
        atomic_file(path) as partial,
        pq.ParquetWriter(partial, first.schema, use_dictionary=False) as writer,
    ):
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def read_features(path: Path) -> FeatureTable:
    """The stored table."""
    file = pq.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if name not in _KEYS.names]
    rows = np.empty((file.metadata.num_rows, len(names)), np.float32)
    done = 0
    for batch in file.iter_batches(columns=names) if names else ():
        rows[done : done + len(batch)] = np.stack(
            [batch[name].to_numpy() for name in names], axis=1
        )
        done += len(batch)
    keys = file.read(_KEYS.names)
    return FeatureTable(
        rows, **{name: keys[name].to_numpy() for name in _KEYS.names}, columns=names
    )


def document_shards(documents: list[Document]) -> list[list[tuple[int, Document]]]:
    """Numbered documents in runs of some thousand mentions."""
    shards: dict[int, list[tuple[int, Document]]] = {}
    mentions = 0
    for number, document in enumerate(documents):
        shards.setdefault(mentions // _SHARD_MENTIONS, []).append((number, document))
        mentions += len(document.spans or ())
    return list(shards.values())


def _shard_table(shard: tuple[PassageReader, list[tuple[int, Document]]]) -> pa.Table | None:
    reader, documents = shard
    tables = [
        table for number, document in documents for table in _tables(reader, number, document)
    ]
    return pa.concat_tables(tables).combine_chunks() if tables else None


def _tables(reader: PassageReader, number: int, document: Document) -> Iterator[pa.Table]:
    gold = document.entities or []
    names = features_of(reader.recipe.features)
    for passage in reader.passages(document):
        spans = passage.of_mentions(passage.members).astype(np.int32)
        pairs = list(zip(spans.tolist(), passage.slot.tolist(), strict=True))
        keys = {
            "document": np.full(len(spans), number, np.int32),
            "span": spans,
            "has_gold": [gold[span] is not None for span, _ in pairs],
            "is_gold": [gold[span] == passage.titles[slot] for span, slot in pairs],
        }
        yield pa.table(keys | dict(zip(names, feature_rows(passage, names).T, strict=True)))
