"""A stored ranker: the trees of the two steps, and those that turn scores into confidence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikined.linking.features.declared import FEATURES
from wikined.linking.features.sets import declared_name, feature_rows
from wikined.linking.groups import Groups
from wikined.linking.passage import Passage
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.scorer import Scorer
from wikined.linking.recipe import stored_recipe, unknown_rule
from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.store.parts import open_part

DEFAULT_RANKER = "wikipedia"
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


class Ranker:
    """Scores candidates in two steps (Section 3.1.2)."""

    def __init__(self, model: Path, name: str) -> None:
        known = sorted(path.name for path in (model / "rankers").glob("[!.]*"))
        if known and name not in known:
            raise InputError(f"{model} has no ranker {name!r}; it has: {', '.join(known)}")
        part = open_part(model, f"rankers/{name}")
        if "same_as" in part.facts:
            part = open_part(model, f"rankers/{part.facts['same_as']}")
        self.recipe = stored_recipe(part.facts, str(part.folder))
        self.stored_names: list[str] = list(part.facts["features"])
        self._columns = list(map(declared_name, self.stored_names))
        for unknown in (name for name in self._columns if name not in FEATURES):
            raise unknown_rule(str(part.folder), "feature", unknown)
        one, two, self._confidence = (Forest.open(part.folder / forest) for forest in FORESTS)
        self.step_one = Scorer(one, self._columns, self.recipe.loss)
        self.step_two = Scorer(two, self._columns, self.recipe.loss)

    def rank(self, passage: Passage) -> Ranking:
        """Score every row of a passage."""
        groups = passage.groups
        first = self.step_one.score(feature_rows(passage, self._columns))
        rows = feature_rows(passage, self._columns, first)
        scores = self.step_two.score(rows)
        if not np.isfinite(scores).all():  # as with a damaged, negative count
            raise FloatingPointError("a score is not a number")

        log_odds = self._confidence.score(winner_rows(groups, rows, scores))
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
