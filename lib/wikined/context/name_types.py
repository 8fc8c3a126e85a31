"""The type that a name and its sentence suggest, for a name that need not be in the wiki."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikined.embedding.vectors import Vectors
from wikined.embedding.word_sums import unit
from wikined.store.arrays import Array, open_array
from wikined.store.parts import has_part, open_part
from wikined.text.hashing import hash_spans
from wikined.text.surfaces import LOWER

FOLDER = "names"  # in the part `types`
_WORDS_READ, _LETTERS_READ = 4, 3
_SHAPES = 8  # counting 0, which is no word
_CONTEXT_SCALE = 0.3


class WordArrays(NamedTuple):
    """The code points of some texts, and arrays with an entry for each of their words."""

    codes: Array
    starts: Array
    ends: Array
    ids: Array
    shapes: Array


def name_features(
    vectors: Vectors, words: WordArrays, names: tuple[Array, Array], contexts: Array
) -> tuple[Array, Array]:
    """For ranges of words: dense features, and hashes of the same number of signs for each.

    The signs are the name's words, its first and last, their endings, and its pattern of capitals.
    """
    first, last = names[0], names[1] - 1
    places = first[:, np.newaxis] + np.arange(_WORDS_READ)
    inner = np.minimum(places, last[:, np.newaxis])
    shapes = np.where(places == inner, words.shapes[inner] + 1, 0)

    def spelling(word: Array, letters: int = 100) -> Array:
        starts, ends = words.starts[word], words.ends[word]
        return hash_spans(LOWER, words.codes, np.maximum(starts, ends - letters), ends)

    def direction(word: Array) -> Array:
        ids = words.ids[word]
        return np.where(ids[:, np.newaxis] >= 0, unit(vectors.words[ids]), 0)

    is_alone = (first == last).astype(np.uint64)
    roles = [
        spelling(first) + is_alone,
        spelling(last) + is_alone,
        spelling(first, _LETTERS_READ) + is_alone,
        spelling(last, _LETTERS_READ) + is_alone,
        (shapes @ _SHAPES ** np.arange(_WORDS_READ)).astype(np.uint64),
        ((words.ids[first] < 0) + 2 * (words.ids[last] < 0)).astype(np.uint64) + 4 * is_alone,
    ]
    salted = [hashes + np.uint64((1 + role) << 40) for role, hashes in enumerate(roles)]
    inside = [np.where(shapes[:, k] > 0, spelling(inner[:, k]), 0) for k in range(1, _WORDS_READ)]
    dense = [_CONTEXT_SCALE * contexts, direction(first), direction(last), np.ones((len(last), 1))]
    return np.hstack(dense, dtype=np.float32), np.stack(salted + inside, axis=1)


class NameTypes:
    """A logistic regression on `name_features`, with a row of weights for each type."""

    def __init__(self, model: Path) -> None:
        folder = open_part(model, "types").folder / FOLDER
        self._dense, self._signs = (open_array(folder / f"{n}.npy") for n in ("dense", "signs"))

    @staticmethod
    def exist_in(model: Path) -> bool:
        """A wiki with too few clues to types has none, and nor has a model before format 3."""
        return has_part(model, "types") and (open_part(model, "types").folder / FOLDER).is_dir()

    def probabilities(self, dense: Array, signs: Array) -> Array:
        """Of the shape (names, types)."""
        logits = np.vecdot(dense[:, np.newaxis], self._dense)
        logits += self._signs[signs % np.uint64(len(self._signs))].sum(axis=1)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
