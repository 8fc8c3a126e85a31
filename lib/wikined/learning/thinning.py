"""Reading examples, some of them against a knowledge base that lacks some of its entities.

Their mentions then meet only namesakes, as those of anything new or little known do.
"""

from collections.abc import Iterator
from functools import cache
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


def passages_of(reader: Reader[Any], example: Example) -> Iterator[Rows]:
    """The passages of an example, from the whole knowledge base or from the thinned one."""
    if isinstance(reader, CatalogueReader):
        reader = _hiding(reader, example.fold, example.thinned)
    elif example.thinned:
        reader = _thinned(reader.model, reader.recipe)
    return reader.passages(example)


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
