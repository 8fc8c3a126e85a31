"""The words of a text, as a catalogue sees them."""

import re
from functools import cached_property

import numpy as np

from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.context import Surroundings
from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.tallies import Tally
from wikined.linking.text import Text
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography
from wikined.text.stems import stem_hashes

MAX_WORDS = 12  # of a name in raw text
_WRAP = re.compile(r"[ \t]*+\r?\n[ \t]*+")


class TextWords:
    """Every array has an entry for each word, but `gaps` has one more."""

    def __init__(self, catalogue: Catalogue, text: Text) -> None:
        self.catalogue, self._analysed = catalogue, text
        self.text, self.texts = text.joined, text.characters
        self.starts, self.ends, self.spelt = text.starts, text.ends, text.spelt
        self.shapes, self.gaps, self.has_capital = text.shapes, text.gaps, text.has_capital
        self.classes = catalogue.word_classes(self.spelt)
        stems = catalogue.stems(self.spelt)
        ids = catalogue.word_ids(stems)
        unknown = (self.classes == WordClass.UNKNOWN) & (catalogue.name_bearers(ids) == 0)
        self.is_respelt = np.zeros(len(stems), np.bool_)
        for place in np.flatnonzero(unknown).tolist():
            near = catalogue.respelt(stems[place]) if stems[place].isalpha() else stems[place]
            stems[place], self.is_respelt[place] = near, near != stems[place]
        self.hashes = stem_hashes(stems)

    def rate(self, tally: Tally) -> Array:
        """For each word, the share of its uses in the labelled text that are so counted."""
        return np.asarray(self.catalogue.tallies.get(tally, self.hashes) / (self.seen + 1))

    @cached_property
    def seen(self) -> Array:
        """How often the labelled text has each word."""
        return self.catalogue.tallies.get(Tally.WORD_SEEN, self.hashes)

    @cached_property
    def telling_capitals(self) -> Array:
        """Which words have a capital that neither a sentence's start nor a headline explains."""
        opens = self.gaps[:-1] >= typography.COLON
        sentences = np.cumsum(self.gaps[:-1] >= typography.DOT) - 1
        small = np.bincount(sentences, self.shapes == typography.SMALL)
        in_headline = ((small == 0) & (np.bincount(sentences) > 2))[sentences]
        is_plain = np.isin(self.shapes, (typography.CAPITALISED, typography.INITIAL))
        return np.asarray(self.has_capital & ~(opens & is_plain) & ~in_headline)

    @cached_property
    def surroundings(self) -> Surroundings:
        """The text as context."""
        return Surroundings(self.catalogue, self._analysed)

    @cached_property
    def wraps(self) -> Array:
        """Which words are followed by nothing but one line break before the next word."""
        wraps = self.gaps[1:-1] == typography.LINE_END
        for place in np.flatnonzero(wraps).tolist():
            wraps[place] = bool(
                _WRAP.fullmatch(self.text, self.ends[place], self.starts[place + 1])
            )
        return np.asarray(wraps)

    def with_signs(self, first: int, last: int, name: str) -> tuple[int, int]:
        """The span of these words with the signs that begin and end the name, where it has them."""
        start, end = int(self.starts[first]), int(self.ends[last])
        letters = [place for place, character in enumerate(name) if character.isalnum()] or [0]
        before, after = name[: letters[0]], name[letters[-1] + 1 :]
        start -= len(before) * self.text.endswith(before, 0, start)
        return start, end + len(after) * self.text.startswith(after, end)

    def has_signs_of(self, first: int, last: int, name: str) -> bool:
        """Whether signs mark these words as the name, as in ".NET", "C++" and "C#"."""
        start, end = self.with_signs(first, last, name)
        signs = self.text[start : self.starts[first]] + self.text[self.ends[last] : end].strip(
            ".!?"
        )
        return bool(signs)

    def runs(self) -> tuple[Array, Array]:
        """The first and last word of every short span within a sentence."""
        is_short = (self.ends - self.starts <= 2) & self.has_capital  # "J. Smith", "St. Ives"
        joins = (self.gaps[1:-1] <= typography.DASH) | (
            (self.gaps[1:-1] == typography.DOT) & is_short[:-1]
        )
        breaks = offsets_of(~(joins | self.wraps))
        first = np.repeat(np.arange(len(self.starts)), MAX_WORDS)
        last = first + np.tile(np.arange(MAX_WORDS), len(self.starts))
        first, last = first[last < len(self.starts)], last[last < len(self.starts)]
        whole = breaks[first] == breaks[last]
        # "DB_PROD" is no mention within "DB_PROD_BACKUP".
        codes = np.append(self.texts.codes, 0)
        is_bound = (codes[self.ends[:-1]] == ord("_")) & (self.starts[1:] == self.ends[:-1] + 1)
        is_bound = np.concatenate([[False], is_bound, [False]])
        whole &= ~is_bound[first] & ~is_bound[last + 1]
        return first[whole], last[whole]
