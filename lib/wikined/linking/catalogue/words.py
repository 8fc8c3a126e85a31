"""The words of some texts, as a catalogue sees them."""

import re
from functools import cached_property, lru_cache

import numpy as np

from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.context import Surroundings
from wikined.linking.catalogue.names import atoms
from wikined.linking.catalogue.tallies import Tally
from wikined.linking.text import Text
from wikined.store.arrays import Array, offsets_of
from wikined.store.remembered import CACHED_ENTITIES
from wikined.text import typography
from wikined.text.stems import stem_hashes

MAX_WORDS = 12  # of a name in raw text
_LONGEST_DOTTED = 4  # letters, as of "Corp."
_WRAP = re.compile(r"[ \t]*+\r?\n[ \t]*+")
_atoms = lru_cache(CACHED_ENTITIES)(atoms)


class TextWords:
    """Every array has an entry for each word, but `gaps` has one more."""

    def __init__(self, catalogue: Catalogue, text: Text) -> None:
        self.catalogue, self.analysed, self.text = catalogue, text, text.joined
        self.starts, self.ends, self.spelt = text.starts, text.ends, text.spelt
        self.shapes, self.gaps, self.has_capital = text.shapes, text.gaps, text.has_capital
        self.is_small = text.shapes == typography.SMALL
        self.classes = catalogue.language.classes(self.spelt)
        self.atoms = list(map(_atoms, self.spelt))
        self.respelt_atoms, stems = self.atoms.copy(), catalogue.language.stems(self.spelt)
        self.is_respelt = np.zeros(len(stems), np.bool_)
        for place, near in enumerate(catalogue.respeller.of_words(self.spelt)):
            if near:
                stems[place], self.respelt_atoms[place] = near.stem, [near.stem]
                self.is_respelt[place] = True
        self.hashes = stem_hashes(stems)

    def rate(self, tally: Tally) -> Array:
        """For each word, the share of its uses in the labelled text that are so counted."""
        return np.asarray(self.catalogue.tallies.get(tally, self.hashes) / (self.seen + 1))

    def written(self, place: int) -> str:
        """A word as the text has it."""
        return self.text[self.starts[place] : self.ends[place]]

    def gap(self, place: int) -> str:
        """What stands before a word. After the last one, that is the rest of the text."""
        start = self.ends[place - 1] if place else 0
        return self.text[start : self.starts[place] if place < len(self.starts) else None]

    @cached_property
    def seen(self) -> Array:
        """How often the labelled text has each word."""
        return self.catalogue.tallies.get(Tally.WORD_SEEN, self.hashes)

    @cached_property
    def is_proper(self) -> Array:
        """Which words have a capital, and are names with it."""
        return np.asarray(self.has_capital & self.catalogue.language.are_proper(self.spelt))

    @cached_property
    def telling_capitals(self) -> Array:
        """Which words have a capital that neither a sentence's start nor a headline explains."""
        opens = self.gaps[:-1] >= typography.COLON
        sentences = np.cumsum(self.gaps[:-1] >= typography.DOT) - 1
        small = np.bincount(sentences, self.is_small)
        in_headline = ((small == 0) & (np.bincount(sentences) > 2))[sentences]
        is_plain = np.isin(self.shapes, (typography.CAPITALISED, typography.INITIAL))
        return np.asarray(self.has_capital & ~(opens & is_plain) & ~in_headline)

    def is_written_elsewhere(self, place: int, among: Array) -> bool:
        """Whether a word's own text has it at one of the chosen places."""
        same = self._places[self.analysed.text_numbers[place], self.spelt[place]]
        return bool(among[same].any())

    @cached_property
    def _places(self) -> dict[tuple[int, str], list[int]]:
        places: dict[tuple[int, str], list[int]] = {}
        for place, key in enumerate(
            zip(self.analysed.text_numbers.tolist(), self.spelt, strict=True)
        ):
            places.setdefault(key, []).append(place)
        return places

    @cached_property
    def surroundings(self) -> Surroundings:
        """The text as context."""
        return Surroundings(self.catalogue, self.analysed)

    @cached_property
    def wraps(self) -> Array:
        """Which words are followed by nothing but one line break before the next word."""
        wraps = (self.gaps[1:-1] == typography.LINE_END) & (
            np.diff(self.analysed.text_numbers) == 0
        )
        for place in np.flatnonzero(wraps).tolist():
            wraps[place] = bool(_WRAP.fullmatch(self.gap(place + 1)))
        return np.asarray(wraps)

    def runs(self) -> tuple[Array, Array]:
        """The first and last word of every short span within a sentence."""
        is_short = (self.ends - self.starts <= _LONGEST_DOTTED) & self.has_capital  # "St. Ives"
        gaps = self.gaps[1:-1]
        joins = (gaps <= typography.COLON) | ((gaps == typography.DOT) & is_short[:-1])
        breaks = offsets_of(~(joins | self.wraps))
        first = np.repeat(np.arange(len(self.starts)), MAX_WORDS)
        last = first + np.tile(np.arange(MAX_WORDS), len(self.starts))
        first, last = first[last < len(self.starts)], last[last < len(self.starts)]
        whole = breaks[first] == breaks[last]
        return first[whole], last[whole]
