"""The words and candidates of a passage as unit vectors, shared by the extended features."""

from functools import cached_property

import numpy as np

from wikined.embedding.word_sums import unit, weighted_sums
from wikined.linking.features.loops import directions, other_title_words
from wikined.linking.passage import Passage
from wikined.store.arrays import Array, offsets_of

# An entity with this many links counts as much as the words of its title.
_EVEN_LINKS = 3
CLOSE, NEAR = 3, 20  # tokens on each side of a mention


class Space:
    """Words are numbered by their place in `words`: those of the text and of the titles."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        knowledge = passage.knowledge
        titles = knowledge.vocabulary.tokenizer.tokenize("\n".join(passage.titles))
        title_ids = knowledge.vocabulary.ids(titles.words)
        lines = offsets_of([len(title) + 1 for title in passage.titles])
        self.title_offsets = np.searchsorted(titles.starts, lines)
        every = np.concatenate([passage.word_ids, title_ids])
        self.words, places = np.unique(every, return_inverse=True)
        self.text_words, self.title_words = np.split(places, [len(passage.word_ids)])
        self.text_counts = np.bincount(self.text_words, minlength=len(self.words))
        self.weights = knowledge.word_weights(self.words) * (self.words >= 0)
        words = self.words.astype(np.int64)
        self.directions = directions(knowledge.vectors.words, words, knowledge.word_centre)

    @cached_property
    def titles(self) -> Array:
        """Each slot's title, as the weighted mean of its words."""
        return unit(self._sums(self.title_words, self.title_offsets[:-1], self.title_offsets[1:]))

    @cached_property
    def entities(self) -> Array:
        """Each slot's vector, which leans on its title the more, the fewer links taught it."""
        passage, knowledge = self.passage, self.passage.knowledge
        links = knowledge.dictionary.entity_counts[passage.entities] * passage.has_vector
        trust = (links / (links + _EVEN_LINKS)).astype(np.float32)[:, np.newaxis]
        mixed = directions(knowledge.vectors.entities, passage.entities, knowledge.entity_centre)
        mixed *= trust
        mixed += (1 - trust) * self.titles
        return unit(mixed)

    @cached_property
    def document(self) -> Array:
        """The text, as the weighted mean of its words. Repeats count less and less."""
        return unit((np.sqrt(self.text_counts) * self.weights).astype(np.float32) @ self.directions)

    @cached_property
    def other_words(self) -> "OtherWords":
        """The words of each row's title that its mention lacks."""
        return OtherWords(self)

    @cached_property
    def close(self) -> Array:
        """For each mention, the weighted mean of the words next to it."""
        return self._around(CLOSE)

    @cached_property
    def near(self) -> Array:
        """For each mention, the weighted mean of the words in a sentence or two around it."""
        return self._around(NEAR)

    def _around(self, reach: int) -> Array:
        first, last = self.passage.token_spans
        before = self._sums(self.text_words, np.maximum(first - reach, 0), first)
        after = self._sums(self.text_words, last, np.minimum(last + reach, len(self.text_words)))
        return unit(before + after)

    def _sums(self, words: Array, starts: Array, ends: Array) -> Array:
        return weighted_sums(self.directions, self.weights, words, starts, ends)


class OtherWords:
    """The words of each row's title that its mention lacks, row after row.

    `words`, `rows`, `mentions` and `distinct_ids` have an entry for each such word.
    """

    def __init__(self, space: Space) -> None:
        passage = space.passage
        first, last = passage.token_spans
        self.words, self.offsets = other_title_words(
            space.title_words,
            space.title_offsets,
            passage.slot,
            passage.groups.mention,
            space.text_words,
            first,
            last,
        )
        self.rows = np.repeat(np.arange(len(passage.slot)), np.diff(self.offsets))
        self.mentions = passage.groups.mention[self.rows]
        distinct, self.distinct_ids = np.unique(self.words, return_inverse=True)
        self.distinct_count = len(distinct)
        self._weights = space.weights[self.words]
        row_weights = self.total(1.0)
        self._row_weights = np.where(row_weights > 0, row_weights, np.nan)

    def total(self, values: Array | float) -> Array:
        """For each row, the sum of its words' values. Rare words count more."""
        return np.bincount(self.rows, self._weights * values, len(self.offsets) - 1)

    def mean(self, values: Array) -> Array:
        """The same as a mean; NaN for a row without other words."""
        return self.total(values) / self._row_weights
