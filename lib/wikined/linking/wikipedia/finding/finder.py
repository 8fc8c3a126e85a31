"""The learnt finder: trees score each proposed span as a name and as a concept."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wikined.linking.mentions.whole_text import Found, find_in_whole
from wikined.linking.ranking.forest import Forest
from wikined.linking.recipe import unknown_rule
from wikined.linking.wikipedia.finding.proposals import Proposals, propose
from wikined.linking.wikipedia.finding.span_features import span_features
from wikined.linking.wikipedia.finding.unlinked_words import are_calendar_words, without_titles
from wikined.linking.wikipedia.finding.words import Words
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.people import People
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.parts import open_part

VERSION = "spans/1"  # of the proposals and their features
FORESTS = ("names", "concepts")
NAME_THRESHOLD, CONCEPT_THRESHOLD = 0.35, 0.3
_FEWEST_ANCHORS = 10  # behind a link probability that is taken at its word


class Finder:
    """The wiki's finder, with the trees that the data set `tuned_on` added to it."""

    def __init__(
        self, knowledge: Knowledge, tuned_on: str | None = None, people: People | None = None
    ) -> None:
        part = open_part(knowledge.model, "finder")
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self._knowledge, self._people = knowledge, people or People(knowledge)
        self.columns: list[str] = part.facts["features"]
        self.names, self.concepts = (Forest.open(part.folder / forest) for forest in FORESTS)
        self._is_tuned = False
        if tuned_on is not None:
            tuning = open_part(knowledge.model, f"tuned_finders/{tuned_on}")
            if tuning.facts["has_trees"]:
                self.names += Forest.open(tuning.folder / "names")
                self._is_tuned = True

    def find(self, texts: Sequence[str], concepts: bool) -> list[Found]:
        """Each text's mentions in order, and whether each is a name. None of them overlap."""
        find_in_blocks = partial(self._find_in, concepts=concepts)
        return find_in_whole(texts, find_in_blocks, self._knows, self._people.shortened)

    def _knows(self, words: Sequence[str]) -> Array:
        return self._knowledge.vocabulary.ids(words) >= 0

    def _find_in(self, texts: list[str], concepts: bool) -> list[Found]:
        words = Words(self._knowledge, *texts)
        found: list[Found] = [{} for _ in texts]
        spans = propose(words)
        if not len(spans):
            return found
        rows = span_rows(words, spans, self.columns)
        owners = np.full(len(words), -1)  # the proposal that each word belongs to
        is_name = np.zeros(len(spans), np.bool_)
        names = probabilities(self.names, rows, self.columns)
        if not self._is_tuned:
            names *= ~are_calendar_words(words, spans)
        names = without_titles(words, spans, names)
        _choose(spans.first, spans.last, _best_first(names, NAME_THRESHOLD), owners, is_name)
        is_name[owners[owners >= 0]] = True
        if concepts:
            known = np.flatnonzero(spans.entity >= 0)
            likely = probabilities(self.concepts, rows.T.take(known, axis=1).T, self.columns)
            likely = np.maximum(likely, _linked_mostly(spans)[known])
            ranked = known[_best_first(likely, CONCEPT_THRESHOLD)]
            _choose(spans.first, spans.last, ranked, owners, is_name)
        chosen = np.unique(owners[owners >= 0])
        numbers = words.text_numbers[spans.first[chosen]]
        places = np.array([spans.starts[chosen], spans.ends[chosen]])
        starts, ends = (places - words.texts.offsets[numbers]).tolist()
        kinds = is_name[chosen].tolist()
        for number, start, end, kind in zip(numbers.tolist(), starts, ends, kinds, strict=True):
            found[number][start, end] = kind
        return found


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


@compiled()
def _choose(first: Array, last: Array, ranked: Array, owners: Array, yields: Array) -> None:
    """Give free words to the `ranked` proposals in turn.

    A proposal that `yields` gives way to a longer one around it, as "Parkinson" does to
    "Parkinson's disease".
    """
    for row in ranked:
        held, has_free_word, is_blocked = owners[first[row] : last[row] + 1], False, False
        for rival in held:
            if rival < 0:
                has_free_word = True
            elif not yields[rival] or first[rival] < first[row] or last[rival] > last[row]:
                is_blocked = True
        if has_free_word and not is_blocked:
            held[:] = row
