"""How well the words of the text fit a candidate's vector and its title.

A title's *other words* are those that the mention lacks, such as "band" or "national rugby team".
"""

import numpy as np

from wikined.embedding.surroundings import surroundings
from wikined.embedding.word_sums import WordSums, unit, weighted_sums
from wikined.linking.features.declared import feature
from wikined.linking.features.loops import paired_dots, strongest
from wikined.linking.features.space import Space
from wikined.linking.passage import Passage
from wikined.store.arrays import Array, offsets_of

_KEYWORDS = 100


def _fit(passage: Passage, by_mention: Array) -> Array:
    """Each row's candidate against a vector of its mention."""
    entities = passage.once(Space).entities
    return paired_dots(entities, passage.slot, by_mention, passage.groups.mention)


@feature("context", gap=True, vectors=True)
def document_fit(passage: Passage) -> Array:
    """The cosine between the candidate and the document's words; rare words count more."""
    space = passage.once(Space)
    return (space.entities @ space.document)[passage.slot]


@feature("context", gap=True, vectors=True)
def near_fit(passage: Passage) -> Array:
    """The cosine between the candidate and the 20 words on each side of the mention."""
    return _fit(passage, passage.once(Space).near)


@feature("context", gap=True, vectors=True)
def close_fit(passage: Passage) -> Array:
    """The cosine between the candidate and the three words on each side of the mention."""
    return _fit(passage, passage.once(Space).close)


@feature("context", gap=True, vectors=True)
def surface_fit(passage: Passage) -> Array:
    """How near the candidate's vector is to the mention's own words."""
    space, (first, last) = passage.once(Space), passage.token_spans
    own = weighted_sums(space.directions, space.weights, space.text_words, first, last)
    return _fit(passage, own)


@feature("context", gap=True, vectors=True)
def keyword_fit(passage: Passage) -> Array:
    """How near the candidate is to the five keywords of the document that fit it best."""
    space, (first, last) = passage.once(Space), passage.token_spans
    keywords = np.argsort(-np.sqrt(space.text_counts) * space.weights, kind="stable")[:_KEYWORDS]
    weights = np.tile(space.weights * (space.text_counts > 0), (len(first), 1))
    for mention, (start, end) in enumerate(zip(first, last, strict=True)):
        weights[mention, space.text_words[start:end]] = 0
    weights = weights.take(keywords, axis=1)
    similarities = space.entities @ space.directions[keywords].T
    return strongest(similarities, weights, passage.slot, passage.groups.mention, 5)


@feature("context", gap=True, vectors=True)
def projected_fit(passage: Passage) -> Array:
    """How much the words around the mention, by their places, favour a sense like the candidate."""
    space, vectors = passage.once(Space), passage.knowledge.vectors
    if vectors.projection is None:
        return np.full(len(passage.slot), np.nan)
    # The projection was fitted on text without the words that the vocabulary lacks.
    is_known = passage.word_ids >= 0
    sums = WordSums(vectors.words[space.words], space.weights, space.text_words[is_known])
    places, (first, last) = offsets_of(is_known), passage.token_spans
    around = surroundings(sums, (places[first], places[last]), (0, places[-1]))
    favoured = around @ vectors.projection
    return paired_dots(unit(passage.vectors), passage.slot, favoured, passage.groups.mention)


@feature("title words")
def other_words(passage: Passage) -> Array:
    """How many words of the title the mention lacks."""
    return np.diff(passage.once(Space).other_words.offsets)


@feature("title words", gap=True)
def other_words_in_text(passage: Passage) -> Array:
    """The share of the title's other words that the document has."""
    space = passage.once(Space)
    return space.other_words.mean(space.text_counts[space.other_words.words] > 0)


@feature("title words")
def other_words_missing(passage: Passage) -> Array:
    """How many of the title's other words the document lacks; rare words count more."""
    space = passage.once(Space)
    return space.other_words.total(space.text_counts[space.other_words.words] == 0)


@feature("title words")
def other_words_nearness(passage: Passage) -> Array:
    """How near to the mention the title's other words stand."""
    space = passage.once(Space)
    return space.other_words.mean(1 / np.sqrt(_distances(space)))


@feature("title words", gap=True, vectors=True)
def other_words_document_fit(passage: Passage) -> Array:
    """The cosine between the title's other words and the document."""
    space = passage.once(Space)
    return space.other_words.mean((space.directions @ space.document)[space.other_words.words])


@feature("title words", gap=True, vectors=True)
def other_words_near_fit(passage: Passage) -> Array:
    """The cosine between the title's other words and the 20 words on each side of the mention."""
    space = passage.once(Space)
    return _other_words_fit(space, space.near)


@feature("title words", vectors=True)
def other_words_close_fit(passage: Passage) -> Array:
    """The cosine between the title's other words and the three words on each side."""
    space = passage.once(Space)
    return _other_words_fit(space, space.close)


def _other_words_fit(space: Space, by_mention: Array) -> Array:
    other = space.other_words
    return other.mean(paired_dots(space.directions, other.words, by_mention, other.mentions))


def _distances(space: Space) -> Array:
    """Tokens from the mention to the nearest use of each other word; infinite if there is none."""
    words = space.other_words.words
    first = space.passage.token_spans[0][space.other_words.mentions]
    # A use is numbered word * stride + position, so that one sorted array holds all words' uses.
    stride = len(space.text_words) + 1
    uses = np.sort(space.text_words * stride + np.arange(stride - 1))
    uses = np.concatenate([[-stride], uses, [len(space.words) * stride]])
    wanted = words * stride + first
    after = np.searchsorted(uses, wanted)
    sides = uses[[after - 1, after]]
    gaps = np.where(sides // stride == words, np.abs(sides - wanted), np.inf)
    return np.maximum(gaps.min(axis=0), 1)
