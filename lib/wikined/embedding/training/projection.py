"""Learning how the words around a name tell its senses apart.

A cosine with the context says whether an entity fits the topic, but "German" has the same topic
as a language and as a country. So a ridge regression learns from pairs of anchors with the same
words and different entities: from the difference between their surroundings, it predicts the
difference between their entities' vectors.
"""

import numpy as np

from wikined.embedding.surroundings import surroundings
from wikined.embedding.word_sums import WordSums, unit, word_weights
from wikined.kb.corpus import Corpus
from wikined.store.arrays import Array

_MOST_ANCHORS, _MOST_PAIRS = 5_000_000, 150_000
_RIDGE = 30.0
_BLOCK_PAIRS = 4096


def fit_projection(vectors: Array, word_counts: Array, corpus: Corpus, seed: int) -> Array | None:
    """The matrix that turns `surroundings` into the direction of the senses that they favour.

    It is None for a corpus in which no name has two senses.
    """
    pairs = _rival_anchors(corpus, np.random.default_rng(seed))
    if not len(pairs):
        return None
    words, entities = np.split(vectors, [len(word_counts)])
    sums = WordSums(words, word_weights(word_counts, len(corpus.tokens)), corpus.tokens)

    def around(anchors: Array) -> Array:
        starts, ends = corpus.anchor_starts[anchors], corpus.anchor_ends[anchors]
        next_pages = np.searchsorted(corpus.page_offsets, starts, "right")
        limits = corpus.page_offsets[next_pages - 1], corpus.page_offsets[next_pages]
        return surroundings(sums, (starts, ends), limits)

    width = around(pairs[0]).shape[1]
    gram, products = _RIDGE * np.eye(width), np.zeros((width, vectors.shape[1]))
    total = np.zeros(width)
    for first in range(0, len(pairs), _BLOCK_PAIRS):
        ones, others = pairs[first : first + _BLOCK_PAIRS].T
        contexts = around(ones)
        total += contexts.sum(axis=0)
        contexts -= around(others)
        senses = unit(entities[corpus.anchor_entities[ones]])
        senses -= unit(entities[corpus.anchor_entities[others]])
        gram += contexts.T @ contexts
        products += contexts.T @ senses
    projection = np.linalg.solve(gram, products)
    # The constant cancels in every pair. Its row is set so that average surroundings favour none.
    projection[-1] = -(total / len(pairs)) @ projection
    return projection.astype(np.float32)


def _rival_anchors(corpus: Corpus, random: np.random.Generator) -> Array:
    """Random pairs of anchors whose words begin and end alike, and whose entities differ."""
    count = len(corpus.anchor_starts)
    anchors = random.choice(count, min(count, _MOST_ANCHORS), replace=False)
    anchors = anchors[corpus.anchor_starts[anchors] < corpus.anchor_ends[anchors]]
    starts, ends = corpus.anchor_starts[anchors], corpus.anchor_ends[anchors]
    names = np.stack([corpus.tokens[starts], corpus.tokens[ends - 1], ends - starts])
    order = np.lexsort(names)  # it is stable, so each name's anchors stay shuffled
    anchors, names = anchors[order], names[:, order]
    same_name = (np.diff(names) == 0).all(axis=0)
    rivals = np.flatnonzero(same_name & (np.diff(corpus.anchor_entities[anchors]) != 0))
    rivals = random.permutation(rivals)[:_MOST_PAIRS]
    return np.column_stack([anchors[rivals], anchors[rivals + 1]])
