"""Undoing what layout does to words, before names are looked for."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikined.linking.documents import Span
from wikined.store.arrays import Array
from wikined.text import scripts

# A match starts only where a run of its characters starts, so the search stays linear.
_ADDRESS = re.compile(
    r"""(?<![\w.+%-])(?:
        (?:[a-z][a-z0-9+.-]{1,20}://|www\.|mailto:)[^\s<>"\u3000-\u303f\uff00-\uffef]++
      | [\w.+%-]++@[\w-]++\.[\w.-]++
      | (?-i:[a-z0-9-]++(?:\.[a-z0-9-]++)++)/[^\s<>"]*+
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_BLANK = "•"
_BROKEN_WORD = scripts.pattern(r"(?<!\p{L})(\p{L}++)([-‐\u00ad][ \t]*+\r?\n[ \t]*+)(?=(\p{Ll}++))")
# These two start with a literal, so they tell quickly whether a slower search is worth while.
_HYPHEN_AT_LINE_END = re.compile(r"[-‐\u00ad][ \t]*+\r?\n")
_LINE_START = re.compile(r"\n[ \t]*+(\S)")
_SINGLE_LINE_END = re.compile(r"(?<=\S)[ \t]*+\r?\n(?=[ \t]*+(\S))")
_ALIGNED_COLUMN = re.compile(r"   (?<=[^\s.]   ) *+(?=\S)")
_TAB_GAP = re.compile(r"(?<=[^\s.!?,;:]) *+\t[ \t]*+(?=\S)")
_CELL_GAP = re.compile(r"[ \t](?<=[^\s.!?,;:].)(?:[ \t]++|(?<=\t))(?=\S)")
_TAB_AFTER_MARK = re.compile(r"([.!?,;:] *+)\t(?=[ \t]*+\S)")
# Text in which this share of the lines starts in lower case was wrapped at a fixed width.
_WRAPPED_SHARE = 1 / 3
_SHORTEST_WRAPPED_LINE = 30

# Which of some lower-case words exist.
Knows = Callable[[Sequence[str]], Array]


class Cleaned(NamedTuple):
    """A text, and the place in the original of each of its characters if any has moved."""

    text: str
    origins: Array | None

    def in_original(self, found: dict[Span, bool]) -> dict[Span, bool]:
        """The same spans, by their places in the original."""
        if (origins := self.origins) is None:
            return found
        return {(int(origins[a]), int(origins[b - 1]) + 1): kind for (a, b), kind in found.items()}


def clean(text: str, knows: Knows) -> Cleaned:
    """The text without addresses, with broken words joined and wrapped lines run together.

    The cells of a table get a bar between them.
    """
    text = _with_bars(without_addresses(text))
    if not (breaks := _breaks(text, knows)):
        return Cleaned(_unwrapped(text), None)
    kept = np.ones(len(text), np.bool_)
    pieces, position = [], 0
    for start, end in breaks:
        pieces.append(text[position:start])
        kept[start:end], position = False, end
    return Cleaned(_unwrapped("".join([*pieces, text[position:]])), np.flatnonzero(kept))


def without_addresses(text: str) -> str:
    """A text of the same length, with its URLs and e-mail addresses blanked out."""
    if "/" not in text and "@" not in text and "www." not in text.lower():
        return text
    return _ADDRESS.sub(lambda address: _BLANK * len(address[0]), text)


def _with_bars(text: str) -> str:
    """Two spaces may be a slip of the thumb, so they count only where spaces align columns."""
    is_aligned = _ALIGNED_COLUMN.search(text)
    if not is_aligned and "\t" not in text:
        return text
    gaps = _CELL_GAP if is_aligned else _TAB_GAP
    text = gaps.sub(lambda gap: "|" * len(gap[0]), text)
    # A gap is known by its strongest mark, so after the dot of "Inc." only a line's end counts.
    return _TAB_AFTER_MARK.sub("\\1\u2028", text)


def _breaks(text: str, knows: Knows) -> list[tuple[int, int]]:
    """What to cut out at each hyphen that ends a line. "well-known" keeps its hyphen."""
    breaks = []
    for match in _BROKEN_WORD.finditer(text) if _HYPHEN_AT_LINE_END.search(text) else ():
        head, _, tail = (part.lower() for part in match.groups())
        knows_head, knows_tail, knows_whole = knows([head, tail, head + tail])
        is_compound = knows_head and knows_tail and not knows_whole
        breaks.append((match.start(2) + bool(is_compound), match.end(2)))
    return breaks


def _unwrapped(text: str) -> str:
    if not any(map(str.islower, _LINE_START.findall(text))):
        return text
    ends = list(_SINGLE_LINE_END.finditer(text))
    if not ends or sum(end[1].islower() for end in ends) < _WRAPPED_SHARE * len(ends):
        return text

    def as_spaces(end: re.Match[str]) -> str:
        line = text[max(end.start() - _SHORTEST_WRAPPED_LINE, 0) : end.start()]
        return end[0] if "\n" in line else " " * len(end[0])

    return _SINGLE_LINE_END.sub(as_spaces, text)
