"""Documents with their mentions and labels."""

from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]
SPLITS = ("train", "dev", "test")


class ListedCandidate(NamedTuple):
    """A candidate that comes with a data set. `links` counts its in-links, where that is known."""

    title: str
    links: int | None = None


@dataclass(frozen=True)
class Document:
    """A text. `entities` and `candidates` run parallel to `spans`; offsets are code points."""

    id: str | int
    text: str
    spans: list[Span] | None = None
    entities: list[str | None] | None = None
    candidates: list[list[ListedCandidate]] | None = None
    split: str = "test"
