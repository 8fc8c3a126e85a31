"""From documents to their passages, by one recipe."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Generic

from wikined.linking.documents import Document, Span
from wikined.linking.passage import AnyPassage, Passage
from wikined.linking.recipe import Recipe
from wikined.linking.sections import Section, sections
from wikined.linking.short_forms import Shortening, antecedents
from wikined.linking.wikipedia.candidates import CandidateSource
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.people import People
from wikined.linking.wikipedia.readings import Reading
from wikined.store.batches import batched

# Long enough that NumPy's overhead is small, and short enough that the vectors stay in the cache.
_PASSAGE_CHARACTERS = 60_000
_CHARACTERS_PER_MENTION = 50  # what a mention costs beside its text


class Reader(Generic[AnyPassage]):
    """Gives the mentions of a document their candidates. Training and linking both use it."""

    def __init__(self, model: Path, recipe: Recipe) -> None:
        self.model, self.recipe = model.absolute(), recipe

    def passages(self, documents: Sequence[Document]) -> Iterator[AnyPassage]:
        """The documents' sections in order, in passages that have a candidate."""
        for _, alike in groupby(self._sections(documents), lambda one: one.candidates is None):
            for passage in self._passages(alike):
                if passage.titles:
                    yield passage
                    passage.forget()

    def shortened(self, pairs: Iterable[Shortening]) -> set[Shortening]:
        """Those whose part, the first word or the last words, stands for the full name."""
        raise NotImplementedError

    def _passages(self, sections: Iterable[Section]) -> Iterator[AnyPassage]:
        raise NotImplementedError

    def _sections(self, documents: Sequence[Document]) -> Iterator[Section]:
        follows: list[dict[int, Span]] = [{} for _ in documents]
        if self.recipe.readings != "as written":
            unlisted = [n for n, document in enumerate(documents) if document.candidates is None]
            found = antecedents([documents[number] for number in unlisted], self.shortened)
            for number, own in zip(unlisted, found, strict=True):
                follows[number] = own
        return chain.from_iterable(map(sections, range(len(documents)), documents, follows))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens the model for itself, once."""
        return _opened, (type(self), self.model, self.recipe)


@cache
def _opened(kind: type[Reader[Any]], model: Path, recipe: Recipe) -> Reader[Any]:
    return kind(model, recipe)


class PassageReader(Reader[Passage]):
    """Gives mentions their candidates from a wiki's dictionary."""

    def __init__(self, model: Path, recipe: Recipe) -> None:
        super().__init__(model, recipe)
        self.knowledge = Knowledge(model)
        self.source = CandidateSource(self.knowledge, recipe)

    @cached_property
    def people(self) -> People:
        """What tells the short forms of names. A model of format version 1 never needs it."""
        return People(self.knowledge)

    def shortened(self, pairs: Iterable[Shortening]) -> set[Shortening]:
        """That is so for people."""
        return self.people.shortened(pairs)

    def _passages(self, sections: Iterable[Section]) -> Iterator[Passage]:
        for batch in batched(sections, _PASSAGE_CHARACTERS, _cost):
            yield Passage(self.source, self._read, batch)

    def _read(self, surfaces: list[str]) -> list[Reading]:
        if self.recipe.readings == "as written":
            return list(map(Reading, surfaces))
        return self.people.reader.read(surfaces)


def _cost(section: Section) -> int:
    return len(section.text) + _CHARACTERS_PER_MENTION * len(section.spans)
