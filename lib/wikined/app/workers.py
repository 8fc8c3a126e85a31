"""Running the linker over a command's batches: in this process, or on all cores."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from wikined.linking.linker import Linker

_BATCHES_WORTH_WORKERS = 5  # fewer are done before a worker has started

Work = TypeVar("Work")
Result = TypeVar("Result")


class LinkerSource(NamedTuple):
    """What a worker needs to open the linker."""

    model: Path
    ranker: str
    corrections: Path | None

    @classmethod
    def of(cls, arguments: Namespace) -> "LinkerSource":
        """The one that a command's options name."""
        corrections = arguments.corrections and arguments.corrections.absolute()
        return cls(arguments.model.absolute(), arguments.ranker, corrections)

    def open(self) -> Linker:
        """A process opens the model once, for all of its batches."""
        return _opened(self)


@cache
def _opened(source: LinkerSource) -> Linker:
    return Linker(source.model, ranker=source.ranker, corrections=source.corrections)


def map_batches(function: Callable[[Work], Result], batches: Iterator[Work]) -> Iterator[Result]:
    """The result of each batch, in order."""
    first = list(islice(batches, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return map(function, first)
    from wikined.store.parallel.shards import map_shards

    return map_shards(function, chain(first, batches))
