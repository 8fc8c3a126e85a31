"""Hashes that a mention shares with every name that it may be, at any level but a near miss.

They are loose, and follow from a phrase's words one by one, so that all runs of a text get theirs
at once. `levels.level_of` then judges the few names that they find.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from wikined.store.arrays import Array, offsets_of
from wikined.text.characters import Texts
from wikined.text.conventions import LEGAL_FORMS
from wikined.text.hashing import hash_spans, hash_strings
from wikined.text.stems import FILLERS, bag_hashes, mixed, stem
from wikined.text.surfaces import EXACT

# "v" may open a version or be the numeral, so neither it nor 5 can count.
_OPTIONAL = FILLERS | {"and", "v", "5", *LEGAL_FORMS}


def phrase_keys(
    words: Sequence[Sequence[str]], first: Array, last: Array, is_english: bool
) -> tuple[Array, Array]:
    """For runs of these words, which come as their atoms: the keys of the letters and of the bag.

    A key is 0 where nothing counts.
    """
    flat, offsets = list(chain.from_iterable(words)), offsets_of(list(map(len, words)))
    starts, ends = offsets[first], offsets[last + 1]
    letters = Texts.of_many(["" if atom in ("and", "the") else atom for atom in flat])
    stems = [stem(atom, is_english) for atom in flat]
    counts = [
        atom not in _OPTIONAL and term not in _OPTIONAL
        for atom, term in zip(flat, stems, strict=True)
    ]
    hashes = mixed(hash_strings(EXACT, stems)) * np.array(counts, np.bool_)
    spellings = hash_spans(EXACT, letters.codes, letters.offsets[starts], letters.offsets[ends])
    return spellings, bag_hashes(hashes, starts, ends)


def person_keys(people: Sequence[tuple[str, str]]) -> Array:
    """For pairs of a given name and a family name, the key of the initial with the latter."""
    return hash_strings(EXACT, [f"{given[:1]} {family}" for given, family in people])
