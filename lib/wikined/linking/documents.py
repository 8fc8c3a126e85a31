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
    """A text. `entities`, `candidates` and `types` run parallel to `spans`, in code points.

    A wiki's page has `own_names`: its title, then its bold names. Its spans are then only the
    mentions that its editors chose to link.

    A reviewed answer has what the linker had `shown` for each span: its entity or "", and any
    runners-up.
    """

    id: str | int
    text: str
    spans: list[Span] | None = None
    entities: list[str | None] | None = None
    candidates: list[list[ListedCandidate]] | None = None
    split: str = "test"
    own_names: list[str] | None = None
    types: list[str | None] | None = None
    shown: list[list[str]] | None = None

    @property
    def marks_every_name(self) -> bool:
        """Whether words outside its spans can be taken for no names."""
        return self.own_names is None and self.shown is None
