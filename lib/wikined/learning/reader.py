"""Giving training examples their candidates, in this process or in a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, Generic

from wikined.linking.batch import Batch, look_up
from wikined.linking.documents import Document
from wikined.linking.engine import AnyBackend
from wikined.linking.recipe import Recipe
from wikined.linking.text import Text


@dataclass(frozen=True)
class Example(Document):
    """The spans at the places `unresolved` are only context: nobody knows what they mean.
    The labels of those at the places `inferred` come from completion, and not from a person.

    A `thinned` example is read with some entities taken out of the knowledge base, or with its
    mention's alias taken out of a catalogue. A catalogue also hides the labels of its `fold`,
    or for a thinned example the rows.
    """

    unresolved: list[int] = field(default_factory=list)
    inferred: list[int] = field(default_factory=list)
    thinned: bool = False
    fold: int | None = None


class ExampleReader(Generic[AnyBackend]):
    """`open_backend` takes the model, the recipe, and an example's `thinned` and `fold`."""

    def __init__(
        self,
        open_backend: Callable[[Path, Recipe, bool, int | None], AnyBackend],
        model: Path,
        recipe: Recipe,
    ) -> None:
        self._open_backend, self.model, self.recipe = open_backend, model.absolute(), recipe
        self._hiding = cache(partial(open_backend, self.model, recipe))
        self.backend = self._hiding(False, None)

    def batches(self, examples: Sequence[Example]) -> Iterator[tuple[int, Batch]]:
        """The examples' batches in order, each with the example that its sections count from."""
        first = 0
        for hidden, alike in groupby(examples, lambda example: (example.thinned, example.fold)):
            run, backend = list(alike), self._hiding(*hidden)
            text = Text([example.text for example in run], backend.vocabulary)
            yield from ((first, batch) for batch in look_up(backend, text, run))
            first += len(run)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens the model for itself, once."""
        return _opened, (self._open_backend, self.model, self.recipe)


@cache
def _opened(open_backend: Any, model: Path, recipe: Recipe) -> ExampleReader[Any]:
    return ExampleReader(open_backend, model, recipe)
