"""Texts cut into words once, so that the finder and the ranker of each back end share the work."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikined.kb.vocabulary import Vocabulary
from wikined.linking.lazy import lazy
from wikined.store.arrays import Array, offsets_of
from wikined.store.lists import Lists
from wikined.text.characters import Texts
from wikined.text.hashing import hash_spans
from wikined.text.surfaces import LOOSE
from wikined.text.tokens import Tokenizer, word_lines
from wikined.text.typography import INNER_CAPITAL, LINE_END, Typography

_TOKENIZER = Tokenizer("und")  # it cuts by script, whatever the language


class Stretch(NamedTuple):
    """A part of one of the texts."""

    number: int
    start: int
    end: int


class _Analysis(NamedTuple):
    starts: Array
    ends: Array
    word_ids: Array
    shapes: Array
    gaps: Array


class Text:
    """Some `strings`, `joined` with a line end after each, and their words.

    `starts` and `ends` count code points of `joined`. Every array has an entry for each word, but
    `gaps` has one more (see `Typography`). `word_ids` has -1 for a word that the vocabulary lacks.
    """

    def __init__(
        self, strings: Sequence[str], vocabulary: Vocabulary | None, words: _Analysis | None = None
    ) -> None:
        lines = [f"{string}\n" for string in strings]
        self.strings, self.vocabulary = strings, vocabulary
        self.joined, self.characters = "".join(lines), Texts.of_many(lines)
        self.starts, self.ends, self.word_ids, self.shapes, self.gaps = words or self._analyse()

    def __len__(self) -> int:
        return len(self.starts)

    def _analyse(self) -> _Analysis:
        starts, ends = _TOKENIZER.spans(self.characters)
        if self.vocabulary is None:
            word_ids = np.full(len(starts), -1, np.int32)
        else:
            word_ids = self.vocabulary.ids_at(self.characters.codes, starts, ends)
        return _Analysis(starts, ends, word_ids, *Typography.of(self.characters, starts, ends))

    def whole(self, number: int) -> Stretch:
        """All of one text."""
        return Stretch(number, 0, len(self.strings[number]))

    def part(self, stretches: Sequence[Stretch]) -> "Text":
        """These stretches as texts of their own, with the words that lie within them."""
        strings = [self.strings[number][start:end] for number, start, end in stretches]
        if strings == self.strings:
            return self
        numbers, starts, ends = np.array(stretches, np.int64).reshape(-1, 3).T
        origins = self.characters.offsets[numbers]
        first = self.starts.searchsorted(origins + starts)
        last = np.maximum(first, self.ends.searchsorted(origins + ends, "right"))
        owners, kept = Lists(self.starts, first, last).places()
        shifts = (offsets_of(ends - starts + 1)[:-1] - origins - starts)[owners]
        gaps = np.append(self.gaps[kept], np.int8(LINE_END))
        gaps[offsets_of(last - first)] = LINE_END
        moved = self.starts[kept] + shifts, self.ends[kept] + shifts
        words = _Analysis(*moved, self.word_ids[kept], self.shapes[kept], gaps)
        return Text(strings, self.vocabulary, words)

    def token_range(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The first and the last word that each span of characters touches."""
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends) - 1

    def words_within(self, numbers: Array, spans: Array) -> tuple[Array, Array]:
        """For spans of the texts with these numbers, the first word and the one after the last."""
        origins = self.characters.offsets[numbers]
        first = self.ends.searchsorted(origins + spans[:, 0], "right")
        return first, np.maximum(first, self.starts.searchsorted(origins + spans[:, 1]))

    @lazy
    def hashes(self) -> Array:
        """The hash of each word in the loose form."""
        return hash_spans(LOOSE, self.characters.codes, self.starts, self.ends)

    @lazy
    def spelt(self) -> list[str]:
        """Each word as a vocabulary spells it."""
        return word_lines(self.characters.codes, self.starts, self.ends).split("\n")[:-1]

    @lazy
    def has_capital(self) -> Array:
        """Which words have a capital letter."""
        return self.shapes >= INNER_CAPITAL

    @lazy
    def first_words(self) -> Array:
        """Each text's first word, and the end of the last text's."""
        return self.starts.searchsorted(self.characters.offsets)

    @lazy
    def text_numbers(self) -> Array:
        """The number of each word's text."""
        return np.arange(len(self.strings)).repeat(self.first_words[1:] - self.first_words[:-1])
