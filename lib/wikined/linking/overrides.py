"""Names that mean an entity whatever the finder and the ranker make of them.

They come from a user's corrections, or from labels whose entity the dictionary never offers.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from wikined.kb.stored import rows_of
from wikined.linking.backend import Backend
from wikined.linking.choices import Choice, Ranked, put_first
from wikined.linking.cleaning import without_addresses
from wikined.linking.spans import Found, merged
from wikined.linking.text import Text
from wikined.store.arrays import Array, open_array
from wikined.store.parts import Part
from wikined.text.characters import Texts
from wikined.text.hashing import hash_texts, prefix_hashes
from wikined.text.matching import PhraseSet
from wikined.text.surfaces import LOWER

# A ranker's part may have this folder: a set of phrases, and a `MEANING` for each.
LABELLED_NAMES = "labelled_names"
MEANING = np.dtype([("entity", "i4"), ("share", "f4"), ("in_lower_case", "?")])


class ForcedNames:
    """`meaning` gives the entity of one of the `phrases` as it is written, if it has one so."""

    def __init__(self, phrases: PhraseSet, meaning: Callable[[str], Choice | None]) -> None:
        self._phrases, self._meaning = phrases, meaning

    def added_to(self, text: Text, found: Sequence[Found]) -> list[Found]:
        """The mentions of each text, with each of these names that lies in no longer mention."""
        matches = self._phrases.find(text.characters, text.starts, text.ends)
        numbers = text.characters.offsets.searchsorted(matches.starts, "right") - 1
        places = np.array([matches.starts, matches.ends]) - text.characters.offsets[numbers]
        strings = list(map(without_addresses, text.strings))
        added: list[Found] = [{} for _ in strings]
        for number, start, end in zip(numbers.tolist(), *places.tolist(), strict=True):
            if self._meaning(strings[number][start:end]):
                added[number][start, end] = True
        return list(map(merged, found, added))

    def put_first(self, name: str, choices: Ranked) -> Ranked:
        """The candidates, after the entity that this name is forced to."""
        forced = self._meaning(name)
        return put_first([forced], choices) if forced else choices


def phrases_of(names: Sequence[str]) -> PhraseSet:
    """The set of these names, in any case."""
    texts = Texts.of_many(names)
    return PhraseSet.build(np.unique(hash_texts(LOWER, texts)), [prefix_hashes(texts)])


def labelled_names(ranker: Part, backend: Backend) -> ForcedNames | None:
    """The names that are stored with a ranker. Each is as sure as its labels agree."""
    if not (folder := ranker.folder / LABELLED_NAMES).is_dir():
        return None
    phrases, meanings = PhraseSet.open(folder), open_array(folder / "meanings.npy")
    return ForcedNames(phrases, partial(_labelled_meaning, backend, phrases.keys, meanings))


def _labelled_meaning(backend: Backend, keys: Array, meanings: Array, name: str) -> Choice | None:
    [row] = rows_of(keys, np.array([LOWER.hash(name)], np.uint64))
    if row < 0 or (name.islower() and not meanings[row]["in_lower_case"]):
        return None
    return Choice(backend, int(meanings[row]["entity"]), float(meanings[row]["share"]))
