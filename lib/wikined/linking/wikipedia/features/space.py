"""The words and candidates of a batch as unit vectors, and how well they fit each other."""

import numpy as np

from wikined.embedding.dots import empty_rows
from wikined.linking.lazy import lazy
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.title_words import (
    BatchWords,
    batch_words,
    other_words,
    row_means,
)
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

# An entity with this many links counts as much as the words of its title.
_EVEN_LINKS = 3
_CLOSE, _NEAR = 3, 20  # words on each side of a mention


class Space:
    """`directions` has a padded row for each of the batch's `words`, and `entities` for each slot.

    An entity's vector leans on its title the more, the fewer links taught it.
    """

    def __init__(self, batch: WikiBatch) -> None:
        knowledge, self._batch = batch.knowledge, batch
        self.words = words = batch.once(batch_words)
        vectors = knowledge.vectors.words[words.ids]
        self.directions = empty_rows(*vectors.shape)
        _centre_words(vectors, words.ids, knowledge.word_centre, self.directions)

        vectors = knowledge.vectors.entities[batch.entities]
        links = knowledge.dictionary.entity_counts[batch.entities] * batch.has_vector
        self.entities = empty_rows(*vectors.shape)
        _centre_entities(
            vectors, links, knowledge.entity_centre, words, self.directions, self.entities
        )

    def fit(self, vectors: Array, of_rows: Array) -> Array:
        """For each row, the dot product of its candidate and one of these vectors."""
        return np.asarray(paired_dots(self.entities, self._batch.slot, vectors, of_rows))

    def fit_of_other_words(self, by_mention: Array) -> Array:
        """For each row, how well its title's other words fit its mention's vector."""
        other = self._batch.once(other_words)
        fits = paired_dots(self.directions, other.words, by_mention, other.mentions)
        return np.asarray(row_means(other, fits.astype(np.float64)))

    def _direction_around(self, reach: int) -> Array:
        """For each mention, the direction of so many words on each side of it."""
        mentions = *self._batch.token_spans, *self._batch.token_limits
        return np.asarray(_around(self.directions, self.words, *mentions, reach))

    @lazy
    def close(self) -> Array:
        """For each mention, the direction of the words next to it."""
        return self._direction_around(_CLOSE)

    @lazy
    def near(self) -> Array:
        """For each mention, the direction of a sentence or two around it."""
        return self._direction_around(_NEAR)

    @lazy
    def documents(self) -> Array:
        """For each section, the direction of its words. Repeats count less and less."""
        return np.asarray(_documents(self.directions, self.words, self._batch.text.first_words))


@feature("context", gap=True, vectors=True)
def document_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the document's words; rare words count more."""
    space = batch.once(Space)
    return space.fit(space.documents, batch.of_mentions(batch.section))


@feature("context", gap=True, vectors=True)
def near_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the 20 words on each side of the mention."""
    space = batch.once(Space)
    return space.fit(space.near, batch.groups.mention)


@feature("context", gap=True, vectors=True)
def close_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the three words on each side of the mention."""
    space = batch.once(Space)
    return space.fit(space.close, batch.groups.mention)


@feature("title words", vectors=True)
def other_words_close_fit(batch: WikiBatch) -> Array:
    """The cosine between the title's other words and the three words on each side."""
    space = batch.once(Space)
    return space.fit_of_other_words(space.close)


@compiled(fastmath=True)
def paired_dots(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    """`left[left_rows[i]] · right[right_rows[i]]` for each i, without copying the rows."""
    dots = np.zeros(len(left_rows), np.float32)
    for i in range(len(left_rows)):
        dot = np.float32(0)
        for k in range(left.shape[1]):
            dot += left[left_rows[i], k] * right[right_rows[i], k]
        dots[i] = dot
    return dots


@compiled(fastmath=True, _nrt=False)
def _centre_words(vectors: Array, ids: Array, centre: Array, directions: Array) -> None:
    for word in range(len(ids)):
        _centre(vectors[word], centre, np.float32(ids[word] >= 0), directions[word])


@compiled(fastmath=True)
def _centre_entities(
    vectors: Array, links: Array, centre: Array, words: BatchWords, directions: Array, mixed: Array
) -> None:
    title = np.empty(mixed.shape[1], np.float32)
    for slot in range(len(links)):
        trust, entity = np.float32(links[slot] / (links[slot] + _EVEN_LINKS)), mixed[slot]
        _centre(vectors[slot], centre, trust, entity)
        title[:] = 0
        for word in words.of_titles[words.title_offsets[slot] : words.title_offsets[slot + 1]]:
            _add(words.weights[word], directions[word], title)
        _add((np.float32(1) - trust) * _inverse_length(title), title, entity)
        _scale(_inverse_length(entity), entity)


@compiled(fastmath=True)
def _documents(directions: Array, words: BatchWords, first_words: Array) -> Array:
    sums = np.zeros((len(first_words) - 1, directions.shape[1]), np.float32)
    uses = np.zeros(len(directions), np.float32)
    for section in range(len(sums)):
        written = words.of_text[first_words[section] : first_words[section + 1]]
        for word in written:
            uses[word] += 1
        for word in written:
            if uses[word]:
                _add(np.sqrt(uses[word]) * words.weights[word], directions[word], sums[section])
                uses[word] = 0
        _scale(_inverse_length(sums[section]), sums[section])
    return sums


@compiled(fastmath=True)
def _around(
    directions: Array,
    words: BatchWords,
    first: Array,
    end: Array,
    lowest: Array,
    highest: Array,
    reach: int,
) -> Array:
    sums = np.zeros((len(first), directions.shape[1]), np.float32)
    for at in range(len(sums)):
        for place in range(max(first[at] - reach, lowest[at]), min(end[at] + reach, highest[at])):
            if not first[at] <= place < end[at]:
                word = words.of_text[place]
                _add(words.weights[word], directions[word], sums[at])
        _scale(_inverse_length(sums[at]), sums[at])
    return sums


@compiled(fastmath=True, _nrt=False)
def _centre(vector: Array, centre: Array, length: np.float32, result: Array) -> None:
    """`result[: len(centre)] = length * unit(unit(vector) - centre)`"""
    scale = _inverse_length(vector)
    for k in range(len(centre)):
        result[k] = scale * vector[k] - centre[k]
    _scale(length * _inverse_length(result), result)


@compiled(fastmath=True, _nrt=False)
def _add(weight: np.float32, vector: Array, total: Array) -> None:
    for k in range(len(total)):
        total[k] += weight * vector[k]


@compiled(fastmath=True, _nrt=False)
def _scale(factor: np.float32, vector: Array) -> None:
    for k in range(len(vector)):
        vector[k] *= factor


@compiled(fastmath=True, _nrt=False)
def _inverse_length(vector: Array) -> np.float32:
    squares = np.float32(0)
    for k in range(len(vector)):
        squares += vector[k] * vector[k]
    return np.float32(1) / max(np.float32(np.sqrt(squares)), np.float32(1e-20))
