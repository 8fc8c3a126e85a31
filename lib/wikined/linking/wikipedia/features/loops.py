"""The compiled inner loops of the extended features."""

import numpy as np

from wikined.embedding.dots import empty_rows
from wikined.store.arrays import Array
from wikined.store.compiled import compiled


def directions(vectors: Array, is_known: Array, centre: Array) -> Array:
    """`unit(unit(vectors) - centre)` as padded rows; zeros for a row that is not known."""
    result = empty_rows(*vectors.shape)
    _directions(vectors, is_known, centre, result)
    return result


@compiled(fastmath=True, _nrt=False)
def _directions(vectors: Array, is_known: Array, centre: Array, result: Array) -> None:
    for row in range(len(vectors)):
        direction, scale = result[row], _inverse_length(vectors[row])
        for k in range(len(centre)):
            direction[k] = scale * vectors[row, k] - centre[k]
        scale = _inverse_length(direction) * is_known[row]
        for k in range(len(direction)):
            direction[k] *= scale


@compiled(fastmath=True, _nrt=False)
def lean_on(vectors: Array, trust: Array, others: Array) -> None:
    """`vectors[:] = unit(trust * vectors + (1 - trust) * unit(others))`, row by row."""
    for row in range(len(vectors)):
        vector, other = vectors[row], others[row]
        share, rest = trust[row], (np.float32(1) - trust[row]) * _inverse_length(other)
        for k in range(len(vector)):
            vector[k] = share * vector[k] + rest * other[k]
        scale = _inverse_length(vector)
        for k in range(len(vector)):
            vector[k] *= scale


@compiled(fastmath=True)
def _inverse_length(vector: Array) -> np.float32:
    squares = np.float32(0)
    for k in range(len(vector)):
        squares += vector[k] * vector[k]
    return np.float32(1) / max(np.float32(np.sqrt(squares)), np.float32(1e-20))


@compiled(fastmath=True)
def paired_dots(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    """`left[left_rows[i]] · right[right_rows[i]]` for each i, without copying the rows."""
    dots = np.zeros(len(left_rows), np.float32)
    for i in range(len(left_rows)):
        vector, other = left[left_rows[i]], right[right_rows[i]]
        dot = np.float32(0)
        for k in range(len(vector)):
            dot += vector[k] * other[k]
        dots[i] = dot
    return dots


@compiled()
def other_title_words(
    title_words: Array,
    title_offsets: Array,
    slot: Array,
    mention: Array,
    text_words: Array,
    first: Array,
    last: Array,
) -> tuple[Array, Array]:
    """For each row, the words of the title that the mention lacks, and where each row's start."""
    size = 0
    for title in slot:
        size += title_offsets[title + 1] - title_offsets[title]
    words, offsets = np.zeros(size, np.int64), np.zeros(len(slot) + 1, np.int64)
    count = 0
    for row in range(len(slot)):
        for word in title_words[title_offsets[slot[row]] : title_offsets[slot[row] + 1]]:
            spoken = False
            for written in text_words[first[mention[row]] : last[mention[row]]]:
                spoken |= written == word
            if not spoken:
                words[count] = word
                count += 1
        offsets[row + 1] = count
    return words[:count], offsets
