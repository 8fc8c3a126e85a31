"""Many short lists of numbers, as ranges of one array."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled


class Lists(NamedTuple):
    """List i is `items[starts[i]:ends[i]]`."""

    items: Array
    starts: Array
    ends: Array

    @classmethod
    def between(cls, items: Array, offsets: Array) -> "Lists":
        """Lists that lie end to end."""
        return cls(items, offsets[:-1], offsets[1:])

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Lists":
        """From Python's lists."""
        items = np.fromiter(chain.from_iterable(lists), np.int32)
        return cls.between(items, offsets_of(list(map(len, lists))))

    @property
    def sizes(self) -> Array:
        """The length of each list."""
        return np.asarray(self.ends - self.starts)

    def take(self, chosen: Array) -> "Lists":
        """Some of the lists."""
        return Lists(self.items, self.starts[chosen], self.ends[chosen])

    def first(self, count: Array | int) -> "Lists":
        """The beginning of each list."""
        return Lists(self.items, self.starts, np.minimum(self.ends, self.starts + count))

    def places(self) -> tuple[Array, Array]:
        """For the lists laid end to end: each item's list, and its place in `items`."""
        sizes = self.sizes
        owners = np.repeat(np.arange(len(sizes)), sizes)
        return owners, np.arange(len(owners)) + (self.starts - offsets_of(sizes)[:-1])[owners]

    def tolist(self) -> list[list[int]]:
        """As Python's lists."""
        ranges = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.items[start:end].tolist() for start, end in ranges]


def union(parts: Sequence[Lists], limit: int) -> Lists:
    """For each i, the first `limit` distinct items of list i of all parts, in their order."""
    shifts = offsets_of([len(part.items) for part in parts])[:-1, np.newaxis]
    starts = np.array([part.starts for part in parts]) + shifts
    ends = np.array([part.ends for part in parts]) + shifts
    items = np.concatenate([part.items for part in parts])
    room = np.empty((ends - starts).sum(), np.int32)
    offsets = np.zeros(starts.shape[1] + 1, np.int64)
    _union(items, starts, ends, limit, room, offsets)
    return Lists.between(room[: offsets[-1]], offsets)


@compiled()
def _union(
    items: Array, starts: Array, ends: Array, limit: int, joined: Array, offsets: Array
) -> None:
    count = 0
    for own in range(starts.shape[1]):
        for part in range(len(starts)):
            for place in range(starts[part, own], ends[part, own]):
                is_new = count - offsets[own] < limit
                for earlier in range(offsets[own], count):
                    is_new &= joined[earlier] != items[place]
                if is_new:
                    joined[count] = items[place]
                    count += 1
        offsets[own + 1] = count
