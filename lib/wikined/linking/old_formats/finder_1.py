"""The finder of format version 1: the phrases that editors link often enough."""

import re
from collections.abc import Sequence

import numpy as np

from wikined.linking.backend import LikelySpans
from wikined.linking.text import Text
from wikined.linking.wikipedia.backend import WikiBackend
from wikined.store.arrays import Array

_LEAST_LINK_PROBABILITY = 0.15
_LOOSE_SIGN = re.compile(r"^[^\w\s]+\s|\s[.,;:]$|,$")


class LinkProbabilityFinder:
    """It has no trees, so every ranker has the same one."""

    shortened = None

    def __init__(self, backend: WikiBackend, ranker: str) -> None:
        self._knowledge = backend.knowledge

    def knows(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words exist."""
        return self._knowledge.vocabulary.ids(words) >= 0

    def likely_spans(self, text: Text, concepts: bool) -> LikelySpans:
        """The longest first, and all as names unless they are in lower case."""
        dictionary = self._knowledge.dictionary
        starts, ends, probability = dictionary.find_surfaces(
            text.characters, text.starts, text.ends
        )
        likely = np.flatnonzero(probability >= _LEAST_LINK_PROBABILITY)
        likely = likely[np.lexsort((-probability[likely], (starts - ends)[likely]))]
        spans = list(zip(starts[likely].tolist(), ends[likely].tolist(), strict=True))
        is_name = np.array([not text.joined[slice(*span)].islower() for span in spans], np.bool_)
        is_stray = np.array([_has_stray_sign(text.joined, *span) for span in spans], np.bool_)
        kept = (is_name | concepts) & ~is_stray
        starts, ends = starts[likely[kept]], ends[likely[kept]]
        return LikelySpans(*text.token_range(starts, ends), starts, ends, is_name[kept])


def _has_stray_sign(text: str, start: int, end: int) -> bool:
    """Whether a match took in the sentence's punctuation, as ". It" does for the title ".it"."""
    follows_word = not text[start].isalnum() and text[max(start - 1, 0) : start].isalnum()
    return (follows_word and text[start] in ".,;:!?") or bool(_LOOSE_SIGN.search(text[start:end]))
