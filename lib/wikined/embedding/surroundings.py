"""The words around a mention as one long vector. Fitting and linking both use it.

A stored projection is only right for this very layout, so a changed one needs a new file name.
"""

import numpy as np

from wikined.embedding.word_sums import WordSums, unit
from wikined.store.arrays import Array

_CLOSE, _NEAR, _WIDE = 4, 20, 100  # words on each side
_MOST_NUMBERS = 512  # of each part; the fit's time and memory grow with the square


def surroundings(
    sums: WordSums, spans: tuple[Array, Array], limits: tuple[Array | int, Array | int]
) -> Array:
    """A row for each span of words, from the words within its limits, such as those of its page.

    The row joins six vectors and a constant 1. They are the word before and the word after, the
    close words before and those after, the near words, and the wide ones.
    """
    (starts, ends), (lowest, highest) = spans, limits

    def before(reach: int) -> tuple[Array, Array]:
        return np.maximum(starts - reach, lowest), starts

    def after(reach: int) -> tuple[Array, Array]:
        return ends, np.minimum(ends + reach, highest)

    parts = [
        sums.plain(*before(1)),
        sums.plain(*after(1)),
        unit(sums.weighted(*before(_CLOSE))),
        unit(sums.weighted(*after(_CLOSE))),
        *(unit(sums.weighted(*before(n)) + sums.weighted(*after(n))) for n in (_NEAR, _WIDE)),
    ]
    constant = np.ones((len(starts), 1), np.float32)
    return np.hstack([*(part[:, :_MOST_NUMBERS] for part in parts), constant])
