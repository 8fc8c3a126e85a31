"""The finder of format version 1: the phrases that editors link often enough."""

import re
from collections.abc import Sequence

import numpy as np

from wikined.linking.documents import Span
from wikined.linking.wikipedia.knowledge import Knowledge

MIN_LINK_PROBABILITY = 0.15
_LOOSE_SIGN = re.compile(r"^[^\w\s]+\s|\s[.,;:]$|,$")


def find_mentions(
    knowledge: Knowledge, texts: Sequence[str], concepts: bool
) -> list[dict[Span, bool]]:
    """Each text's mentions in order, and whether each is a name."""
    return [_find_in(knowledge, text, concepts) for text in texts]


def _find_in(knowledge: Knowledge, text: str, concepts: bool) -> dict[Span, bool]:
    """Of two that overlap, the longer stays."""
    tokens = knowledge.vocabulary.tokenizer.tokenize(text)
    starts, ends, probability = knowledge.dictionary.find_surfaces(text, tokens)
    likely = np.flatnonzero(probability >= MIN_LINK_PROBABILITY)
    order = likely[np.lexsort((-probability[likely], (starts - ends)[likely]))]
    taken = bytearray(len(text))
    found = {}
    for start, end in zip(starts[order].tolist(), ends[order].tolist(), strict=True):
        is_name = not text[start:end].islower()
        is_wanted = (is_name or concepts) and not _has_stray_sign(text, start, end)
        if is_wanted and taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            found[start, end] = is_name
    return dict(sorted(found.items()))


def _has_stray_sign(text: str, start: int, end: int) -> bool:
    """Whether a match took in the sentence's punctuation, as ". It" does for the title ".it"."""
    follows_word = not text[start].isalnum() and text[max(start - 1, 0) : start].isalnum()
    return (follows_word and text[start] in ".,;:!?") or bool(_LOOSE_SIGN.search(text[start:end]))
