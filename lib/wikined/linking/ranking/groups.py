"""Arithmetic on rows that are grouped by mention."""

from dataclasses import dataclass

import numpy as np

from wikined.linking.lazy import lazy
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_MOST_TO_INSERT = 200


@dataclass(frozen=True)
class Groups:
    """Rows grouped by mention. A mention without candidates has no rows."""

    offsets: Array

    @lazy
    def sizes(self) -> Array:
        """The number of rows of each mention."""
        return self.offsets[1:] - self.offsets[:-1]

    @lazy
    def mention(self) -> Array:
        """Each row's mention."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def best(self, values: Array) -> Array:
        """For each row, the highest value of its mention. NaN is skipped."""
        return np.asarray(_best(self.offsets, values.astype(np.float64, copy=False))).astype(
            values.dtype, copy=False
        )

    def total(self, values: Array) -> Array:
        """For each row, the sum over its mention."""
        return np.add.reduceat(values, self.firsts).repeat(self.sizes[self.sizes > 0])

    def softmax(self, scores: Array) -> Array:
        """Scores as probabilities that sum to 1 in each mention."""
        return np.asarray(softmax(self.offsets, scores.astype(np.float64, copy=False)))

    def order(self, scores: Array) -> Array:
        """The rows, each mention's best first. Ties keep their titles' order; NaN is last."""
        if self.sizes.max(initial=0) > _MOST_TO_INSERT:
            return np.lexsort((-scores, self.mention))
        return np.asarray(_order(self.offsets, scores.astype(np.float64, copy=False)))

    def winners(self, scores: Array) -> Array:
        """The best row of each mention that has one."""
        return self.order(scores)[self.firsts]

    @lazy
    def firsts(self) -> Array:
        """The first row of each mention that has one."""
        return self.offsets[:-1][self.sizes > 0]

    def rank(self, values: Array) -> Array:
        """One more than the number of higher values in the mention; NaN for NaN."""
        order = self.order(values)
        positions = np.arange(len(values))
        first = self.offsets[self.mention]
        starts_tie = (positions == first) | (values[order] != np.roll(values[order], 1))
        ranks = np.empty(len(values))
        ranks[order] = np.maximum.accumulate(np.where(starts_tie, positions, 0)) - first + 1
        return np.where(np.isnan(values), np.nan, ranks)


@compiled()
def softmax(offsets: Array, scores: Array) -> Array:
    """`Groups.softmax`, for compiled code."""
    shares = _best(offsets, scores)
    for group in range(len(offsets) - 1):
        total = 0.0
        for row in range(offsets[group], offsets[group + 1]):
            shares[row] = np.exp(scores[row] - shares[row])
            total += shares[row]
        for row in range(offsets[group], offsets[group + 1]):
            shares[row] /= total
    return shares


@compiled()
def _best(offsets: Array, values: Array) -> Array:
    best = np.empty(len(values))
    for group in range(len(offsets) - 1):
        highest = np.nan
        for value in values[offsets[group] : offsets[group + 1]]:
            highest = np.fmax(highest, value)
        best[offsets[group] : offsets[group + 1]] = highest
    return best


@compiled()
def _order(offsets: Array, scores: Array) -> Array:
    """An insertion sort of each group."""
    order = np.empty(len(scores), np.int64)
    for group in range(len(offsets) - 1):
        for row in range(offsets[group], offsets[group + 1]):
            place = row
            while place > offsets[group] and _is_better(scores[row], scores[order[place - 1]]):
                order[place] = order[place - 1]
                place -= 1
            order[place] = row
    return order


@compiled(inline="always")
def _is_better(score: float, other: float) -> bool:
    return score > other or (np.isnan(other) and not np.isnan(score))
