"""The words of some texts, with all that the finder knows about each."""

from functools import cached_property

import numpy as np

from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.text import typography
from wikined.text.characters import Texts
from wikined.text.hashing import hash_spans
from wikined.text.surfaces import LOOSE
from wikined.text.tokens import word_lines
from wikined.text.typography import Typography

_ABBREVIATED = 0.4  # a word that is followed by a dot this often is an abbreviation
_COMMON = 0.5  # a word that is capitalised in mid-sentence less often is a common word
_SALT = 0xD6E8FEB86659FD93  # any odd number unrelated to the hash


class Words:
    """Every array has an entry for each word, but `gaps` has one more (see `Typography`).

    `text` joins the texts, each with a line end after it.
    """

    def __init__(self, knowledge: Knowledge, *texts: str) -> None:
        lines = [f"{text}\n" for text in texts]
        self.knowledge, self.text, self.texts = knowledge, "".join(lines), Texts.of_many(lines)
        self.starts, self.ends = knowledge.vocabulary.tokenizer.spans(self.texts)
        self.ids = knowledge.vocabulary.ids_at(self.texts.codes, self.starts, self.ends)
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

    def numbered_in_text(self, hashes: Array, words: Array | slice) -> Array:
        """Numbers that are equal for equal hashes within one text. `words` are their places."""
        salts = self.text_numbers[words].astype(np.uint64) * np.uint64(_SALT)
        return np.unique(hashes + salts, return_inverse=True)[1]

    @cached_property
    def spelt(self) -> list[str]:
        """Each word as the vocabulary spells it."""
        return word_lines(self.texts.codes, self.starts, self.ends).split("\n")[:-1]

    @cached_property
    def text_numbers(self) -> Array:
        """The number of each word's text."""
        return self.texts.offsets.searchsorted(self.starts, "right") - 1

    @cached_property
    def spellings(self) -> Array:
        """A number for each word, the same for its uses within one text."""
        return self.numbered_in_text(self.hashes, slice(None))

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
