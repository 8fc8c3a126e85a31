"""From a document to its passages, by one recipe."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from wikined.linking.candidates import CandidateSource
from wikined.linking.documents import Document
from wikined.linking.knowledge import Knowledge
from wikined.linking.passage import Passage
from wikined.linking.recipe import Recipe
from wikined.linking.sections import sections


class PassageReader:
    """Gives the mentions of a document their candidates. Training and linking both use it."""

    def __init__(self, model: Path, recipe: Recipe) -> None:
        self.model, self.recipe = model.absolute(), recipe
        self.knowledge = Knowledge(model)
        self.source = CandidateSource(self.knowledge, recipe)

    def passages(self, document: Document) -> Iterator[Passage]:
        """A passage for each section that has a candidate."""
        for section in sections(document):
            passage = Passage(self.source, section)
            if passage.titles:
                yield passage
                passage.forget()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens the model for itself, once."""
        return _opened, (self.model, self.recipe)


@cache
def _opened(model: Path, recipe: Recipe) -> PassageReader:
    return PassageReader(model, recipe)
