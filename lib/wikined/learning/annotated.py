"""A text with labels that follow its words through cuts and changes of spelling."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate
from typing import NamedTuple


class Kind(Enum):
    """What a label says of its span."""

    NAME = "name"
    CONCEPT = "concept"
    REPEATED_CONCEPT = "repeated concept"  # neither an example of a link nor of none
    UNKNOWN = "unknown"  # a capitalised word that may or may not be part of a name


class Label(NamedTuple):
    """A span. If `is_resolved`, it means `entity`: a title, or None for nothing.

    An editor made it if it `is_link`, and else it was only inferred.
    """

    start: int
    end: int
    kind: Kind
    entity: str | None = None
    is_resolved: bool = False
    is_link: bool = False


@dataclass(frozen=True)
class Annotated:
    """Labels are sorted. They do not overlap, except that a concept may hold unknown words."""

    text: str
    labels: list[Label]

    @classmethod
    def of(cls, words: str, label: Label | None = None) -> "Annotated":
        """Some words, without a label or all under one like this."""
        return cls(words, [label._replace(start=0, end=len(words))] if label else [])

    def of_kind(self, *kinds: Kind) -> list[Label]:
        """Some of the labels."""
        return [label for label in self.labels if label.kind in kinds]

    def cut(self, start: int, end: int) -> "Annotated":
        """A stretch of the text, with the labels that lie within it."""
        first, last = (bisect_left(self.labels, (edge,)) for edge in (start, end))
        inside = (label for label in self.labels[first:last] if label.end <= end)
        return Annotated(self.text[start:end], [_moved(label, -start) for label in inside])

    def respelt(self, changes: Sequence[tuple[int, int, str]]) -> "Annotated":
        """With other words for some labels' spans, which come in order."""
        pieces, position = [], 0
        for start, end, words in changes:
            pieces += [self.text[position:start], words]
            position = end
        ends = [end for _, end, _ in changes]
        growth = [0, *accumulate(len(words) - (end - start) for start, end, words in changes)]

        def moved(offset: int) -> int:
            return offset + growth[bisect_right(ends, offset)]

        labels = [
            label._replace(start=moved(label.start), end=moved(label.end)) for label in self.labels
        ]
        return Annotated("".join([*pieces, self.text[position:]]), labels)

    def __add__(self, other: "Annotated") -> "Annotated":
        return Annotated.joined([self, other])

    @staticmethod
    def joined(pieces: Sequence["Annotated"]) -> "Annotated":
        """The pieces one after another."""
        shifts = accumulate((len(piece.text) for piece in pieces), initial=0)
        pairs = zip(pieces, shifts, strict=False)
        labels = [_moved(label, shift) for piece, shift in pairs for label in piece.labels]
        return Annotated("".join(piece.text for piece in pieces), labels)


def _moved(label: Label, shift: int) -> Label:
    return label._replace(start=label.start + shift, end=label.end + shift)
