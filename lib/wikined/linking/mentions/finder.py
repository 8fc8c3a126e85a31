"""The learnt finder: trees score each proposed span as a name and as a concept."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wikined.linking.knowledge import Knowledge
from wikined.linking.mentions.people import People
from wikined.linking.mentions.proposals import Proposals, propose
from wikined.linking.mentions.span_features import span_features
from wikined.linking.mentions.unlinked_words import after_titles, are_calendar_words
from wikined.linking.mentions.whole_text import Found, find_in_whole
from wikined.linking.mentions.words import Words
from wikined.linking.ranking.forest import Forest
from wikined.linking.readings import NameReader
from wikined.linking.recipe import unknown_rule
from wikined.store.arrays import Array
from wikined.store.parts import open_part

VERSION = "spans/1"  # of the proposals and their features
FORESTS = ("names", "concepts")
NAME_THRESHOLD, CONCEPT_THRESHOLD = 0.35, 0.3


class Finder:
    """The wiki's finder, with the trees that the data set `tuned_on` added to it."""

    def __init__(self, knowledge: Knowledge, tuned_on: str | None = None) -> None:
        part = open_part(knowledge.model, "finder")
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self._knowledge, self._people = knowledge, People(knowledge, NameReader(knowledge).read)
        self.columns: list[str] = part.facts["features"]
        self.names, self.concepts = (Forest.open(part.folder / forest) for forest in FORESTS)
        self._is_tuned = False
        if tuned_on is not None:
            tuning = open_part(knowledge.model, f"tuned_finders/{tuned_on}")
            if tuning.facts["has_trees"]:
                self.names += Forest.open(tuning.folder / "names")
                self._is_tuned = True

    def find(self, text: str, concepts: bool) -> Found:
        """The mentions in order, and whether each is a name. None of them overlap."""
        find_in_block = partial(self._find_in, concepts=concepts)
        return find_in_whole(text, find_in_block, self._knows, self._people.may_shorten)

    def _knows(self, words: Sequence[str]) -> Array:
        return self._knowledge.vocabulary.ids(words) >= 0

    def _find_in(self, text: str, concepts: bool) -> Found:
        words = Words(self._knowledge, text)
        spans = propose(words)
        if not len(spans):
            return {}
        rows = span_rows(words, spans, self.columns)
        owners = np.full(len(words), -1)  # the proposal that each word belongs to
        names = probabilities(self.names, rows, self.columns)
        if not self._is_tuned:
            names *= ~are_calendar_words(words, spans)
        _choose(spans, np.where(names >= NAME_THRESHOLD, names, 0), owners)
        is_name = np.isin(np.arange(len(spans)), owners)
        if concepts:
            known = spans.entity >= 0
            likely = np.zeros(len(spans))
            likely[known] = probabilities(self.concepts, rows[known], self.columns)
            _choose(spans, np.where(likely >= CONCEPT_THRESHOLD, likely, 0), owners, is_name)
        chosen = np.unique(owners[owners >= 0])
        starts = after_titles(words, spans.where(chosen))
        places = zip(starts.tolist(), spans.ends[chosen].tolist(), strict=True)
        return dict(zip(places, is_name[chosen].tolist(), strict=True))


def span_rows(words: Words, spans: Proposals, columns: Sequence[str]) -> Array:
    """The named features of the proposals, side by side as float32."""
    features = span_features(words, spans)
    return np.stack(
        [features[name] for name in columns], axis=1, dtype=np.float32, casting="unsafe"
    )


def initial_log_odds(rows: Array, columns: Sequence[str]) -> Array:
    """What the trees add to. With little to learn from, the link probability decides."""
    link_probability = np.nan_to_num(rows[:, columns.index("link_probability")])
    return np.log((link_probability + 0.05) / 0.2, dtype=np.float64)


def probabilities(forest: Forest, rows: Array, columns: Sequence[str]) -> Array:
    """How likely each row is a mention of the forest's kind."""
    return 1 / (1 + np.exp(-forest.score(rows) - initial_log_odds(rows, columns)))


def _choose(spans: Proposals, scores: Array, owners: Array, yields: Array | None = None) -> None:
    """Give free words to the proposals with a score, the best first.

    A proposal that `yields` gives way to a longer one around it, as "Parkinson" does to
    "Parkinson's disease".
    """
    scored = np.flatnonzero(scores)
    for row in scored[np.argsort(-scores[scored], kind="stable")].tolist():
        first, last = spans.first[row], spans.last[row]
        held = owners[first : last + 1]
        rivals = held[held >= 0]
        if len(rivals) and (
            yields is None
            or len(rivals) == len(held)
            or not yields[rivals].all()
            or spans.first[rivals[0]] < first
            or spans.last[rivals[-1]] > last
        ):
            continue
        held[:] = row
