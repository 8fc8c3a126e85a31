"""What a catalogue's model knows of its language: from a lexicon, and from a base."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wikined.embedding.vectors import Vectors
from wikined.embedding.word_sums import unit
from wikined.kb.stored import HashIndex
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.catalogue.entry_names import WordClass
from wikined.store.arrays import Array
from wikined.store.parts import has_part
from wikined.text.hashing import hash_strings
from wikined.text.stems import stem
from wikined.text.surfaces import EXACT


class Language:
    """Every method takes words in lower case."""

    def __init__(self, model: Path, code: str, classes: HashIndex, proper_nouns: HashIndex) -> None:
        self.is_english, self._classes, self._proper_nouns = code == "en", classes, proper_nouns
        self.has_vectors = has_part(model, "vectors")
        if self.has_vectors:
            self._vocabulary, self._vectors = Vocabulary(model), Vectors(model)

    def stems(self, words: Sequence[str]) -> list[str]:
        """The stem of each word."""
        return [stem(word, self.is_english) for word in words]

    def classes(self, words: Sequence[str]) -> Array:
        """The `WordClass` of each word."""
        return self._classes.get_many(hash_strings(EXACT, words))

    def are_common(self, words: Sequence[str]) -> Array:
        """Which are ordinary words."""
        return np.asarray(self.classes(words) != WordClass.UNKNOWN)

    def are_proper(self, words: Sequence[str]) -> Array:
        """Which are names when they have a capital."""
        return self._proper_nouns.get_many(hash_strings(EXACT, words)) >= 0

    def are_real(self, words: Sequence[str]) -> Array:
        """Which are words or names in their own right, and so no slips."""
        are_real = self.are_common(words) | self.are_proper(words)
        if self.has_vectors:
            are_real |= self._vocabulary.ids(words) >= 0
        return np.asarray(are_real)

    def directions(self, words: Sequence[str]) -> Array:
        """The unit vector of each word, or zeros. Without a base, they have no columns."""
        if not self.has_vectors:
            return np.zeros((len(words), 0), np.float32)
        ids = self._vocabulary.ids(words)
        return np.asarray(unit(self._vectors.words[ids].astype(np.float32)) * (ids >= 0)[:, None])
