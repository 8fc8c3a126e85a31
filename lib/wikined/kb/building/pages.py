"""The pages that feed the knowledge base. Stages read articles only through `KbShard`.

That is what keeps the held-out pages out of every count.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikined.kb.building.spill import run_starts
from wikined.kb.entities import EntityTable
from wikined.store.arrays import Array
from wikined.text.columns import hash_column
from wikined.text.surfaces import EXACT

# One row for each article, but none for a later page with the same title.
PAGES = pa.schema(
    [
        ("shard", pa.string()),
        ("row", pa.int32()),
        ("entity", pa.int32()),  # -1 for a disambiguation page
        ("role", pa.string()),  # kb, train, dev or test
    ]
)


@dataclass(frozen=True)
class KbShard:
    """Some rows of one file of articles, and their entities. Only `kb` rows leave this module."""

    path: Path
    rows: Array
    entities: Array

    def read(self, *columns: str) -> pa.Table:
        """These columns of those rows."""
        table = pq.ParquetFile(self.path).read(list(columns), use_threads=False)
        return table.take(self.rows).combine_chunks()


class Nested(NamedTuple):
    """The items of a list column, and the row that each came from."""

    pages: Array
    items: pa.Array


def read_kb_shards(articles: Path, pages: Path) -> list[KbShard]:
    """The shards that have `kb` pages, in order, by the table that the `entities` stage wrote."""
    return _read_shards(articles, pages, pc.field("role") == "kb")


@dataclass(frozen=True)
class HeldOutAliases:
    """The aliases that the user gave to one shard's held-out pages. They count as titles do."""

    _shard: KbShard

    @classmethod
    def by_shard(cls, articles: Path, pages: Path) -> list[Self]:
        """One for each shard that has held-out pages."""
        return list(map(cls, _read_shards(articles, pages, pc.field("role") != "kb")))

    def read(self) -> tuple[pa.Array, Array]:
        """The aliases and their entities."""
        table = self._shard.read("aliases", "aliases_given")
        aliases = unnest(table, "aliases")
        given = table["aliases_given"].to_numpy()[aliases.pages]
        return aliases.items.filter(given), self._shard.entities[aliases.pages[given]]


@dataclass(frozen=True)
class PagesToShow:
    """One shard's pages of entities, held out or not. They must feed no count."""

    _shard: KbShard

    @classmethod
    def by_shard(cls, articles: Path, pages: Path) -> list[Self]:
        """One for each shard that has such pages."""
        return list(map(cls, _read_shards(articles, pages, pc.field("entity") >= 0)))

    def read(self) -> tuple[pa.Table, Array]:
        """The text and aliases, and their entities."""
        return self._shard.read("text", "aliases", "aliases_given"), self._shard.entities


def _read_shards(articles: Path, pages: Path, chosen: pc.Expression) -> list[KbShard]:
    table = pq.ParquetFile(pages, read_dictionary=["shard", "role"]).read(use_threads=False)
    table = table.filter(chosen).combine_chunks()
    if not len(table):
        return []
    names = table["shard"].chunk(0)
    starts = run_starts(names.indices.to_numpy())
    rows, entities = (np.split(table[name].to_numpy(), starts[1:]) for name in ("row", "entity"))
    folder = articles.absolute()
    paths = [folder / name for name in names.take(starts).to_pylist()]
    return list(map(KbShard, paths, rows, entities))


def unnest(table: pa.Table, column: str) -> Nested:
    """Flatten a list column."""
    lists = table[column].combine_chunks()
    return Nested(pc.list_parent_indices(lists).to_numpy(), lists.flatten())


def link_targets(table: pa.Table) -> Nested:
    """The targets of the links in the prose, then of those outside it."""
    prose, outside = unnest(table, "links"), unnest(table, "outside_links")
    targets = pa.concat_arrays([prose.items.field("target"), outside.items.field("target")])
    return Nested(np.concatenate([prose.pages, outside.pages]), targets)


def link_spans(links: Nested, text_offsets: Array) -> tuple[Array, Array]:
    """Where the links of the prose start and end, once the pages' texts are laid end to end."""
    starts, ends = (links.items.field(name).to_numpy() for name in ("start", "end"))
    return text_offsets[links.pages] + starts, text_offsets[links.pages] + ends


def title_column(entities: EntityTable) -> pa.Array:
    """The titles of all entities, without a copy."""
    stored = entities.titles
    buffers = pa.py_buffer(stored.offsets), pa.py_buffer(stored.utf8)
    return pa.LargeStringArray.from_buffers(len(stored), *buffers)


def resolve(entities: EntityTable, titles: pa.Array) -> Array:
    """The entity of each normalised title, or -1."""
    return entities.by_title.get_many(hash_column(EXACT, titles))
