"""One step of the ranker: its trees, and the score that they start from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikined.linking.catalogue.features import DESCRIPTION_WEIGHTS
from wikined.linking.ranking.forest import Forest
from wikined.store.arrays import Array

# The feature that each loss starts from, which decides where little was learnt.
_START = {"logistic": "prior", "softmax": "prior", "softmax from match": "match_score"}


def initial_scores(rows: Array, columns: Sequence[str], loss: str) -> Array:
    """What the trees add to: nothing, the logarithm of P(e|m), or a catalogue's match score."""
    if loss == "logistic":
        return np.zeros(len(rows))
    start = rows[:, columns.index(_START[loss])]
    return np.log(start + 0.05, dtype=np.float64) if loss == "softmax" else start.astype(np.float64)


def initial_confidence(winners: Array, columns: Sequence[str], loss: str) -> Array:
    """The log-odds that the trees of the confidence add to, for rows that end with their share."""
    if loss != "softmax from match":
        return np.zeros(len(winners))
    likely = winners[:, -1] * winners[:, columns.index("match_quality")]
    return np.asarray(np.log(likely / (1 - likely)))


@dataclass(frozen=True)
class Scorer:
    """Trees over the features named by `columns`, fitted with a recipe's `loss`."""

    forest: Forest
    columns: Sequence[str]
    loss: str

    def score(self, rows: Array) -> Array:
        """The score of each row."""
        return self.forest.score(rows) + initial_scores(rows, self.columns, self.loss)

    def contributions(self, row: Array) -> tuple[float, Array]:
        """The baseline, and what each feature added to it to make this row's score."""
        baseline, added = self.forest.contributions(row)
        [initial] = initial_scores(row[np.newaxis], self.columns, self.loss)
        if self.loss == "softmax from match":
            for name, weight in DESCRIPTION_WEIGHTS.items():
                column = self.columns.index(name)
                added[column] += weight * row[column]
                initial -= weight * row[column]
        added[self.columns.index(_START[self.loss])] += initial
        return baseline, added
