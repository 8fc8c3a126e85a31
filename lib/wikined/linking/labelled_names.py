"""The names that a set's labels give to a wiki's entities, where its dictionary lacks them."""

import numpy as np

from wikined.kb.stored import rows_of
from wikined.linking.mentions.listed import add_listed
from wikined.linking.mentions.whole_text import Found
from wikined.store.arrays import open_array
from wikined.store.parts import Part
from wikined.text.matching import PhraseSet
from wikined.text.surfaces import LOWER

FOLDER = "labelled_names"
MEANING = np.dtype([("entity", "i4"), ("share", "f4"), ("in_lower_case", "?")])


class LabelledNames:
    """They are stored with the set's ranker: a set of phrases, and a `MEANING` for each."""

    def __init__(self, ranker: Part) -> None:
        self._phrases = None
        if (folder := ranker.folder / FOLDER).is_dir():
            self._phrases, self._meanings = (
                PhraseSet.open(folder),
                open_array(folder / "meanings.npy"),
            )

    def __bool__(self) -> bool:
        return self._phrases is not None

    def get(self, name: str) -> tuple[int, float] | None:
        """The name's entity, and how far its labels agree."""
        if self._phrases is None:
            return None
        [row] = rows_of(self._phrases.keys, np.array([LOWER.hash(name)], np.uint64))
        if row < 0 or (name.islower() and not self._meanings[row]["in_lower_case"]):
            return None
        return int(self._meanings[row]["entity"]), float(self._meanings[row]["share"])

    def add_to(self, text: str, found: Found) -> Found:
        """The mentions, with each use of these names."""
        return add_listed(text, found, self._phrases, self.get) if self._phrases else found
