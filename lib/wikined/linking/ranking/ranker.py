"""A stored ranker: the trees of the two steps, and those that turn scores into confidence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikined.linking.features.sets import PaperFeatures, as_matrix, joined
from wikined.linking.groups import Groups
from wikined.linking.ranking.forest import Forest
from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.store.parts import open_part

DEFAULT_RANKER = "wikipedia"
PRIOR_COLUMN = 0
FORESTS = ("step_one", "step_two", "confidence")


@dataclass(frozen=True)
class Ranking:
    """For each row of a passage: its features in step two, its score and its confidence."""

    rows: Array
    scores: Array
    confidence: Array


class Ranker:
    """Scores candidates in two steps (Section 3.1.2)."""

    def __init__(self, model: Path, name: str) -> None:
        known = sorted(path.name for path in (model / "rankers").glob("[!.]*"))
        if known and name not in known:
            raise InputError(f"{model} has no ranker {name!r}; it has: {', '.join(known)}")
        part = open_part(model, f"rankers/{name}")
        if "same_as" in part.facts:
            part = open_part(model, f"rankers/{part.facts['same_as']}")
        self.feature_set: str = part.facts["feature_set"]
        self.listwise = self.feature_set == "extended"
        self.max_candidates: int = part.facts["max_candidates"]
        self.columns: list[str] = list(part.facts["features"])
        self.step_one, self.step_two, self._confidence = (
            Forest.open(part.folder / forest) for forest in FORESTS
        )

    def rank(self, features: PaperFeatures) -> Ranking:
        """Score every row of a passage."""
        groups = features.passage.groups
        fixed = joined(features.fixed())
        rows = as_matrix(fixed | features.coherence(None), self.columns)
        first = score(self.step_one, rows, self.listwise)
        rows = as_matrix(fixed | features.coherence(first), self.columns)
        scores = score(self.step_two, rows, self.listwise)

        log_odds = self._confidence.score(winner_rows(groups, rows, scores))
        best = np.repeat(1 / (1 + np.exp(-log_odds)), groups.sizes[groups.sizes > 0])
        shares = groups.softmax(scores)
        top = groups.best(shares)
        # The others keep their proportions, within the probability that the best one leaves.
        scale = np.minimum(best / top, (1 - best) / np.maximum(1 - top, 1e-12))
        confidence = shares * scale
        winners = groups.winners(scores)
        confidence[winners] = best[winners]
        return Ranking(rows, scores, confidence)


def head_start(rows: Array) -> Array:
    """The score that a listwise ranker starts from. With little to learn from, P(e|m) decides."""
    return np.log(rows[:, PRIOR_COLUMN] + 0.05, dtype=np.float64)


def score(forest: Forest, rows: Array, listwise: bool) -> Array:
    """The score of each row in one step."""
    return forest.score(rows) + head_start(rows) if listwise else forest.score(rows)


def winner_rows(groups: Groups, rows: Array, scores: Array) -> Array:
    """What confidence is judged from: each best candidate's features, score and lead."""
    winners = groups.winners(scores)
    return np.column_stack([rows[winners], scores[winners], groups.softmax(scores)[winners]])
