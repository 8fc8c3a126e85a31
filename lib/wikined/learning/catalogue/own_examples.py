"""Examples that a catalogue gives without labels.

A hidden alias must find its row, and so must a name that is garbled as people garble names. The
name of a hidden row must find nothing, however like its siblings it is (compare Li et al. 2021).
"""

from collections.abc import Callable
from random import Random

import numpy as np

from wikined.learning.reader import Example
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.same_names import same_names
from wikined.linking.catalogue.tallies import FOLDS

FEWEST_ROWS = 200
_EXAMPLES = 6000
_EXAMPLES_PER_ROW = 10
_HIDDEN_SHARE = 0.3
_ALIAS_SHARE = 0.6  # of a row's mentions, if it has aliases
_WHOLE_SHARE = 0.15  # of the examples of the confidence: a name as it stands in the catalogue


def own_examples(catalogue: Catalogue) -> list[Example]:
    """The first half, of the split `train`, teaches the ranker, and the rest the confidence."""
    names, chance = catalogue.names, Random(0)
    given = np.flatnonzero(names.sources != Source.LABEL)
    starts = names.entries[given].searchsorted(np.arange(len(catalogue.entries) + 1))
    rows = np.flatnonzero(np.diff(starts)).tolist()
    if len(rows) < FEWEST_ROWS:
        return []
    garble, count = _Garbler(chance, catalogue), min(_EXAMPLES, _EXAMPLES_PER_ROW * len(rows))
    examples = []
    for number in range(count):
        entry, is_dev = chance.choice(rows), 2 * number >= count
        title, *aliases = given[starts[entry] : starts[entry + 1]].tolist()
        is_hidden = is_dev and chance.random() < _HIDDEN_SHARE
        is_alias = bool(aliases) and chance.random() < _ALIAS_SHARE
        is_whole = is_dev and not is_hidden and chance.random() < _WHOLE_SHARE
        text = names.written[chance.choice(aliases) if is_alias else title]
        if not (is_alias or is_whole or (is_hidden and chance.random() < 0.5)):
            text = garble(text)
        fold = (entry + (0 if is_hidden else chance.randrange(1, FOLDS))) % FOLDS
        example = Example(
            number,
            text,
            spans=[(0, len(text))],
            entities=[None if is_hidden else catalogue.entries.key(entry)],
            split="dev" if is_dev else "train",
            thinned=not is_whole,
            fold=fold if is_dev and not is_whole else None,
        )
        examples.append((entry, example))
    mentions = same_names(catalogue, [example.text for _, example in examples])
    # Nothing but a sentence could tell a row from another that has the very name.
    kept = [
        example
        for (entry, example), mention in zip(examples, mentions, strict=True)
        if (names.entries[mention.names[mention.levels >= Level.WORDS]] == entry).all()
    ]
    return sorted(kept, key=lambda ex: (ex.split == "dev", ex.thinned, ex.fold or 0))


class _Garbler:
    """Changes a name's words, but none that has a digit or is a single letter."""

    def __init__(self, chance: Random, catalogue: Catalogue) -> None:
        self._chance = chance
        self._catalogue = catalogue
        self._changes: list[Callable[[list[str], int], list[str]]] = [
            *(self._dropped, self._dropped, self._added, self._added),
            *(self._mistyped, self._abbreviated, self._turned, self._replaced),
        ]

    def __call__(self, name: str) -> str:
        words = name.split()
        for _ in range(self._chance.choice((1, 1, 2))):
            places = [at for at, word in enumerate(words) if word.isalpha() and len(word) > 2]
            if places:
                words = self._chance.choice(self._changes)(words, self._commoner(words, places))
        return " ".join(words)

    def _commoner(self, words: list[str], places: list[int]) -> int:
        """People keep the words that tell a name from the others."""
        stems = self._catalogue.language.stems([words[place].lower() for place in places])
        bearers = self._catalogue.respeller.bearers(stems)
        return self._chance.choices(places, np.sqrt(bearers + 1).tolist())[0]

    def _stray(self) -> str:
        return "".join(self._chance.choices("abcdefghiklmnoprstuvw", k=self._chance.randint(4, 8)))

    def _dropped(self, words: list[str], place: int) -> list[str]:
        return words[:place] + words[place + 1 :] if len(words) > 2 else words

    def _added(self, words: list[str], _: int) -> list[str]:
        strays = [self._stray() for _ in range(self._chance.choice((1, 1, 2)))]
        return strays + words if self._chance.random() < 0.5 else words + strays

    def _replaced(self, words: list[str], place: int) -> list[str]:
        return [*words[:place], self._stray(), *words[place + 1 :]] if len(words) > 2 else words

    def _turned(self, words: list[str], place: int) -> list[str]:
        return words[place:] + words[:place]

    def _mistyped(self, words: list[str], place: int) -> list[str]:
        word, cut = words[place], self._chance.randrange(1, len(words[place]) - 1)
        middle = self._chance.choice((word[cut + 1], word[cut + 1] + word[cut]))
        return [*words[:place], word[:cut] + middle + word[cut + 2 :], *words[place + 1 :]]

    def _abbreviated(self, words: list[str], place: int) -> list[str]:
        return [*words[:place], words[place][:3], *words[place + 1 :]] if len(words) > 2 else words
