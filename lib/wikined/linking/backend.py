"""What the engine asks of a back end: a wiki's, or a catalogue's.

A back end has two parts, because training needs its candidates before there is a finder.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from wikined.store.arrays import Array

if TYPE_CHECKING:
    from wikined.kb.vocabulary import Vocabulary
    from wikined.linking.batch import Batch
    from wikined.linking.documents import Document, Span
    from wikined.linking.ranking.features import Features
    from wikined.linking.ranking.losses import Loss
    from wikined.linking.results import Pulls
    from wikined.linking.sections import Section
    from wikined.linking.short_forms import Shortened
    from wikined.linking.text import Stretch, Text

# What a mention or a candidate tells of its entity.
ENTITY_FIELDS = ("entity", "page_id", "url", "wikidata_id", "type", "description", "entity_id")


class LikelySpans(NamedTuple):
    """Spans that are likely enough to be mentions, the best first. They may overlap.

    `first` and `last` are words of a `Text`. `starts` and `ends` are its characters, which may take
    in a sign ("C++") or leave out a particle. A span that is no name is a concept.
    """

    first: Array
    last: Array
    starts: Array
    ends: Array
    is_name: Array


class Finder(Protocol):
    """Proposes spans of raw text, and scores them by their features."""

    @property
    def shortened(self) -> "Shortened | None":
        """What tells the short forms of names, if they are to be found too."""

    def likely_spans(self, text: "Text", concepts: bool) -> LikelySpans:
        """The names of these texts, and if asked for, their concepts."""

    def knows(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words exist."""


class Backend(Protocol):
    """Gives mentions their candidates, and describes its entities, which it numbers from 0."""

    features: "Features"
    loss: "Loss"
    type_names: tuple[str, ...]

    @property
    def vocabulary(self) -> "Vocabulary | None":
        """The words whose ids it reads from a `Text`."""

    def full_forms(self, text: "Text", documents: "Sequence[Document]") -> "list[dict[int, Span]]":
        """For each document's short forms, by their place among its spans, the full form."""

    def batches(self, text: "Text", sections: "Iterable[Section]") -> "Iterator[Batch]":
        """The mentions of these sections with their candidates."""

    def describe(self, entity: int) -> dict[str, Any]:
        """The `ENTITY_FIELDS` of an entity."""

    def find_entity(self, name: str) -> int:
        """The entity with this id or title, or -1."""

    def near_titles(self, name: str) -> list[str]:
        """What may have been meant by a title that no entity has."""

    def read_as(self, surface: str, shortened: bool = True) -> list[str]:
        """The names of which these words are only another spelling, or if asked, a short form."""

    def bearers(self, surface: str) -> set[int]:
        """The entities that go by this name, leaving out what labels have added."""

    def pulls(self, batch: Any, scores: Array, rows: Array) -> "tuple[Pulls, Pulls]":
        """The words and the other entities that speak for the first of one mention's rows."""

    def likely_types(self, text: "Text", places: "list[Stretch]") -> list[dict[str, float]]:
        """For each name, the probability of each type, as far as the back end can tell."""
