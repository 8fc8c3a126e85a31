"""Examples that a catalogue gives without labels (compare Li et al. 2021, Auto-FuzzyJoin).

A hidden alias must find its row by the row's other names. The name of a hidden row must find
nothing, however like its siblings it is.
"""

from random import Random

import numpy as np

from wikined.learning.reader import Example
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.same_names import same_names
from wikined.linking.catalogue.tallies import FOLDS

_MOST_ALIASES, _MOST_TITLES = 8000, 2000
# What becomes of a name, and how often. The ranker learns from `train`, the confidence from `dev`.
_OF_ALIASES = {"train": 0.65, "dev": 0.21, "hidden row": 0.1, "as it is": 0.04}


def from_aliases(catalogue: Catalogue) -> list[Example]:
    """Aliases as mentions, most of them to be matched as if the catalogue lacked them."""
    return _examples(catalogue, Source.ALIAS, _MOST_ALIASES, _OF_ALIASES)


def from_titles(catalogue: Catalogue) -> list[Example]:
    """Titles as mentions, each to be matched as if the catalogue lacked its row."""
    return _examples(catalogue, Source.TITLE, _MOST_TITLES, {"hidden row": 1})


def _examples(
    catalogue: Catalogue, source: Source, most: int, uses: dict[str, float]
) -> list[Example]:
    names, chance = catalogue.names, Random(0)
    drawn = np.flatnonzero(names.sources == source).tolist()
    drawn = chance.sample(drawn, min(len(drawn), most))
    by_text = {names.written[name]: name for name in drawn}  # thousands may share one
    texts, drawn = list(by_text), list(by_text.values())
    examples = []
    for name, text, mention in zip(drawn, texts, same_names(catalogue, texts), strict=True):
        entry, [use] = int(names.entries[name]), chance.choices(list(uses), list(uses.values()))
        # Nothing but a sentence could tell a row from another that has the very name.
        if (names.entries[mention.names[mention.levels >= Level.WORDS]] == entry).all():
            is_hidden = use == "hidden row"
            example = Example(
                name,
                text,
                spans=[(0, len(text))],
                entities=[None if is_hidden else catalogue.entries.key(entry)],
                split="train" if use == "train" else "dev",
                thinned=use != "as it is",
                fold=entry % FOLDS if is_hidden else None,
            )
            examples.append(example)
    # The reader takes a run of examples that hide the same as one batch.
    return sorted(examples, key=lambda example: (example.thinned, str(example.fold)))
