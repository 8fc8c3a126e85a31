"""Words as a catalogue compares them: without case, accents and plural, and in any order.

Stored models count their labels and describing words by these stems, and cannot count them again.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wikined.store.arrays import Array, offsets_of
from wikined.text.characters import to_codes
from wikined.text.hashing import hash_strings
from wikined.text.surfaces import EXACT, LOOSE

# What "cancer of the breast" and "Parkinson's disease" hold besides the words that count.
FILLERS = frozenset(("of", "the", "s"))

_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
ROMAN = {word: str(n) for n, word in enumerate(_NUMERALS.split(), 1) if word != "x"}
# "movies" may be the plural of "movy" as well, so "movie" gets that stem too.
_ENDINGS = {"ies": "y", "ie": "y", "ches": "ch", "che": "ch", "sses": "ss", "shes": "sh"}
_ENDINGS |= {"xes": "x", "men": "man", "s": ""}
_SINGULAR_ENDINGS = ("ss", "us", "is")
_SHORTEST_PLURAL = 4
_ODD = np.uint64(0xBF58476D1CE4E5B9)


@lru_cache(100_000)
def stem(word: str, is_english: bool) -> str:
    """A word in the loose form. English loses its plural; other endings count as near spellings."""
    word = LOOSE.spell(word)
    if is_english and len(word) >= _SHORTEST_PLURAL and not word.endswith(_SINGULAR_ENDINGS):
        for plural, singular in _ENDINGS.items():
            if word.endswith(plural):
                return word.removesuffix(plural) + singular
    return ROMAN.get(word, word)


def mixed(hashes: Array) -> Array:
    """Hashes whose sums no longer collide, as those of a polynomial hash would."""
    hashes = (hashes ^ hashes >> np.uint64(31)) * _ODD
    return np.asarray(hashes ^ hashes >> np.uint64(29))


def stem_hashes(stems: Sequence[str]) -> Array:
    """A hash for each stem, which is 0 for a filler. Their sum is the hash of a *bag* of words."""
    counts = np.fromiter((one not in FILLERS for one in stems), np.bool_, len(stems))
    return mixed(hash_strings(EXACT, stems)) * counts


def bag_hashes(hashes: Array, starts: Array, ends: Array) -> Array:
    """The hash of each range of these words, whatever their order."""
    sums = np.append(np.uint64(0), np.cumsum(hashes, dtype=np.uint64))
    return np.asarray(sums[ends] - sums[starts])


def grams(words: Sequence[str]) -> tuple[Array, Array]:
    """Each trigram of these words, and each word as a whole: the word's place, and a 32-bit hash.

    The hash is odd for a whole word, and even for a trigram.
    """
    codes = to_codes(f" {' '.join(words)} ")
    places = np.flatnonzero(codes[1:-1] != ord(" "))
    first, second, third = (codes[places + step].astype(np.uint64) for step in range(3))
    trigrams = mixed(first << np.uint64(42) | second << np.uint64(21) | third) >> np.uint64(33)
    wholes = mixed(hash_strings(EXACT, words)) >> np.uint64(32) | np.uint64(1)
    owners = offsets_of([len(word) + 1 for word in words]).searchsorted(places, "right") - 1
    owners = np.append(owners, np.arange(len(words)))
    order = np.argsort(owners, kind="stable")
    return owners[order], np.append(trigrams << np.uint64(1), wholes)[order]
