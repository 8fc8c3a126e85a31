"""The words of a text, with all that the finder knows about each."""

from functools import cached_property

import numpy as np

from wikined.linking.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.text import typography
from wikined.text.characters import Texts
from wikined.text.hashing import hash_spans
from wikined.text.surfaces import LOOSE
from wikined.text.typography import Typography

_ABBREVIATED = 0.4  # a word that is followed by a dot this often is an abbreviation
_COMMON = 0.5  # a word that is capitalised in mid-sentence less often is a common word


class Words:
    """Every array has an entry for each word, but `gaps` has one more (see `Typography`)."""

    def __init__(self, knowledge: Knowledge, text: str) -> None:
        self.knowledge, self.text, self.texts = knowledge, text, Texts.of(text)
        self.starts, self.ends, self.spelt = knowledge.vocabulary.tokenizer.tokenize(text)
        self.ids = knowledge.vocabulary.ids(self.spelt)
        self.counts = knowledge.vocabulary.counts[self.ids] * (self.ids >= 0)
        self.rates = knowledge.usage.rates(self.ids)
        written = Typography.of(self.texts, self.starts, self.ends)
        self.shapes, self.gaps, self.has_capital = *written, written.has_capital
        self.is_abbreviation = (self.shapes == typography.INITIAL) | (
            self.has_capital & (self.rates["abbreviated"] >= _ABBREVIATED)
        )
        # The dot of "Mr." or "J." ends no sentence, unless a common word follows with a capital.
        continues = self.is_abbreviation[:-1] & ~(self.is_common & self.has_capital)[1:]
        self.gaps[1:-1][continues & (self.gaps[1:-1] == typography.DOT)] = typography.TIGHT_DOT

    def __len__(self) -> int:
        return len(self.starts)

    def token_range(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The first and the last word that each span of characters touches."""
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends) - 1

    def loose_hashes(self, first: Array, last: Array) -> Array:
        """The hash in the loose form of the words from each `first` to its `last`."""
        return hash_spans(LOOSE, self.texts.codes, self.starts[first], self.ends[last])

    @cached_property
    def hashes(self) -> Array:
        """The hash of each word in the loose form."""
        return hash_spans(LOOSE, self.texts.codes, self.starts, self.ends)

    @cached_property
    def is_common(self) -> Array:
        """Which words the wiki mostly writes in lower case."""
        return self.rates["capitalised"] < _COMMON

    @cached_property
    def opens_sentence(self) -> Array:
        """Which words would be capitalised in any case."""
        return self.gaps[:-1] >= typography.QUOTE

    @cached_property
    def sentences(self) -> Array:
        """The number of each word's sentence."""
        return np.cumsum(self.gaps[:-1] >= typography.DOT) - 1

    def sentence_share(self, part: Array, whole: Array) -> Array:
        """For each word: of its sentence's words that are `whole`, the share that are `part`."""
        parts, wholes = (np.bincount(self.sentences, mask) for mask in (part & whole, whole))
        return (parts / np.where(wholes > 0, wholes, np.nan))[self.sentences]

    @cached_property
    def capitals_for_common_words(self) -> Array:
        """For each word, how many common words of its sentence have a capital: 1 in a headline."""
        return self.sentence_share(self.has_capital, self.is_common & ~self.opens_sentence)
