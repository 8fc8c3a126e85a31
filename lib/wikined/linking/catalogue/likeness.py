"""How alike two terms are by their letters. Each is an array of code points."""

import numpy as np

from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_LONGEST_ABBREVIATION = 5


@compiled()
def likeness(said: Array, given: Array) -> float:
    """From 0 to 1, by the letters that both have in order, or by their common beginning."""
    prefix = _prefix(said, given)
    # Hyyrö's longest common subsequence, with a bit for each of the first 63 letters.
    unmatched = np.int64(-1)
    for letter in given:
        places = np.int64(0)
        for place in range(min(len(said), 63)):
            places |= np.int64(said[place] == letter) << place
        matched = unmatched & places
        unmatched = (unmatched + matched) | (unmatched - matched)
    common = 0
    for place in range(min(len(said), 63)):
        if not unmatched >> place & 1:
            common += 1
    by_letters = 5 * common / (len(said) + len(given)) - 1.5
    return max(by_letters, 1.5 * prefix / max(len(said), len(given)) - 0.5, 0.0)


@compiled()
def abbreviates(short: Array, full: Array, is_real: bool) -> bool:
    """As "win" does "windows", and "blk" "black". A real word must be the other's beginning."""
    if len(short) >= len(full) or short[0] != full[0]:
        return False
    if len(short) > _LONGEST_ABBREVIATION:
        return False
    if _prefix(short, full) == len(short):
        return len(short) + 1 < len(full) or not is_real
    found = 0
    for letter in full:
        found += found < len(short) and letter == short[found]
    return found == len(short) and not is_real


@compiled(inline="always")
def _prefix(said: Array, given: Array) -> int:
    count = 0
    while count < min(len(said), len(given)) and said[count] == given[count]:
        count += 1
    return count
