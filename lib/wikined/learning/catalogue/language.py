"""Which words are common words, so that "Nice" and "Reading" are not found in every text."""

from pathlib import Path

import numpy as np

from wikined.kb.usage import WordUsage
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.catalogue.entry_names import WordClass
from wikined.store.parts import has_part
from wikined.text.nouns import english_lexicon

_FUNCTION_TAGS = ("CC", "DT", "EX", "IN", "PDT", "PRP", "PRP$", "TO", "WDT", "WP", "WRB")
_AUXILIARIES = ("is", "are", "was", "were", "be", "been", "has", "have", "had", "s")
_FINITE_TAGS = ("MD", "VBD", "VBZ")
_MOST_COMMON_WORDS = 100_000
_FUNCTION_WORDS = 50
_MOST_CAPITALISED = 0.8  # of a common word's uses in mid-sentence


def word_classes(model: Path, language: str) -> dict[str, WordClass]:
    """The common words of the base, and in English those of the lexicon."""
    classes = _of_base(model) if has_part(model, "usage") else {}
    if language == "en":
        tags = english_lexicon()
        classes |= {word: _of_tag(word, tag) for word, tag in tags.items() if word.islower()}
    return classes


def proper_nouns(language: str) -> set[str]:
    """The words, in lower case, that the English lexicon has as names."""
    tags = english_lexicon() if language == "en" else {}
    return {word.lower() for word, tag in tags.items() if tag == "NNP" and word.istitle()}


def _of_tag(word: str, tag: str) -> WordClass:
    if tag in _FINITE_TAGS or word in _AUXILIARIES:
        return WordClass.VERB
    if tag in _FUNCTION_TAGS:
        return WordClass.FUNCTION
    is_noun = tag.startswith("NN") and not word.endswith("ing")
    return WordClass.NOUN if is_noun else WordClass.OTHER


def _of_base(model: Path) -> dict[str, WordClass]:
    vocabulary = Vocabulary(model)
    ids = np.arange(min(len(vocabulary), _MOST_COMMON_WORDS))
    common = ids[WordUsage(model).rates(ids)["capitalised"] < _MOST_CAPITALISED]
    classes = np.where(vocabulary.is_noun[common], WordClass.NOUN, WordClass.OTHER)
    classes[(common < _FUNCTION_WORDS) & (classes == WordClass.OTHER)] = WordClass.FUNCTION
    return dict(zip(map(vocabulary.word, common.tolist()), map(WordClass, classes), strict=True))
