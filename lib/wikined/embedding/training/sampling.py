"""Random numbers, negative samples and the subsampling of frequent words."""

import numpy as np

from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_RANGE = 2**32
_THRESHOLD, _RUN, _ALIAS = 0, 1, 3  # columns of a noise table; a run is (first row, length)


@compiled(_nrt=False)
def random_bits(state: Array) -> int:
    """63 random bits from SplitMix64, whose state is one uint64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@compiled(_nrt=False)
def random_below(state: Array, limit: int) -> int:
    """A whole number from 0 up to `limit`, which must be below 2**32."""
    return (random_bits(state) >> 32) * limit >> 31


def noise_table(weights: Array, first_row: int) -> Array:
    """An alias table (Walker's method) that draws `first_row + i` in proportion to `weights[i]`.

    It chooses among runs of equal weight, then evenly within the run. Words are sorted by count,
    so millions of them make some thousand runs, and the table stays in the cache.
    """
    starts = np.flatnonzero(np.diff(weights, prepend=-1))
    lengths = np.diff(starts, append=len(weights))
    masses = weights[starts] * lengths
    shares = (masses * len(masses) / masses.sum()).tolist()
    aliases = list(range(len(shares)))
    light = [run for run, share in enumerate(shares) if share < 1]
    heavy = [run for run, share in enumerate(shares) if share >= 1]
    while light and heavy:
        donor = aliases[light[-1]] = heavy[-1]
        shares[donor] -= 1 - shares[light.pop()]
        if shares[donor] < 1:
            light.append(heavy.pop())
    runs = np.column_stack([first_row + starts, lengths])
    thresholds = np.clip(np.array(shares) * _RANGE, 0, _RANGE - 1)
    return np.column_stack([thresholds, runs, runs[aliases]]).astype(np.uint32)


@compiled(_nrt=False)
def draw_negatives(table: Array, state: Array, outputs: Array, positives: int) -> None:
    """Fill the columns of `outputs` from `positives` on with rows drawn from a noise table."""
    for tile in range(len(outputs)):
        for column in range(positives, outputs.shape[1]):
            bits = random_bits(state)
            slot, fraction = divmod((bits & _RANGE - 1) * len(table), _RANGE)
            run = _RUN + (_ALIAS - _RUN) * (fraction >= table[slot, _THRESHOLD])
            within = (bits >> 32) * np.int64(table[slot, run + 1]) >> 31
            outputs[tile, column] = table[slot, run] + within


def keep_chances(counts: Array, subsample: float) -> Array:
    """The chance that an occurrence of each word is trained on, as word2vec computes it."""
    if subsample == 0:
        return np.ones(len(counts), np.float32)
    ratio = subsample * counts.sum() / np.maximum(counts, 1)
    return np.asarray(np.minimum(np.sqrt(ratio) + ratio, 1), np.float32)


@compiled()
def fill_uniformly(rows: Array, dim: int, bound: float, state: Array) -> None:
    """Set the first `dim` numbers of each row evenly between `-bound` and `bound`."""
    for row in range(len(rows)):
        for column in range(dim):
            rows[row, column] = (random_bits(state) / 2.0**62 - 1) * bound
