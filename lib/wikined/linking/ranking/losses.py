"""How a ranker's trees are fitted, and the score that they start from.

That start decides where little was learnt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.groups import Groups
from wikined.store.arrays import Array


class Labels(NamedTuple):
    """Which rows are labelled as right, and whether that was only inferred."""

    groups: Groups
    is_gold: Array
    is_inferred: Array


class Loss:
    """A logistic loss for each candidate, which starts from nothing. Others build on it."""

    is_softmax = False
    splits_at_random = False  # each feature offers a tree one random threshold, not its best

    def initial_parts(self, rows: Array, columns: Sequence[str]) -> dict[str, Array]:
        """What the trees of both steps add to, by the feature that each part comes from."""
        return {}

    def initial_scores(self, rows: Array, columns: Sequence[str]) -> Array:
        """The sum of those parts."""
        return sum(self.initial_parts(rows, columns).values(), np.zeros(len(rows)))

    def initial_in_fitting(self, rows: Array, columns: Sequence[str]) -> Array:
        """The scores that the trees are fitted from, which may differ from those."""
        return self.initial_scores(rows, columns)

    def targets(self, rows: Array, columns: Sequence[str], labels: Labels) -> Array:
        """How likely each row is right, by its label."""
        return labels.is_gold.astype(np.float64)

    def initial_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        """The log-odds that the trees of the confidence add to, for rows of `winner_rows`."""
        return np.zeros(len(winners))

    def most_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        """The confidence that no tree can raise each of those rows above."""
        return np.ones(len(winners))


@dataclass(frozen=True)
class Scorer:
    """One step of the ranker: trees over the features named by `columns`."""

    forest: Forest
    columns: Sequence[str]
    loss: Loss

    def score(self, rows: Array) -> Array:
        """The score of each row."""
        return self.forest.score(rows) + self.loss.initial_scores(rows, self.columns)

    def contributions(self, row: Array) -> tuple[float, Array]:
        """The baseline, and what each feature added to it to make this row's score."""
        baseline, added = self.forest.contributions(row)
        for name, [part] in self.loss.initial_parts(row[np.newaxis], self.columns).items():
            added[self.columns.index(name)] += part
        return baseline, added
