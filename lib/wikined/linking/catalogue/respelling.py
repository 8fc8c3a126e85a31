"""Reading a word that no name has as one that some name has: by a convention, or as a slip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue.index import NameIndex
from wikined.linking.catalogue.language import Language
from wikined.store.arrays import Array
from wikined.store.remembered import CACHED_ENTITIES, Remembered
from wikined.text.conventions import folded, transcribed, without_british_spelling
from wikined.text.hashing import hash_strings
from wikined.text.stems import stem
from wikined.text.surfaces import EXACT, one_edit_from

SHORTEST_ROOT = 4
_LONGEST_ENDING = 2
_TYPO_LENGTHS = range(6, 30)
_VOWELS = frozenset("aeiou")
_TELLING_ENDING = 3  # letters, in which a vowel tells "nitrite" from "nitrate"


class Respelt(NamedTuple):
    """The stem that a word is read as. Unless it `is_slip`, it is only spelt by another custom."""

    stem: str
    is_slip: bool


class Respeller:
    """`bearers` counts the entries that have each term. Names may `inflect`."""

    def __init__(self, index: NameIndex, language: Language, bearers: Array, inflect: bool) -> None:
        self._index, self._language = index, language
        self._bearers, self._inflect = np.append(bearers, 0), inflect
        self.of_words = Remembered(self._respell, CACHED_ENTITIES)

    def bearers(self, stems: Sequence[str]) -> Array:
        """How many entries have each of these terms."""
        return np.asarray(self._bearers[self._index.by_term.get_many(hash_strings(EXACT, stems))])

    def _respell(self, words: list[str]) -> list[Respelt | None]:
        """For lower-case words with their accents."""
        language = self._language
        stems = [stem(folded(word), language.is_english) for word in words]
        rows = zip(words, stems, language.are_common(words), language.are_real(words), strict=True)
        return [
            None if bearers or not row[1].isalpha() else self._nearest(*row)
            for bearers, row in zip(self.bearers(stems).tolist(), rows, strict=True)
        ]

    def _nearest(self, word: str, term: str, is_common: bool, is_real: bool) -> Respelt | None:
        index = self._index
        variants = [term, without_british_spelling(term)] if len(term) > SHORTEST_ROOT else [term]
        tries = [(index.by_variant, variants, False)]
        if not word.isascii():
            spelt_out = stem(transcribed(word), self._language.is_english)
            tries.append((index.by_term, [spelt_out], False))
        if self._inflect and not is_common:
            cuts = range(len(term), max(len(term) - _LONGEST_ENDING, SHORTEST_ROOT) - 1, -1)
            roots = [term[:cut] for cut in cuts]
            tries += [(index.by_term, roots, True), (index.by_root, roots[:2], True)]
        if not is_real and len(word) in _TYPO_LENGTHS:
            tries.append((index.by_term, one_edit_from(term), True))
        for table, spellings, is_slip in tries:
            ids = table.get_many(hash_strings(EXACT, spellings))
            for near in map(index.term, ids[self._bearers[ids] > 0].tolist()):
                if not (is_slip and self._is_another_word(term, near)):
                    return Respelt(near, is_slip)
        return None

    def _is_another_word(self, said: str, given: str) -> bool:
        """Whether they differ as words do, not as slips: in the first letter, or a late vowel."""
        if said[0] != given[0]:
            return sorted(said) != sorted(given)
        if len(said) != len(given) or not self._language.is_english:
            return False
        places = [place for place in range(len(said)) if said[place] != given[place]]
        is_late = len(places) == 1 and places[0] >= len(said) - _TELLING_ENDING
        return is_late and {said[places[0]], given[places[0]]} <= _VOWELS
