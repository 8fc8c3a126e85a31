"""One step of the ranker: its trees, and the score that they start from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikined.linking.ranking.forest import Forest
from wikined.store.arrays import Array


def initial_scores(rows: Array, columns: Sequence[str], loss: str) -> Array:
    """What the trees add to. A softmax starts at P(e|m), which decides if little was learnt."""
    if loss == "logistic":
        return np.zeros(len(rows))
    return np.log(rows[:, columns.index("prior")] + 0.05, dtype=np.float64)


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
        added[self.columns.index("prior")] += initial
        return baseline, added
