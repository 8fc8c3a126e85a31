"""A stored ranker: the trees of the two steps, and those that turn scores into confidence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikined.linking.backend import Backend
from wikined.linking.batch import Batch
from wikined.linking.ranking.features import Table
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.losses import Scorer
from wikined.linking.recipe import unknown_rule
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.errors import InputError
from wikined.store.parts import BASE, Part, open_part

DEFAULT_RANKER = "wikipedia"
FORESTS = ("step_one", "step_two", "confidence")


@dataclass(frozen=True)
class Ranking:
    """For each row of a batch: its features in step two, its score and its confidence.

    `order` lists the rows mention by mention, each one's best first.
    """

    rows: Array
    scores: Array
    confidence: Array
    order: Array


def ranker_names(model: Path) -> list[str]:
    """The data sets that a model and its base were built with."""
    return sorted(
        {path.name for home in (model, model / BASE) for path in home.glob("rankers/[!.]*")}
    )


def check_ranker_name(model: Path, name: str) -> None:
    """Refuse a name that is not among `ranker_names`."""
    if name not in (known := ranker_names(model)):
        raise InputError(f"{model} has no ranker {name!r}; it has: {', '.join(known) or 'none'}")


def ranker_part(model: Path, name: str) -> Part:
    """The part with the trees of a data set's ranker, which may be another set's."""
    if ranker_names(model):
        check_ranker_name(model, name)
    part = open_part(model, f"rankers/{name}")
    return ranker_part(model, part.facts["same_as"]) if "same_as" in part.facts else part


class Ranker:
    """Scores the candidates of a back end in two steps (Section 3.1.2)."""

    def __init__(self, part: Part, backend: Backend) -> None:
        self.features, self._loss = backend.features, backend.loss
        self.columns: list[str] = list(part.facts["features"])
        if unknown := [name for name in self.columns if name not in self.features]:
            raise unknown_rule(str(part.folder), "feature", unknown[0])
        stepwise = self.features.stepwise(self.columns)
        self._stepwise_places = np.array(list(map(self.columns.index, stepwise)), np.int64)
        self._table, self._stepwise = (
            Table([self.features[name] for name in names]) for names in (self.columns, stepwise)
        )
        first, second, self.confidence = (Forest.open(part.folder / name) for name in FORESTS)
        self.step_one = Scorer(first, self.columns, self._loss)
        self.step_two = Scorer(second, self.columns, self._loss)

    def rank(self, batch: Batch) -> Ranking:
        """Score every row, and then again with the other mentions meaning what won."""
        groups, rows = batch.groups, self._table.rows(batch)
        initial = self._loss.initial_scores(rows, self.columns)
        if batch.has_neighbours:
            first_scores = self.step_one.forest.score(rows) + initial
            rows[:, self._stepwise_places] = self._stepwise.rows(batch, first_scores)
        scores = self.step_two.forest.score(rows) + initial

        order, shares = groups.order(scores), groups.softmax(scores)
        winners = order[groups.firsts]
        judged = winner_rows(rows, scores, shares, winners)
        log_odds = self.confidence.score(judged)
        log_odds += self._loss.initial_confidence(judged, self.columns)
        most = self._loss.most_confidence(judged, self.columns)
        confidence = _confidence(groups.offsets, order, shares, log_odds, most)
        return Ranking(rows, scores, confidence, order)


@compiled()
def winner_rows(rows: Array, scores: Array, shares: Array, winners: Array) -> Array:
    """What confidence is judged from: each best candidate's features, score and softmax share."""
    width = rows.shape[1]
    judged = np.empty((len(winners), width + 2), np.float32)
    for place, row in enumerate(winners):
        for column in range(width):
            judged[place, column] = rows[row, column]
        judged[place, width], judged[place, width + 1] = scores[row], shares[row]
    return judged


@compiled()
def _confidence(offsets: Array, order: Array, shares: Array, log_odds: Array, most: Array) -> Array:
    """The last two are of each mention that has rows."""
    confidence, judged = np.empty(len(shares)), 0
    for mention in range(len(offsets) - 1):
        if offsets[mention] < offsets[mention + 1]:
            best, winner = (
                min(1 / (1 + np.exp(-log_odds[judged])), most[judged]),
                order[offsets[mention]],
            )
            # The others keep their proportions, within the probability that the best one leaves.
            scale = min(best / shares[winner], (1 - best) / max(1 - shares[winner], 1e-12))
            for row in range(offsets[mention], offsets[mention + 1]):
                confidence[row] = shares[row] * scale
            confidence[winner] = best
            judged += 1
    return confidence
