"""The names that a set's labels give to a wiki's entities, where its dictionary lacks them."""

import numpy as np

from wikined.kb.stored import HashIndex
from wikined.store.arrays import open_array
from wikined.store.parts import Part
from wikined.text.surfaces import LOWER

FOLDER = "labelled_names"


class LabelledNames:
    """They are stored with the set's ranker."""

    def __init__(self, ranker: Part) -> None:
        self._entities = None
        if (ranker.folder / FOLDER).is_dir():
            self._entities = HashIndex.open(ranker.folder / FOLDER)
            self._shares = open_array(ranker.folder / FOLDER / "shares.npy")

    def get(self, name: str) -> tuple[int, float] | None:
        """The name's entity, and how far its labels agree."""
        if self._entities is None or (entity := self._entities.get(key := LOWER.hash(name))) < 0:
            return None
        return entity, float(self._shares[self._entities.keys.searchsorted(np.uint64(key))])
