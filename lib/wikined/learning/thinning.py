"""Reading examples, some of them against a knowledge base that lacks some of its entities.

Their mentions then meet only namesakes, as those of anything new or little known do.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from wikined.learning.examples import Example
from wikined.linking.passage import Passage
from wikined.linking.passage_reader import PassageReader
from wikined.linking.recipe import Recipe

_REMOVED_SHARE = 0.5
_MOST_LINKS = 30  # what has more is in any knowledge base


def passages_of(reader: PassageReader, example: Example) -> Iterator[Passage]:
    """The passages of an example, from the whole knowledge base or from the thinned one."""
    return (_thinned(reader.model, reader.recipe) if example.thinned else reader).passages(example)


@cache
def _thinned(model: Path, recipe: Recipe) -> PassageReader:
    reader = PassageReader(model, recipe)
    dictionary = reader.knowledge.dictionary
    is_drawn = np.random.default_rng(0).random(len(dictionary.entity_counts)) < _REMOVED_SHARE
    dictionary.hide(is_drawn & (dictionary.entity_counts <= _MOST_LINKS))
    return reader
