"""Words: runs of letters and digits, cut by ICU's dictionaries in scripts without spaces."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled
from wikined.text.characters import (
    APOSTROPHE,
    CYRILLIC,
    KINDS,
    LETTER,
    MARK,
    UNSPACED,
    Texts,
    composed,
    from_codes,
)

_NEWLINE = ord("\n")


class Tokens(NamedTuple):
    """A text's words in lower case, and their spans in code points."""

    starts: Array
    ends: Array
    words: list[str]


class Tokenizer:
    """Cuts text by script, so a Japanese name in an English text is cut as Japanese."""

    name = "unicode-runs+icu/1"

    def __init__(self, language: str) -> None:
        self.language = language

    def tokenize(self, text: str) -> Tokens:
        """The words of one text."""
        texts = Texts.of(text)
        starts, ends = self.spans(texts)
        return Tokens(starts, ends, word_lines(texts.codes, starts, ends).split("\n")[:-1])

    def spans(self, texts: Texts) -> tuple[Array, Array]:
        """Where in `texts.codes` each word starts and ends. None runs from one text to the next."""
        kinds = KINDS.covering(texts.codes)
        starts, ends, unspaced = _runs(texts.codes, texts.offsets, kinds)
        if not unspaced.any():
            return starts, ends
        cuts = self._cuts(texts.codes, starts[unspaced], ends[unspaced])
        return _merged(starts, cuts), _merged(ends, cuts)

    def _cuts(self, codes: Array, starts: Array, ends: Array) -> Array:
        """The word boundaries inside these runs."""
        from icu4py.breakers import WordBreaker  # most texts never need its dictionaries

        lines = _lines(codes, starts, ends)
        segments = WordBreaker(from_codes(lines), "und").segments()
        units = np.fromiter(chain.from_iterable(segments), np.int64)[::2]
        cuts = np.searchsorted(offsets_of(1 + (lines > 0xFFFF)), units)  # ICU counts UTF-16 units
        cuts = cuts[(lines[cuts] != _NEWLINE) & (lines[cuts - 1] != _NEWLINE)]
        line_starts = offsets_of(ends - starts + 1)
        run = np.searchsorted(line_starts, cuts, "right") - 1
        return np.asarray(starts[run] + cuts - line_starts[run])


def word_lines(codes: Array, starts: Array, ends: Array) -> str:
    """These spans as the vocabulary spells them, each followed by a line end."""
    lines = from_codes(_lines(codes, starts, ends))
    for written, plain in (("İ", "i"), ("’", "'"), ("\u00ad", "")):
        lines = lines.replace(written, plain)
    return composed(lines.lower())


def _merged(first: Array, second: Array) -> Array:
    return np.sort(np.concatenate([first, second]), kind="stable")


@compiled()
def _runs(codes: Array, offsets: Array, kinds: Array) -> tuple[Array, Array, Array]:
    """Each run of letters, and whether its script is written without spaces."""
    starts = np.empty(len(codes), np.int64)
    ends = np.empty(len(codes), np.int64)
    unspaced = np.empty(len(codes), np.bool_)
    count = 0
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        while at < end:
            script = kinds[codes[at]] & (LETTER | UNSPACED)
            at += 1
            if not script:
                continue
            starts[count] = at - 1
            while at < end:
                kind = kinds[codes[at]]
                # In Ukrainian and Belarusian an apostrophe is a letter; elsewhere it joins words.
                if not kind & (script | MARK) and not (
                    kind & APOSTROPHE
                    and at + 1 < end
                    and kinds[codes[at - 1]] & kinds[codes[at + 1]] & CYRILLIC
                ):
                    break
                at += 1
            ends[count] = at
            unspaced[count] = script == UNSPACED
            count += 1
    return starts[:count], ends[:count], unspaced[:count]


@compiled()
def _lines(codes: Array, starts: Array, ends: Array) -> Array:
    size = 0
    for span in range(len(starts)):
        size += ends[span] - starts[span] + 1
    lines = np.empty(size, np.uint32)
    filled = 0
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            lines[filled] = codes[at]
            filled += 1
        lines[filled] = _NEWLINE
        filled += 1
    return lines
