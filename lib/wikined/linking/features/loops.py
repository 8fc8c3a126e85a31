"""The compiled inner loops of the extended features."""

import numpy as np

from wikined.store.arrays import Array
from wikined.store.compiled import compiled


@compiled(fastmath=True)
def directions(vectors: Array, rows: Array, centre: Array) -> Array:
    """`unit(unit(vectors[rows]) - centre)`, in one pass over memory; zeros for the row -1."""
    result = np.zeros((len(rows), len(centre)), np.float32)
    for i, row in enumerate(rows):
        if row >= len(vectors):
            raise IndexError("a row lies outside the vectors")
        if row >= 0:
            scale = _inverse_length(vectors[row])
            for k in range(len(centre)):
                result[i, k] = scale * vectors[row, k] - centre[k]
            scale = _inverse_length(result[i])
            for k in range(len(centre)):
                result[i, k] *= scale
    return result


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
        one, other = left[left_rows[i]], right[right_rows[i]]
        dot = np.float32(0)
        for k in range(len(one)):
            dot += one[k] * other[k]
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
            for own in text_words[first[mention[row]] : last[mention[row]]]:
                spoken |= own == word
            if not spoken:
                words[count] = word
                count += 1
        offsets[row + 1] = count
    return words[:count], offsets


@compiled()
def strongest(values: Array, weights: Array, slot: Array, mention: Array, count: int) -> Array:
    """For each row r, the mean of the `count` highest `values[slot[r]] * weights[mention[r]]`."""
    means = np.zeros(len(slot), np.float32)
    top = np.zeros(count, np.float32)
    for row in range(len(slot)):
        own_values, own_weights = values[slot[row]], weights[mention[row]]
        top[:] = 0
        for j in range(len(own_values)):
            value = own_values[j] * own_weights[j]
            if value > top[-1]:
                for place in range(count):
                    top[place], value = max(top[place], value), min(top[place], value)
        for value in top:
            means[row] += value / count
    return means


@compiled()
def shared_items(
    items: Array, starts: Array, ends: Array, keys: Array, owners: Array, width: int
) -> Array:
    """`[i, j]` counts the items of range i that are among the `keys` with the owner j."""
    # A hash table of chains, by the keys' last bits.
    mask = 2 ** int(np.log2(len(keys) + 1) + 2) - 1
    heads, following = np.full(mask + 1, -1, np.int32), np.empty(len(keys), np.int32)
    for place, key in enumerate(keys):
        following[place], heads[key & mask] = heads[key & mask], place
    counts = np.zeros((len(starts), width), np.float32)
    for row in range(len(starts)):
        if not 0 <= starts[row] <= ends[row] <= len(items):
            raise IndexError("a range lies outside the items")
        for item in items[starts[row] : ends[row]]:
            place = heads[item & mask]
            while place >= 0:
                counts[row, owners[place]] += keys[place] == item
                place = following[place]
    return counts
