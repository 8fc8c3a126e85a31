"""The learnt finder: trees score each proposed span as a name and as a concept."""

from collections.abc import Sequence

import numpy as np

from wikined.linking.backend import LikelySpans
from wikined.linking.ranking.forest import Forest
from wikined.linking.recipe import unknown_rule
from wikined.linking.text import Text
from wikined.linking.wikipedia.backend import WikiBackend
from wikined.linking.wikipedia.finding.proposals import Proposals, propose
from wikined.linking.wikipedia.finding.span_features import span_features
from wikined.linking.wikipedia.finding.unlinked_words import are_calendar_words, without_titles
from wikined.linking.wikipedia.finding.words import Words
from wikined.store.arrays import Array
from wikined.store.parts import open_part

VERSION = "spans/1"  # of the proposals and their features
FORESTS = ("names", "concepts")
NAME_THRESHOLD, CONCEPT_THRESHOLD = 0.35, 0.3
_LIKELY_AS_A_WHOLE = 0.65
_FEWEST_ANCHORS = 10  # behind a link probability that is taken at its word


class LearntFinder:
    """The wiki's finder, with the trees that the data set `tuned_on` added to it."""

    def __init__(self, backend: WikiBackend, tuned_on: str | None = None) -> None:
        self._knowledge = knowledge = backend.knowledge
        part = open_part(knowledge.model, "finder")
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self.shortened = backend.people.shortened
        self.columns: list[str] = part.facts["features"]
        self.names, self.concepts = (Forest.open(part.folder / forest) for forest in FORESTS)
        self._is_tuned = False
        if tuned_on is not None:
            tuning = open_part(knowledge.model, f"tuned_finders/{tuned_on}")
            if tuning.facts["has_trees"]:
                self.names += Forest.open(tuning.folder / "names")
                self._is_tuned = True

    def knows(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words exist."""
        return self._knowledge.vocabulary.ids(words) >= 0

    def likely_spans(self, text: Text, concepts: bool) -> LikelySpans:
        """The names, the likeliest first, and then the concepts in the same way."""
        words = Words(self._knowledge, text)
        spans = propose(words)
        names = others = np.empty(0, np.int64)
        if len(spans):
            rows = span_rows(words, spans, self.columns)
            names = self._names(words, spans, rows)
            others = self._concepts(spans, rows) if concepts else others
        chosen = np.concatenate([names, others])
        best, is_name = spans.where(chosen), np.arange(len(chosen)) < len(names)
        return LikelySpans(best.first, best.last, best.starts, best.ends, is_name)

    def _names(self, words: Words, spans: Proposals, rows: Array) -> Array:
        likely = probabilities(self.names, rows, self.columns)
        if not self._is_tuned:
            likely *= ~are_calendar_words(words, spans)
        likely = without_titles(words, spans, likely)
        # The trees judge each span alone. A known name that is likely beats its likelier parts.
        is_whole = (spans.entity >= 0) & (likely >= _LIKELY_AS_A_WHOLE)
        return _best_first(likely + np.where(is_whole, spans.last - spans.first, 0), NAME_THRESHOLD)

    def _concepts(self, spans: Proposals, rows: Array) -> Array:
        known = np.flatnonzero(spans.entity >= 0)
        likely = probabilities(self.concepts, rows.T.take(known, axis=1).T, self.columns)
        likely = np.maximum(likely, _linked_mostly(spans)[known])
        return known[_best_first(likely, CONCEPT_THRESHOLD)]


def span_rows(words: Words, spans: Proposals, columns: Sequence[str]) -> Array:
    """The named features of the proposals, side by side as float32."""
    features = span_features(words, spans)
    return np.array([features[name] for name in columns], np.float32).T


def initial_log_odds(rows: Array, columns: Sequence[str]) -> Array:
    """What the trees add to. With little to learn from, the link probability decides."""
    link_probability = np.nan_to_num(rows[:, columns.index("link_probability")])
    return np.log((link_probability + 0.05) / 0.2, dtype=np.float64)


def probabilities(forest: Forest, rows: Array, columns: Sequence[str]) -> Array:
    """How likely each row is a mention of the forest's kind."""
    return 1 / (1 + np.exp(-forest.score(rows) - initial_log_odds(rows, columns)))


def _linked_mostly(spans: Proposals) -> Array:
    """The link probability of each phrase that editors link more often than not, or else 0."""
    is_phrase = (spans.first < spans.last) & (spans.anchors >= _FEWEST_ANCHORS)
    return np.where(is_phrase & (spans.link_probability > 0.5), spans.link_probability, 0)


def _best_first(likely: Array, threshold: float) -> Array:
    rows = np.flatnonzero(likely >= threshold)
    return np.asarray(rows[np.argsort(-likely[rows], kind="stable")])
