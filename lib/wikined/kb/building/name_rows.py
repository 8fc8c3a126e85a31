"""Rows of (name's hash, entity, count): sorted runs on disk, merged by ranges of hashes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikined.kb.building.spill import run_starts, save_array, sum_by_key
from wikined.store.arrays import Array, ArrayWriter, open_array

_ROW = np.dtype([("key", np.uint64), ("entity", np.int32), ("count", np.int32)])
_BYTES_PER_RANGE = 32 << 20


def name_rows(keys: Array, entities: Array | int, counts: Array | int) -> Array:
    """Rows for the names that have an entity, and of which anything is left in their form."""
    rows = np.empty(len(keys), _ROW)
    rows["key"], rows["entity"], rows["count"] = keys, entities, counts
    return rows.compress((rows["key"] != 0) & (rows["entity"] >= 0))


def save_run(folder: Path, name: str, *batches: Array) -> None:
    """Add rows to the table that is gathered in `folder`."""
    save_array(folder / f"{name}.npy", _summed(batches))


class KeyRange(NamedTuple):
    """The rows of a folder's runs whose hashes lie in one of `total` equal ranges."""

    folder: Path
    number: int
    total: int

    @classmethod
    def covering(cls, folder: Path) -> list["KeyRange"]:
        """Ranges that each fit into memory, in order."""
        ranges = 1 + sum(path.stat().st_size for path in _runs(folder)) // _BYTES_PER_RANGE
        return [cls(folder, number, ranges) for number in range(ranges)]

    def merged(self) -> Array:
        """The range's rows by key and entity, with the counts of equal ones added up."""
        lowest, highest = (2**64 * (self.number + end) // self.total - end for end in (0, 1))
        parts = []
        for run in map(open_array, _runs(self.folder)):
            start = run["key"].searchsorted(np.uint64(lowest))
            end = run["key"].searchsorted(np.uint64(highest), "right")
            parts.append(run[start:end].copy())  # so that hundreds of files are not open at once
        return _summed(parts)


def by_falling_count(rows: Array, most: int | None = None) -> Array:
    """Merged rows in the order of a `SurfaceTable`, with at most `most` entities a name."""
    starts, groups = _groups(rows["key"])
    rows = rows.take(np.argsort((groups << 32) - rows["count"], kind="stable"))
    return rows if most is None else rows.compress(np.arange(len(rows)) - starts[groups] < most)


def write_surface_table(folder: Path, batches: Iterable[Array]) -> int:
    """Write a `SurfaceTable` from its rows, and return the number of names."""
    folder.mkdir()
    names = 0
    with (
        ArrayWriter(folder / "keys.npy", np.uint64) as keys,
        ArrayWriter(folder / "entities.npy", np.int32) as entities,
        ArrayWriter(folder / "counts.npy", np.int32) as counts,
    ):
        for rows in batches:
            keys.append(rows["key"])
            entities.append(rows["entity"])
            counts.append(rows["count"])
            names += len(run_starts(rows["key"]))
    return names


def _runs(folder: Path) -> Iterator[Path]:
    return folder.glob("[!.]*.npy")


def _summed(batches: Iterable[Array]) -> Array:
    rows = np.concatenate([np.empty(0, _ROW), *batches])
    rows = rows.take(np.argsort(rows["key"]))
    starts, groups = _groups(rows["key"])
    pairs, counts = sum_by_key(groups << 32 | rows["entity"], rows["count"])
    return name_rows(rows["key"][starts[pairs >> 32]], pairs & 0xFFFFFFFF, counts)


def _groups(keys: Array) -> tuple[Array, Array]:
    """Where each run of equal keys starts, and the number of each key's run."""
    starts = run_starts(keys)
    return starts, np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
