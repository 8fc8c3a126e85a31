"""Which words of a vocabulary make up a document's context (the paper uses its nouns)."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from wikined.store.arrays import Array
from wikined.store.textfile import read_text

_ENGLISH = ("en", "simple")
# For words that the lexicon lacks: the endings of verbs, adverbs and adjectives.
_NOT_NOUN_ENDINGS = ("ing", "ed", "ize", "ise", "ify", "ly", "able", "ible", "ous", "ive", "al")
# Function words are the most frequent ones, and make up about this much of a text.
_FUNCTION_WORD_SHARE = 0.4
_MOST_FUNCTION_WORDS = 200


def is_english(language: str) -> bool:
    """Whether the rules of English hold for this language code."""
    return language.partition("-")[0] in _ENGLISH


def context_rule(language: str) -> str:
    """What `mark_nouns` marks in this language."""
    return "nouns" if is_english(language) else "informative words"


def mark_nouns(language: str, words: list[str], counts: Array, capitalised: Array) -> Array:
    """For each word, by falling count, whether it is a noun; without a tagger, informative.

    `capitalised` says which words mostly begin with a capital: "Bush" and "May" are not "may".
    """
    if context_rule(language) == "nouns":
        tags = english_lexicon()
        marks = map(_is_noun, words, capitalised.tolist(), [tags] * len(words))
        return np.fromiter(marks, np.bool_, len(words))
    frequent = np.searchsorted(np.cumsum(counts), _FUNCTION_WORD_SHARE * counts.sum())
    informative = np.array([not word.isnumeric() for word in words], np.bool_)
    informative[: min(frequent, _MOST_FUNCTION_WORDS)] = False
    return informative


def _is_noun(word: str, capitalised: bool, tags: dict[str, str]) -> bool:
    if len(word) < 2 or word[0].isdigit():
        return False
    if capitalised:
        return tags.get(word.capitalize(), tags.get(word, "NNP")).startswith("NN")
    if word in tags:
        return tags[word].startswith("NN")
    return not word.endswith(_NOT_NOUN_ENDINGS)


def english_lexicon() -> dict[str, str]:
    """Each word's most frequent Penn tag, read from TextBlob's file: importing it takes seconds."""
    spec = find_spec("textblob")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'textblob'")
    lines = read_text(Path(spec.origin).parent / "en" / "en-lexicon.txt").splitlines()
    rows = (line.split() for line in lines if not line.startswith(";;;"))
    return {row[0]: row[1] for row in rows if len(row) > 1}
