"""What labelled documents show, counted by fold, so that training can hide a document's own."""

from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from wikined.kb.stored import rows_of
from wikined.store.arrays import Array, open_array

FOLDS = 5


class Tally(IntEnum):
    """What is counted. A bag is a span's words in any order."""

    ENTITY = 0
    ENTITY_BY_BAG = 1
    BAG_MARKED = 2
    BAG_SEEN = 3
    WORD_SEEN = 4
    WORD_MARKED = 5
    WORD_FIRST = 6
    WORD_LAST = 7


class Tallies(NamedTuple):
    """Sorted keys, and a row of `FOLDS` counts for each. Counts of the fold `hidden` are unseen."""

    keys: Array
    counts: Array
    hidden: int | None = None

    @classmethod
    def count_up(cls, events: Iterable[tuple[Tally, Array, int]], earlier: Self | None) -> Self:
        """From batches of hashes with their tally and fold, on top of `earlier` counts."""
        keys = [earlier.keys if earlier else np.empty(0, np.uint64)]
        counts = [earlier.counts if earlier else np.empty((0, FOLDS), np.int32)]
        for tally, hashes, fold in events:
            distinct, times = np.unique(hashes + np.uint64(tally), return_counts=True)
            keys.append(distinct)
            counts.append(np.outer(times, np.arange(FOLDS) == fold).astype(np.int32))
        distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
        totals = np.zeros((len(distinct), FOLDS), np.int32)
        np.add.at(totals, rows, np.concatenate(counts))
        return cls(distinct, totals)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `save` wrote."""
        return cls(open_array(folder / "keys.npy"), open_array(folder / "counts.npy"))

    def save(self, folder: Path) -> None:
        """Write the folder."""
        folder.mkdir()
        np.save(folder / "keys.npy", self.keys)
        np.save(folder / "counts.npy", self.counts)

    def get(self, tally: Tally, hashes: Array) -> Array:
        """The count of each hash."""
        rows = rows_of(self.keys, hashes + np.uint64(tally))
        counts = np.zeros(len(hashes))
        counts[rows >= 0] = self.counts[rows[rows >= 0]] @ (np.arange(FOLDS) != self.hidden)
        return counts
