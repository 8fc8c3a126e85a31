"""The spans of a text that may name an entry."""

from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.tallies import Tally
from wikined.linking.catalogue.words import TextWords
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography
from wikined.text.hashing import hash_spans
from wikined.text.stems import bag_hashes
from wikined.text.surfaces import LOOSE

_MAX_NEW_WORDS = 6  # of a span that is no name, but ends as labelled mentions do
_LEAST_ENDING_RATE = 0.15
_NAMES_READ = 20


class Spans(NamedTuple):
    """Ranges of words. `name` is the best name that each spells, or -1."""

    first: Array
    last: Array
    bags: Array
    name: Array
    is_spelt_alike: Array


def propose(words: TextWords) -> Spans:
    """The spans that spell a name, and those that end as labelled mentions do."""
    catalogue, index = words.catalogue, words.catalogue.names
    first, last = words.runs()
    bags = bag_hashes(words.hashes, first, last + 1)
    spellings = hash_spans(LOOSE, words.texts.codes, words.starts[first], words.ends[last])
    wraps = offsets_of(words.wraps)
    # Lines may be the items of a list, so only a name's very spelling runs on over their end.
    in_one_line = wraps[first] == wraps[last]
    is_trim = in_one_line & (words.hashes[first] != 0) & (words.hashes[last] != 0)

    name, is_spelt_alike = np.full(len(first), -1), np.zeros(len(first), np.bool_)
    for postings, keys in ((index.by_bag, bags * is_trim), (index.by_spelling, spellings)):
        rows, names = postings.find(keys, _NAMES_READ)
        kept = catalogue.has_name(names) & (keys[rows] != 0)
        if postings is index.by_spelling:
            # Common words that run together spell nothing: "a void" is not "Avoid".
            common = offsets_of(words.classes != WordClass.UNKNOWN)
            count = (last - first + 1)[rows]
            is_phrase = (common[last + 1] - common[first])[rows] == count
            is_phrase &= (words.gaps[last] == typography.SPACE)[rows] & ~words.has_capital[last][
                rows
            ]
            kept &= ~is_phrase | (index.words_of_names.sizes(names) >= count)
            is_spelt_alike[rows[kept]] = True
        rows, names = rows[kept], names[kept]
        by_source = np.argsort(-index.sources[names], kind="stable")
        name[rows[by_source]] = names[by_source]
        is_signed = (words.gaps[first[rows]] >= typography.TIGHT_DOT) | (
            words.gaps[last[rows] + 1] >= typography.SIGN
        )
        for row, one in zip(rows[is_signed].tolist(), names[is_signed].tolist(), strict=True):
            if words.has_signs_of(first[row], last[row], index.written[one]):
                name[row] = one

    joints = offsets_of(words.gaps[1:-1] > typography.SIGN)
    is_new = is_trim & (last - first < _MAX_NEW_WORDS) & (joints[first] == joints[last])
    is_new &= words.rate(Tally.WORD_LAST)[last] >= _LEAST_ENDING_RATE
    kept = (name >= 0) | is_new
    return Spans(first[kept], last[kept], bags[kept], name[kept], is_spelt_alike[kept])
