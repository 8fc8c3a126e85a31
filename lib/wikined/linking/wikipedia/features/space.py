"""The words and candidates of a batch as unit vectors, shared by the extended features."""

from functools import cached_property

import numpy as np

from wikined.embedding.word_sums import unit, weighted_sums
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.loops import directions, lean_on, other_title_words
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists
from wikined.text.characters import Texts

# An entity with this many links counts as much as the words of its title.
_EVEN_LINKS = 3
CLOSE, NEAR = 3, 20  # tokens on each side of a mention


class Space:
    """Words are numbered by their place in `words`: those of the texts and of the titles.

    The vectors are padded rows. A *term* is a distinct word of one section.
    """

    def __init__(self, batch: WikiBatch) -> None:
        self.batch = batch
        knowledge, vocabulary = batch.knowledge, batch.knowledge.vocabulary
        titles = Texts.of_many(batch.titles)
        starts, ends = vocabulary.tokenizer.spans(titles)
        self.title_offsets = np.searchsorted(starts, titles.offsets)
        every = np.concatenate([batch.text.word_ids, vocabulary.ids_at(titles.codes, starts, ends)])
        self.words, places = np.unique(every, return_inverse=True)
        self.text_words, self.title_words = np.split(places, [len(batch.text.word_ids)])
        self.weights = knowledge.word_weights(self.words) * (self.words >= 0)
        self.word_vectors = knowledge.vectors.words[self.words]
        self.directions = directions(self.word_vectors, self.words >= 0, knowledge.word_centre)

    @cached_property
    def uses(self) -> Array:
        """Each token as `word << 32 | position`, sorted."""
        return np.sort(self.text_words << 32 | np.arange(len(self.text_words)))

    @cached_property
    def terms(self) -> tuple[Lists, Array]:
        """Each section's distinct words, and their weights. Repeats count less and less."""
        firsts = self.batch.text.first_words
        sections = np.arange(len(firsts)) << 32
        keys, counts = np.unique(
            sections[:-1].repeat(np.diff(firsts)) | self.text_words, return_counts=True
        )
        words = keys & 0xFFFFFFFF
        return Lists.between(words, keys.searchsorted(sections)), np.sqrt(counts) * self.weights[
            words
        ]

    @cached_property
    def entities(self) -> Array:
        """Each slot's vector, which leans on its title the more, the fewer links taught it."""
        batch, knowledge = self.batch, self.batch.knowledge
        links = knowledge.dictionary.entity_counts[batch.entities] * batch.has_vector
        mixed = directions(batch.vectors, batch.has_vector, knowledge.entity_centre)
        titles = self._sums(self.title_words, self.title_offsets[:-1], self.title_offsets[1:])
        lean_on(mixed, (links / (links + _EVEN_LINKS)).astype(np.float32), titles)
        return mixed

    @cached_property
    def document(self) -> Array:
        """For each mention, the weighted mean of its section's words."""
        terms, weights = self.terms
        return unit(_term_sums(self.directions, terms, weights))[self.batch.section]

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
        first, last = self.batch.token_spans
        lowest, highest = self.batch.token_limits
        before = self._sums(self.text_words, np.maximum(first - reach, lowest), first)
        after = self._sums(self.text_words, last, np.minimum(last + reach, highest))
        return unit(before + after)

    def _sums(self, words: Array, starts: Array, ends: Array) -> Array:
        return weighted_sums(self.directions, self.weights, words, starts, ends)


@compiled(fastmath=True)
def _term_sums(vectors: Array, terms: Lists, weights: Array) -> Array:
    sums = np.zeros((len(terms.starts), vectors.shape[1]), np.float32)
    for section in range(len(sums)):
        for term in range(terms.starts[section], terms.ends[section]):
            vector, weight = vectors[terms.items[term]], np.float32(weights[term])
            for k in range(len(vector)):
                sums[section, k] += weight * vector[k]
    return sums


class OtherWords:
    """The words of each row's title that its mention lacks, row after row.

    `words`, `rows` and `mentions` have an entry for each such word.
    """

    def __init__(self, space: Space) -> None:
        self._space, batch = space, space.batch
        first, last = batch.token_spans
        self.words, self.offsets = other_title_words(
            space.title_words,
            space.title_offsets,
            batch.slot,
            batch.groups.mention,
            space.text_words,
            first,
            last,
        )
        self.rows = np.repeat(np.arange(len(batch.slot)), np.diff(self.offsets))
        self.mentions = batch.groups.mention[self.rows]
        self._weights = space.weights[self.words]
        row_weights = self.total(1.0)
        self._row_weights = np.where(row_weights > 0, row_weights, np.nan)

    @cached_property
    def distances(self) -> Array:
        """Tokens from the mention to the word's nearest use in the section, or else infinity."""
        batch = self._space.batch
        lowest, highest = (limit[self.mentions] for limit in batch.token_limits)
        first = batch.token_spans[0][self.mentions]
        uses = np.concatenate([[-1], self._space.uses, [-1]])
        after = self._space.uses.searchsorted(self.words << 32 | first)
        positions = uses[[after, after + 1]] - (self.words << 32)
        gaps = np.where(
            (lowest <= positions) & (positions < highest), abs(positions - first), np.inf
        )
        return np.maximum(gaps.min(axis=0), 1)

    def total(self, values: Array | float) -> Array:
        """For each row, the sum of its words' values. Rare words count more."""
        return np.bincount(self.rows, self._weights * values, len(self.offsets) - 1)

    def mean(self, values: Array) -> Array:
        """The same as a mean; NaN for a row without other words."""
        return self.total(values) / self._row_weights
