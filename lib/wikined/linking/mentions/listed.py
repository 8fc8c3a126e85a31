"""Finding the names of a short list, whatever a finder makes of them."""

from collections.abc import Callable, Sequence

import numpy as np

from wikined.linking.cleaning import without_addresses
from wikined.linking.mentions.whole_text import Found
from wikined.linking.short_forms import merged
from wikined.text.characters import Texts
from wikined.text.hashing import hash_texts, prefix_hashes
from wikined.text.matching import PhraseSet
from wikined.text.surfaces import LOWER
from wikined.text.tokens import Tokenizer


def phrases_of(names: Sequence[str]) -> PhraseSet:
    """The set of these names, in any case."""
    texts = Texts.of_many(names)
    return PhraseSet.build(np.unique(hash_texts(LOWER, texts)), [prefix_hashes(texts)])


def add_listed(text: str, found: Found, phrases: PhraseSet, fits: Callable[[str], object]) -> Found:
    """The mentions, with each phrase that `fits` as it is written and lies in no longer one."""
    texts = Texts.of(without_addresses(text))
    matches = phrases.find(texts, *Tokenizer("").spans(texts))
    spans = zip(matches.starts.tolist(), matches.ends.tolist(), strict=True)
    return merged(found, {(start, end): True for start, end in spans if fits(text[start:end])})
