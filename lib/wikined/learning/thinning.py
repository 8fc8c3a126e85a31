"""Reading examples, some of them against a knowledge base that lacks some of its entities.

Their mentions then meet only namesakes, as those of anything new or little known do.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from wikined.learning.examples import Example
from wikined.linking.catalogue.passage import CatalogueReader
from wikined.linking.passage import Rows
from wikined.linking.passage_reader import PassageReader, Reader
from wikined.linking.recipe import Recipe

_REMOVED_SHARE = 0.5
_MOST_LINKS = 30  # what has more is in any knowledge base


def passages_of(reader: Reader[Any], examples: Sequence[Example]) -> Iterator[tuple[int, Rows]]:
    """The examples' passages in order, each from the whole knowledge base or the thinned one.

    With each comes the number of the example that its sections count their documents from.
    """
    first = 0
    for own, alike in groupby(examples, partial(_reader_of, reader)):
        run = list(alike)
        yield from ((first, passage) for passage in own.passages(run))
        first += len(run)


def _reader_of(reader: Reader[Any], example: Example) -> Reader[Any]:
    if isinstance(reader, CatalogueReader):
        return _hiding(reader, example.fold, example.thinned)
    return _thinned(reader.model, reader.recipe) if example.thinned else reader


@cache
def _hiding(reader: CatalogueReader, fold: int | None, alias: bool) -> CatalogueReader:
    return CatalogueReader(reader.model, reader.recipe, fold, alias)


@cache
def _thinned(model: Path, recipe: Recipe) -> PassageReader:
    reader = PassageReader(model, recipe)
    dictionary = reader.knowledge.dictionary
    is_drawn = np.random.default_rng(0).random(len(dictionary.entity_counts)) < _REMOVED_SHARE
    dictionary.hide(is_drawn & (dictionary.entity_counts <= _MOST_LINKS))
    return reader
