"""Adding to each entity's vector what its title and its own page say.

The paper's objectives teach an entity only through the links to it. Most entities have one or two
of those, and many articles have none.
"""

import numpy as np

from wikined.embedding.training.params import EmbedParams
from wikined.embedding.word_sums import WordSums, unit, word_weights
from wikined.kb.corpus import Corpus, EntityText
from wikined.store.arrays import Array

_TITLE_WEIGHT = 0.5  # beside the trained vector, which counts 1
# The page counts 1 too for an entity without anchors, and half that for one with this many.
_HALF_PAGE_ANCHORS = 20
# A page is its first sentence or two, and with the same weight its first sections. In words.
_LEAD, _OPENING = 30, 1000
_BLOCK_ROWS = 4096


def add_own_words(
    vectors: Array, word_counts: Array, corpus: Corpus, text: EntityText, params: EmbedParams
) -> None:
    """Change the entities' rows of V in place. With both switches off, they stay as trained."""
    if not (params.titles or params.own_pages):
        return
    words, entities = np.split(vectors, [len(word_counts)])
    weights = word_weights(word_counts, len(corpus.tokens))
    titles = WordSums(words, weights, text.title_words)
    pages = WordSums(words, weights, corpus.tokens)
    anchors = np.bincount(corpus.anchor_entities, minlength=len(entities))
    page_weights = _HALF_PAGE_ANCHORS / (_HALF_PAGE_ANCHORS + anchors)
    for first in range(0, len(entities), _BLOCK_ROWS):
        block = slice(first, first + _BLOCK_ROWS)
        mixed = unit(entities[block])
        if params.titles:
            starts, ends = text.title_offsets[:-1][block], text.title_offsets[1:][block]
            mixed += _TITLE_WEIGHT * unit(titles.weighted(starts, ends))
        if params.own_pages:
            rows = np.flatnonzero(text.pages[block] >= 0)
            own = text.pages[block][rows]
            starts, ends = corpus.page_offsets[own], corpus.page_offsets[own + 1]
            lead = unit(pages.weighted(starts, np.minimum(starts + _LEAD, ends)))
            opening = unit(pages.weighted(starts, np.minimum(starts + _OPENING, ends)))
            mixed[rows] += page_weights[block][rows, np.newaxis] * unit(lead + opening)
        entities[block] = unit(mixed)
