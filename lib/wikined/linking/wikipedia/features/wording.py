"""How well the words of the text fit a candidate's vector and its title.

A title's *other words* are those that the mention lacks, such as "band" or "national rugby team".
"""

import numpy as np

from wikined.embedding.word_sums import weighted_sums
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.blocks import (
    Blocks,
    Columns,
    fill_dots,
    strongest,
    weights_of,
)
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.loops import paired_dots
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists

_KEYWORDS = 100


def _fit(batch: WikiBatch, by_mention: Array) -> Array:
    """Each row's candidate against a vector of its mention."""
    entities = batch.once(Space).entities
    return paired_dots(entities, batch.slot, by_mention, batch.groups.mention)


@feature("context", gap=True, vectors=True)
def document_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the document's words; rare words count more."""
    return _fit(batch, batch.once(Space).document)


@feature("context", gap=True, vectors=True)
def near_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the 20 words on each side of the mention."""
    return _fit(batch, batch.once(Space).near)


@feature("context", gap=True, vectors=True)
def close_fit(batch: WikiBatch) -> Array:
    """The cosine between the candidate and the three words on each side of the mention."""
    return _fit(batch, batch.once(Space).close)


@feature("context", gap=True, vectors=True)
def surface_fit(batch: WikiBatch) -> Array:
    """How near the candidate's vector is to the mention's own words."""
    space, (first, last) = batch.once(Space), batch.token_spans
    of_mention = weighted_sums(space.directions, space.weights, space.text_words, first, last)
    return _fit(batch, of_mention)


@feature("context", gap=True, vectors=True)
def keyword_fit(batch: WikiBatch) -> Array:
    """How near the candidate is to the five keywords of the document that fit it best."""
    space = batch.once(Space)
    terms, scores = space.terms
    ranked = terms.items[np.lexsort((-scores, terms.places()[0]))]
    keywords = terms._replace(items=ranked).first(_KEYWORDS)
    blocks = Blocks.of(batch, keywords.sizes)
    cosines, weights = blocks.zero_values(), blocks.zero_weights()
    columns = Columns(keywords, np.zeros(len(batch.sections), np.int64))
    fill_dots(blocks, columns, space.entities, space.directions, cosines)
    own_words = Lists(space.text_words, *batch.token_spans)
    _weigh_keywords(blocks, keywords, own_words, space.weights, weights)
    return strongest(blocks, keywords, cosines, weights, 5)


@compiled(_nrt=False)
def _weigh_keywords(
    blocks: Blocks, keywords: Lists, own_words: Lists, by_word: Array, weights: Array
) -> None:
    """For each mention, a keyword has its word's weight, or none if it is the mention's own."""
    for section in range(len(blocks.widths)):
        words = keywords.items[keywords.starts[section] : keywords.ends[section]]
        for mention in range(blocks.first_mentions[section], blocks.first_mentions[section + 1]):
            row = weights_of(blocks, weights, section, mention)
            for column in range(len(words)):
                row[column] = by_word[words[column]]
            for word in own_words.items[own_words.starts[mention] : own_words.ends[mention]]:
                for column in range(len(words)):
                    row[column] *= words[column] != word


@feature("title words")
def other_words(batch: WikiBatch) -> Array:
    """How many words of the title the mention lacks."""
    return np.diff(batch.once(Space).other_words.offsets)


@feature("title words", gap=True)
def other_words_in_text(batch: WikiBatch) -> Array:
    """The share of the title's other words that the document has."""
    other = batch.once(Space).other_words
    return other.mean(np.isfinite(other.distances))


@feature("title words")
def other_words_missing(batch: WikiBatch) -> Array:
    """How many of the title's other words the document lacks; rare words count more."""
    other = batch.once(Space).other_words
    return other.total(np.isinf(other.distances))


@feature("title words")
def other_words_nearness(batch: WikiBatch) -> Array:
    """How near to the mention the title's other words stand."""
    other = batch.once(Space).other_words
    return other.mean(1 / np.sqrt(other.distances))


@feature("title words", gap=True, vectors=True)
def other_words_document_fit(batch: WikiBatch) -> Array:
    """The cosine between the title's other words and the document."""
    space = batch.once(Space)
    return _other_words_fit(space, space.document)


@feature("title words", gap=True, vectors=True)
def other_words_near_fit(batch: WikiBatch) -> Array:
    """The cosine between the title's other words and the 20 words on each side of the mention."""
    space = batch.once(Space)
    return _other_words_fit(space, space.near)


@feature("title words", vectors=True)
def other_words_close_fit(batch: WikiBatch) -> Array:
    """The cosine between the title's other words and the three words on each side."""
    space = batch.once(Space)
    return _other_words_fit(space, space.close)


def _other_words_fit(space: Space, by_mention: Array) -> Array:
    other = space.other_words
    return other.mean(paired_dots(space.directions, other.words, by_mention, other.mentions))
