"""Word similarity (the paper's section 4.2 and Table 1)."""

import numpy as np

from wikined.datasets.word_pairs import WordPair
from wikined.embedding.vectors import Vectors
from wikined.evaluation.measures import spearman
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array


def score_word_pairs(
    pairs: list[WordPair], vocabulary: Vocabulary, vectors: Vectors
) -> dict[str, float | None]:
    """Spearman's correlation of cosines with people's scores, over the pairs that have vectors."""
    cosines = pair_cosines(pairs, vocabulary, vectors)
    covered = ~np.isnan(cosines)
    return {
        "spearman": spearman(cosines[covered], np.array([pair.score for pair in pairs])[covered]),
        "coverage": float(covered.mean()),
        "pairs": len(pairs),
    }


def pair_cosines(pairs: list[WordPair], vocabulary: Vocabulary, vectors: Vectors) -> Array:
    """Each pair's cosine, or NaN if one of its words has no vector."""
    ids = vocabulary.ids([word for pair in pairs for word in (pair.first, pair.second)])
    ids = ids.reshape(-1, 2)
    covered = ((ids >= 0) & (vectors.word_norms[ids] > 0)).all(axis=1)
    units = vectors.words[ids[covered]] / vectors.word_norms[ids[covered], None]
    cosines = np.full(len(pairs), np.nan)
    cosines[covered] = (units[:, 0] * units[:, 1]).sum(axis=1)
    return cosines
