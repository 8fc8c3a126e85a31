"""A stored ranker: the trees of the two steps, and those that turn scores into confidence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikined.linking.backend import Backend
from wikined.linking.batch import Batch
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.groups import Groups
from wikined.linking.ranking.losses import Scorer
from wikined.linking.recipe import unknown_rule
from wikined.store.arrays import Array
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
        self._stepwise = self.features.stepwise(self.columns)
        self._stepwise_places = list(map(self.columns.index, self._stepwise))
        first, second, self.confidence = (Forest.open(part.folder / name) for name in FORESTS)
        self.step_one = Scorer(first, self.columns, self._loss)
        self.step_two = Scorer(second, self.columns, self._loss)

    def rank(self, batch: Batch) -> Ranking:
        """Score every row, and then again with the other mentions meaning what won."""
        groups = batch.groups
        rows = self.features.rows(batch, self.columns)
        scores = self.step_one.score(rows)
        rows[:, self._stepwise_places] = self.features.rows(batch, self._stepwise, scores)
        scores = self.step_two.score(rows)

        judged = winner_rows(groups, rows, scores)
        log_odds = self.confidence.score(judged)
        log_odds += self._loss.initial_confidence(judged, self.columns)
        most = self._loss.most_confidence(judged, self.columns)
        best = np.repeat(
            np.minimum(1 / (1 + np.exp(-log_odds)), most), groups.sizes[groups.sizes > 0]
        )
        shares = groups.softmax(scores)
        top = groups.best(shares)
        # The others keep their proportions, within the probability that the best one leaves.
        scale = np.minimum(best / top, (1 - best) / np.maximum(1 - top, 1e-12))
        confidence = shares * scale
        winners = groups.winners(scores)
        confidence[winners] = best[winners]
        return Ranking(rows, scores, confidence, groups.order(scores))


def winner_rows(groups: Groups, rows: Array, scores: Array) -> Array:
    """What confidence is judged from: each best candidate's features, score and lead."""
    winners = groups.winners(scores)
    return np.column_stack([rows[winners], scores[winners], groups.softmax(scores)[winners]])
