"""The feature table of a labelled set: a row for each candidate of each mention."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikined.learning.reader import Example, ExampleReader
from wikined.linking.batch import Batch
from wikined.linking.ranking.groups import Groups
from wikined.linking.ranking.losses import Labels
from wikined.store.arrays import Array, offsets_of
from wikined.store.atomic import atomic_file
from wikined.store.batches import batched
from wikined.store.parallel.shards import map_shards
from wikined.store.tables import write_table

_Numbered = list[tuple[int, Example]]
_SHARD_MENTIONS = 5000
_KEYS = pa.schema(
    [
        ("document", pa.int32()),
        ("span", pa.int32()),
        ("is_resolved", pa.bool_()),
        ("is_inferred", pa.bool_()),
        ("has_gold", pa.bool_()),
        ("is_gold", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class FeatureTable:
    """Rows in the order of the documents, their batches and their mentions."""

    rows: Array
    document: Array
    span: Array
    is_resolved: Array  # false for a mention that is only context
    is_inferred: Array  # by completion
    has_gold: Array  # also false for one that is labelled as having no entity
    is_gold: Array
    columns: list[str]  # the features' names

    @cached_property
    def groups(self) -> Groups:
        """The rows of each mention."""
        changes = (np.diff(self.document, prepend=-1) != 0) | (np.diff(self.span, prepend=-1) != 0)
        return Groups(np.append(np.flatnonzero(changes), len(self.span)))

    def first_rows(self, count: int) -> "FeatureTable":
        """The table up to a row."""
        return replace(
            self, **{name: getattr(self, name)[:count] for name in ("rows", *_KEYS.names)}
        )

    def with_columns(self, names: list[str]) -> "FeatureTable":
        """The table with only these features."""
        rows = self.rows.take([self.columns.index(name) for name in names], axis=1)
        return replace(self, rows=rows, columns=names)

    def subset(self, chosen: Array) -> Groups:
        """The groups of the chosen rows, which must be whole mentions."""
        return Groups(offsets_of(self.groups.sizes[chosen[self.groups.offsets[:-1]]]))

    def labels(self, chosen: Array) -> Labels:
        """The labels of the chosen rows, which must be whole mentions."""
        return Labels(self.subset(chosen), self.is_gold[chosen], self.is_inferred[chosen])

    def in_split(self, documents: list[Example], split: str) -> Array:
        """Which rows belong to a split."""
        return np.array([document.split == split for document in documents], bool)[self.document]


def write_features(
    path: Path,
    reader: ExampleReader[Any],
    documents: list[Example],
    columns: list[str] | None = None,
) -> None:
    """Compute the labels and step one's features: these `columns`, or those of a new ranker."""
    columns = columns or reader.backend.features.of_set(
        reader.recipe.features, reader.recipe.vectors
    )
    shards = [(reader, columns, shard) for shard in document_shards(documents)]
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


def document_shards(documents: list[Example]) -> list[_Numbered]:
    """Numbered documents in runs of some thousand mentions."""
    return list(
        batched(enumerate(documents), _SHARD_MENTIONS, lambda pair: len(pair[1].spans or ()))
    )


def _shard_table(shard: tuple[ExampleReader[Any], list[str], _Numbered]) -> pa.Table | None:
    reader, columns, documents = shard
    examples = [example for _, example in documents]
    tables = [
        _table(batch, columns, reader.backend.features.rows(batch, columns), documents[first:])
        for first, batch in reader.batches(examples)
    ]
    return pa.concat_tables(tables).combine_chunks() if tables else None


def _table(batch: Batch, columns: list[str], values: Array, documents: _Numbered) -> pa.Table:
    numbers, is_resolved = [], []
    is_inferred: list[bool] = []
    golds: list[str | None] = []
    for section in batch.sections:
        number, example = documents[section.stretch.number]
        gold = dict(enumerate(example.entities or ()))
        resolved = gold.keys() - example.unresolved
        numbers += [number] * len(section.members)
        is_resolved += [member in resolved for member in section.members]
        is_inferred += map(set(example.inferred).__contains__, section.members)
        golds += map(gold.get, section.members)
    titles = np.array(batch.titles, object)[batch.slot]
    is_gold = titles == batch.of_mentions(np.array(golds, object))
    keys = {
        "document": batch.of_mentions(numbers),
        "span": batch.of_mentions(batch.members),
        "is_resolved": batch.of_mentions(is_resolved),
        "is_inferred": batch.of_mentions(is_inferred),
        "has_gold": batch.of_mentions([title is not None for title in golds]),
        "is_gold": is_gold,
    }
    features = dict(zip(columns, values.T, strict=True))
    return pa.table({key.name: pa.array(keys[key.name], key.type) for key in _KEYS} | features)
