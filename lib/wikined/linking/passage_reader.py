"""From a document to its passages, by one recipe."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from wikined.linking.candidates import CandidateSource
from wikined.linking.documents import Document, Span
from wikined.linking.knowledge import Knowledge
from wikined.linking.mentions.people import People
from wikined.linking.mentions.short_forms import antecedents
from wikined.linking.passage import Passage
from wikined.linking.recipe import Recipe
from wikined.linking.sections import sections


class PassageReader:
    """Gives the mentions of a document their candidates. Training and linking both use it."""

    def __init__(self, model: Path, recipe: Recipe) -> None:
        self.model, self.recipe = model.absolute(), recipe
        self.knowledge = Knowledge(model)
        self.source = CandidateSource(self.knowledge, recipe)
        self._people = People(self.knowledge, self.source.read)

    def passages(self, document: Document) -> Iterator[Passage]:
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
            passage = Passage(self.source, section, followers)
            if passage.titles:
                yield passage
                passage.forget()

    def _antecedents(self, document: Document) -> dict[int, Span]:
        if self.recipe.readings == "as written" or document.candidates is not None:
            return {}
        return antecedents(document.text, document.spans or [], self._people.may_shorten)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens the model for itself, once."""
        return _opened, (self.model, self.recipe)


@cache
def _opened(model: Path, recipe: Recipe) -> PassageReader:
    return PassageReader(model, recipe)
