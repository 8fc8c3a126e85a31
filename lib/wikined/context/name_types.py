"""The type that a name and its sentence suggest, for a name that need not be in the wiki."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikined.embedding.vectors import Vectors
from wikined.kb.entity_types import TYPES
from wikined.store.arrays import Array, open_array
from wikined.store.compiled import compiled
from wikined.store.parts import has_part, open_part
from wikined.text.hashing import NO_WORD, extend, steps_of
from wikined.text.surfaces import LOWER

FOLDER = "names"  # in the part `types`
_WORDS_READ, _LETTERS_READ, _MOST_LETTERS = 4, 3, 100
_ROLES = 6  # the signs that are told apart by their place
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
    edges = vectors.words[words.ids[np.concatenate([names[0], names[1] - 1])]]
    dense = _dense(contexts, edges, words.ids, *names)
    return dense, _signs(words, *names, steps_of(LOWER, words.codes))


@compiled(fastmath=True)
def _dense(contexts: Array, edges: Array, ids: Array, firsts: Array, ends: Array) -> Array:
    """The context, the directions of the first and the last word, and a constant 1."""
    width, dim = contexts.shape[1], edges.shape[1]
    dense = np.ones((len(firsts), width + 2 * dim + 1), np.float32)
    for name in range(len(firsts)):
        for k in range(width):
            dense[name, k] = _CONTEXT_SCALE * contexts[name, k]
        for edge, word in enumerate((firsts[name], ends[name] - 1)):
            vector, squares = edges[edge * len(firsts) + name], np.float32(1e-30)
            for k in range(dim):
                squares += vector[k] * vector[k]
            scale = np.float32((ids[word] >= 0) / np.sqrt(squares))
            for k in range(dim):
                dense[name, width + edge * dim + k] = scale * vector[k]
    return dense


@compiled()
def _signs(words: WordArrays, firsts: Array, ends: Array, steps: Array) -> Array:
    signs = np.zeros((len(firsts), _ROLES + _WORDS_READ - 1), np.uint64)
    for name, first in enumerate(firsts):
        last, pattern = ends[name] - 1, 0
        for place in range(min(_WORDS_READ, ends[name] - first)):
            pattern += (words.shapes[first + place] + 1) * _SHAPES**place
            if place:
                signs[name, _ROLES + place - 1] = _spelling(
                    words, first + place, _MOST_LETTERS, steps
                )
        is_alone, unknown = first == last, (words.ids[first] < 0) + 2 * (words.ids[last] < 0)
        for edge, word in enumerate((first, last)):
            for size, letters in enumerate((_MOST_LETTERS, _LETTERS_READ)):
                spelling = _spelling(words, word, letters, steps)
                signs[name, 2 * size + edge] = spelling + np.uint64(is_alone)
        signs[name, 4], signs[name, 5] = pattern, unknown + 4 * is_alone
        for role in range(_ROLES):
            signs[name, role] += np.uint64((1 + role) << 40)
    return signs


@compiled()
def _spelling(words: WordArrays, word: int, letters: int, steps: Array) -> np.uint64:
    """The hash of a word's last letters."""
    value, before, end = np.uint64(0), NO_WORD, words.ends[word]
    for code in words.codes[max(words.starts[word], end - letters) : end]:
        value, before = extend(value, before, steps[code])
    return value


class NameTypes:
    """A logistic regression on `name_features`, with a row of weights for each type.

    If some of the wiki's entities have no type, a last row stands for names like theirs.
    """

    def __init__(self, model: Path) -> None:
        folder = open_part(model, "types").folder / FOLDER
        self._dense, self._signs = (open_array(folder / f"{n}.npy") for n in ("dense", "signs"))

    @staticmethod
    def exist_in(model: Path) -> bool:
        """A wiki with too few clues to types has none, and nor has a model before format 3."""
        return has_part(model, "types") and (open_part(model, "types").folder / FOLDER).is_dir()

    def probabilities(self, dense: Array, signs: Array) -> Array:
        """Of the shape (names, types). NaN for a name of which the wiki tells too little."""
        likely = np.asarray(_probabilities(dense, signs, self._dense, self._signs))
        if likely.shape[1] > len(TYPES):
            likely[likely.argmax(axis=1) == len(TYPES)] = np.nan
        return likely[:, : len(TYPES)]


@compiled(fastmath=True)
def _probabilities(dense: Array, signs: Array, of_dense: Array, of_signs: Array) -> Array:
    likely = np.zeros((len(dense), len(of_dense)), np.float32)
    for name, logits in enumerate(likely):
        for kind in range(len(logits)):
            logit = np.float32(0)
            for k in range(dense.shape[1]):
                logit += dense[name, k] * of_dense[kind, k]
            logits[kind] = logit
        for sign in signs[name]:
            for kind in range(len(logits)):
                logits[kind] += of_signs[sign % np.uint64(len(of_signs)), kind]
        highest = logits.max()
        for kind in range(len(logits)):
            logits[kind] = np.exp(logits[kind] - highest)
        total = logits.sum()
        for kind in range(len(logits)):
            logits[kind] /= total
    return likely
