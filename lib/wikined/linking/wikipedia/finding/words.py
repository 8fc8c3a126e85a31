"""What the wiki knows about each word of a text: how it is written, and where it stands."""

from functools import cached_property

import numpy as np

from wikined.linking.text import Text
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.text import typography

_ABBREVIATED = 0.4  # a word that is followed by a dot this often is an abbreviation
_COMMON = 0.5  # a word that is capitalised in mid-sentence less often is a common word
_SALT = 0xD6E8FEB86659FD93  # any odd number unrelated to the hash


class Words:
    """Every array has an entry for each word of the `text`, but `gaps` has one more."""

    def __init__(self, knowledge: Knowledge, text: Text) -> None:
        self.knowledge, self.text = knowledge, text
        self.starts, self.ends, self.ids = text.starts, text.ends, text.word_ids
        self.shapes, self.gaps, self.has_capital = text.shapes, text.gaps.copy(), text.has_capital
        self.counts = knowledge.vocabulary.counts[self.ids] * (self.ids >= 0)
        self.rates = knowledge.usage.rates(self.ids)
        self.is_abbreviation = (self.shapes == typography.INITIAL) | (
            self.has_capital & (self.rates["abbreviated"] >= _ABBREVIATED)
        )
        # The dot of "Mr." or "J." ends no sentence, unless a common word follows with a capital.
        continues = self.is_abbreviation[:-1] & ~(self.is_common & self.has_capital)[1:]
        self.gaps[1:-1][continues & (self.gaps[1:-1] == typography.DOT)] = typography.TIGHT_DOT

    def __len__(self) -> int:
        return len(self.starts)

    def numbered_in_text(self, hashes: Array, words: Array | slice) -> Array:
        """Numbers that are equal for equal hashes within one text. `words` are their places."""
        salts = self.text.text_numbers[words].astype(np.uint64) * np.uint64(_SALT)
        return np.unique(hashes + salts, return_inverse=True)[1]

    @cached_property
    def spellings(self) -> Array:
        """A number for each word, the same for its uses within one text."""
        return self.numbered_in_text(self.text.hashes, slice(None))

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
