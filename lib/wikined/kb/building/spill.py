"""Counting and collecting more than fits in memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikined.kb.stored import rows_of
from wikined.store.arrays import Array
from wikined.store.atomic import atomic_file, remove
from wikined.store.errors import writing_to

_FEWEST_TO_MERGE = 1_000_000


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """An empty folder, by its absolute path, that is gone afterwards."""
    remove(path)
    path.mkdir(parents=True)
    try:
        with writing_to(path):
            yield path.absolute()
    finally:
        remove(path)


def save_array(path: Path, array: Array) -> None:
    """Write a `.npy` file into a scratch folder, atomically since a task may run twice."""
    with atomic_file(path, durable=False) as partial, partial.open("wb") as file:
        np.save(file, array)


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    changes = np.ones(len(values), np.bool_)
    changes[1:] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


def distinct(values: Array) -> Array:
    """The sorted distinct values. `np.unique` hashes them, which is slower than a vector sort."""
    ordered = np.sort(values)
    return np.asarray(ordered[run_starts(ordered)])


def sum_by_key(keys: Array, counts: Array) -> tuple[Array, Array]:
    """The sorted distinct keys, and the sum of each one's counts."""
    order = np.argsort(keys)
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(counts[order], starts, dtype=np.int64)


def total_counts(batches: Iterable[tuple[Array, Array]]) -> tuple[Array, Array]:
    """`sum_by_key` over batches of hashes, in memory proportional to the distinct ones."""
    held: list[tuple[Array, Array]] = [(np.empty(0, np.uint64), np.empty(0, np.int64))]
    waiting = 0

    def merged() -> tuple[Array, Array]:
        keys, counts = (np.concatenate(column) for column in zip(*held, strict=True))
        held.clear()
        return sum_by_key(keys, counts)

    for batch in batches:
        held.append(batch)
        waiting += len(batch[0])
        if waiting > max(len(held[0][0]) // 2, _FEWEST_TO_MERGE):
            held.append(merged())
            waiting = 0
    return merged()


def spell_out(wanted: Array, batches: Iterable[tuple[Array, pa.Array]]) -> pa.Array:
    """The string of each of the sorted hashes `wanted`, from batches of hashes and strings."""
    missing = np.ones(len(wanted), np.bool_)
    found_rows, found = [np.empty(0, np.int64)], [pa.array([], pa.large_string())]
    for keys, strings in batches:
        rows = rows_of(wanted, keys)
        new = np.flatnonzero(rows >= 0)
        new = new[missing[rows[new]]]
        new_rows, first = np.unique(rows[new], return_index=True)
        missing[new_rows] = False
        found_rows.append(new_rows)
        found.append(strings.take(new[first]).cast(pa.large_string()))
    return pa.concat_arrays(found).take(np.argsort(np.concatenate(found_rows)))
