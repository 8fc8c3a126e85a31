"""From a document to its passages, by one recipe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Generic

from wikined.linking.candidates import CandidateSource
from wikined.linking.documents import Document, Span
from wikined.linking.knowledge import Knowledge
from wikined.linking.mentions.people import People
from wikined.linking.mentions.short_forms import antecedents
from wikined.linking.passage import AnyPassage, Passage
from wikined.linking.recipe import Recipe
from wikined.linking.sections import Section, sections


class Reader(Generic[AnyPassage]):
    """Gives the mentions of a document their candidates. Training and linking both use it."""

    def __init__(self, model: Path, recipe: Recipe) -> None:
        self.model, self.recipe = model.absolute(), recipe

    def passages(self, document: Document) -> Iterator[AnyPassage]:
        """A passage for each section that has a candidate.

        A short form is in no passage, but follows its full form. A full form that is not one of
        the document's spans becomes a member with a place after theirs.
        """
        spans = list(document.spans or [])
        follows = self._antecedents(document)
        places = {span: place for place, span in reversed(list(enumerate(spans)))}
        followers: defaultdict[int, list[int]] = defaultdict(list)
        for short, full in follows.items():
            if full not in places:
                places[full] = len(spans)
                spans.append(full)
            followers[places[full]].append(short)
        for section in sections(replace(document, spans=spans), left_out=follows):
            passage = self._passage(section, followers)
            if passage.titles:
                yield passage
                passage.forget()

    def shortens(self, full_name: str, part: str) -> bool:
        """Whether the first word or the last words of a name stand for it."""
        raise NotImplementedError

    def _passage(self, section: Section, followers: Mapping[int, list[int]]) -> AnyPassage:
        raise NotImplementedError

    def _antecedents(self, document: Document) -> dict[int, Span]:
        if self.recipe.readings == "as written" or document.candidates is not None:
            return {}
        return antecedents(document.text, document.spans or [], self.shortens)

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
        self._people = People(self.knowledge, self.source.read)

    def shortens(self, full_name: str, part: str) -> bool:
        """That is so for people."""
        return self._people.may_shorten(full_name, part)

    def _passage(self, section: Section, followers: Mapping[int, list[int]]) -> Passage:
        return Passage(self.source, section, followers)
