"""What the sentence around a mention says, by the context model."""

from collections.abc import Sequence

import numpy as np

from wikined.context.name_types import WordArrays, name_features
from wikined.context.windows import terms_of_text, windows_around
from wikined.linking.lazy import lazy
from wikined.linking.text import Text
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.store.arrays import Array


class Sentences:
    """The mentions that are these ranges of words, in the texts with these `numbers`."""

    def __init__(
        self, knowledge: Knowledge, text: Text, numbers: Array, names: tuple[Array, Array]
    ) -> None:
        self._knowledge, self._text, self._names = knowledge, text, names
        terms = terms_of_text(text.word_ids, text.shapes, text.ends - text.starts)
        limits = text.first_words[numbers], text.first_words[numbers + 1]
        self._contexts = knowledge.context.encode(
            windows_around(terms, text.shapes, text.gaps, names, limits)
        )

    @classmethod
    def at(
        cls, knowledge: Knowledge, text: Text, places: Sequence[tuple[int, int, int]]
    ) -> "Sentences":
        """For mentions that are each given as the number of a text, a start and an end."""
        table = np.array(places, np.int64).reshape(-1, 3)
        return cls(knowledge, text, table[:, 0], text.words_within(table[:, 0], table[:, 1:]))

    def fit(self, mentions: Array, entities: Array) -> Array:
        """For each pair, log P(context | entity) / P(context); 0 for the entity -1."""
        return self._knowledge.context.fit(self._contexts, mentions, entities.astype(np.int64))

    @lazy
    def types(self) -> Array | None:
        """Each mention's probability of each type, or NaN if it has no word. None without types."""
        if (name_types := self._knowledge.name_types) is None:
            return None
        text, (first, end) = self._text, self._names
        named = (first < end).nonzero()[0]
        words = WordArrays(
            text.characters.codes, text.starts, text.ends, text.word_ids, text.shapes
        )
        names, contexts = (first[named], end[named]), self._contexts[named]
        known = name_types.probabilities(
            *name_features(self._knowledge.vectors, words, names, contexts)
        )
        probabilities = np.full((len(first), known.shape[1]), np.nan, np.float32)
        probabilities[named] = known
        return probabilities
