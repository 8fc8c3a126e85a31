"""Parquet files, and folders of them."""

from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wikined.store.atomic import atomic_file


def shard_paths(folder: Path) -> list[Path]:
    """The finished shards of a folder, in order."""
    # Paths themselves are slow to compare.
    return sorted(folder.glob("[!.]*.parquet"), key=attrgetter("name"))


def read_column(paths: Iterable[Path], name: str) -> pa.Array:
    """One column of some files, joined."""
    tables = (pq.ParquetFile(path).read([name], use_threads=False) for path in paths)
    return pa.concat_tables(tables)[name].combine_chunks()


def write_table(path: Path, table: pa.Table) -> None:
    """Write one Parquet file atomically."""
    with atomic_file(path) as partial:
        # Dictionary encoding makes articles no smaller, and much slower to write and read.
        pq.write_table(
            table, partial, use_dictionary=False, compression="zstd", compression_level=1
        )
