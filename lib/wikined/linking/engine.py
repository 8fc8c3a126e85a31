"""The way of a text through one back end: find, look up, score, and score again."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from wikined.linking.backend import Backend, Finder
from wikined.linking.batch import Batch, look_up
from wikined.linking.choices import LazyChoices, Ranked, RankedRows
from wikined.linking.documents import Document
from wikined.linking.overrides import ForcedNames
from wikined.linking.ranking.explanations import explain
from wikined.linking.ranking.ranker import Ranker, Ranking
from wikined.linking.results import Explanation, Mention
from wikined.linking.spans import Found, find_mentions
from wikined.linking.text import Text

AnyBackend = TypeVar("AnyBackend", bound=Backend, covariant=True)


class _Decision(NamedTuple):
    """`positions` are the places among its document's spans of a mention and its short forms."""

    document: int
    positions: list[int]
    choices: Ranked
    batch: Batch
    ranking: Ranking
    rows: slice  # of the ranking's order


class Engine(Generic[AnyBackend]):
    """A back end with its finder and its ranker, and any names that the ranker's labels gave."""

    def __init__(
        self,
        backend: AnyBackend,
        finder: Finder,
        ranker: Ranker,
        labelled: ForcedNames | None = None,
    ) -> None:
        self.backend, self.finder, self.ranker, self._labelled = backend, finder, ranker, labelled

    @property
    def engines(self) -> "Sequence[Engine[Backend]]":
        """Itself. A catalogue over a wiki has two."""
        return [self]

    def find(self, text: Text, concepts: bool) -> list[Found]:
        """The mentions of each raw text."""
        found = find_mentions(self.finder, text, concepts)
        return self._labelled.added_to(text, found) if self._labelled else found

    def rank(self, text: Text, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The candidates of each span of each document."""
        ranked: list[list[Ranked]] = [[()] * len(document.spans or ()) for document in documents]
        for decision in self._decisions(text, documents):
            of_document = ranked[decision.document]
            for position in decision.positions:
                if position < len(of_document):  # a full form need not be one of the spans
                    of_document[position] = decision.choices
        for document, of_document in zip(documents, ranked, strict=True):
            if self._labelled and document.candidates is None:
                for position, (start, end) in enumerate(document.spans or ()):
                    name = document.text[start:end]
                    of_document[position] = self._labelled.put_first(name, of_document[position])
        return ranked

    def explain(
        self, text: Text, document: Document, asked: Mapping[int, tuple[Mention, Ranked]]
    ) -> dict[int, Explanation]:
        """Explain those of the answers, by position, whose best candidate this ranker scored."""
        explained = {}
        for decision in self._decisions(text, [document]):
            for position in asked.keys() & decision.positions:
                mention, rivals = asked[position]
                order = decision.ranking.order[decision.rows].tolist()
                row_of = {c.key: row for c, row in zip(decision.choices, order, strict=True)}
                if rivals and rivals[0].key in row_of:
                    rows = [row_of[rival.key] for rival in rivals if rival.key in row_of]
                    explained[position] = explain(
                        self.backend, self.ranker, decision.batch, decision.ranking, rows, mention
                    )
        return explained

    def _decisions(self, text: Text, documents: Sequence[Document]) -> Iterator[_Decision]:
        """One for each mention that has candidates."""
        for batch in look_up(self.backend, text, documents):
            ranking = self.ranker.rank(batch)
            ranked = RankedRows(self.backend, batch, ranking)
            numbers = [part.stretch.number for part in batch.sections for _ in part.members]
            ranges = pairwise(batch.groups.offsets.tolist())
            for number, member, followers, (start, end) in zip(
                numbers, batch.members, batch.followers, ranges, strict=True
            ):
                if start < end:
                    choices, rows = LazyChoices(ranked, range(start, end)), slice(start, end)
                    yield _Decision(number, [member, *followers], choices, batch, ranking, rows)
