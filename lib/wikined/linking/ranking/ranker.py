"""A stored ranker: the trees of the two steps, and those that turn scores into confidence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikined.linking.features.declared import FEATURES
from wikined.linking.features.sets import declared_name, feature_rows, to_step_two
from wikined.linking.passage import Rows
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.groups import Groups
from wikined.linking.ranking.scorer import Scorer, initial_confidence
from wikined.linking.recipe import stored_recipe, unknown_rule
from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.store.parts import BASE, open_part

DEFAULT_RANKER = "wikipedia"
CATALOGUE_RANKER = "catalogue_ranker"  # its part
FORESTS = ("step_one", "step_two", "confidence")


@dataclass(frozen=True)
class Ranking:
    """For each row of a passage: its features in step two, its score and its confidence.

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


class Ranker:
    """Scores candidates in two steps (Section 3.1.2)."""

    @classmethod
    def named(cls, model: Path, name: str) -> "Ranker":
        """The ranker of a wiki's entities that a data set trained."""
        if ranker_names(model):
            check_ranker_name(model, name)
        return cls(model, f"rankers/{name}")

    def __init__(self, model: Path, part_name: str) -> None:
        part = open_part(model, part_name)
        if "same_as" in part.facts:
            part = open_part(model, f"rankers/{part.facts['same_as']}")
        self.part = part
        self.recipe = stored_recipe(part.facts, str(part.folder))
        self.stored_names: list[str] = list(part.facts["features"])
        self.columns = list(map(declared_name, self.stored_names))
        for unknown in (name for name in self.columns if name not in FEATURES):
            raise unknown_rule(str(part.folder), "feature", unknown)
        one, two, self.confidence = (Forest.open(part.folder / forest) for forest in FORESTS)
        self.step_one = Scorer(one, self.columns, self.recipe.loss)
        self.step_two = Scorer(two, self.columns, self.recipe.loss)

    def rank(self, passage: Rows) -> Ranking:
        """Score every row of a passage."""
        groups = passage.groups
        rows = feature_rows(passage, self.columns)
        to_step_two(rows, passage, self.columns, self.step_one.score(rows))
        scores = self.step_two.score(rows)
        if not np.isfinite(scores).all():  # as with a damaged, negative count
            raise FloatingPointError("a score is not a number")

        judged = winner_rows(groups, rows, scores)
        log_odds = self.confidence.score(judged)
        log_odds += initial_confidence(judged, self.columns, self.recipe.loss)
        best = np.repeat(1 / (1 + np.exp(-log_odds)), groups.sizes[groups.sizes > 0])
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
