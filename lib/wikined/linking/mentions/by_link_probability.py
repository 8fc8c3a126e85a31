"""The finder of format version 1: the phrases that editors link often enough."""

import numpy as np

from wikined.linking.documents import Span
from wikined.linking.knowledge import Knowledge

MIN_LINK_PROBABILITY = 0.15


def find_mentions(knowledge: Knowledge, text: str, concepts: bool) -> dict[Span, bool]:
    """The mentions in order, and whether each is a name. Of two that overlap, the longer stays."""
    tokens = knowledge.vocabulary.tokenizer.tokenize(text)
    starts, ends, probability = knowledge.dictionary.find_surfaces(text, tokens)
    likely = np.flatnonzero(probability >= MIN_LINK_PROBABILITY)
    order = likely[np.lexsort((-probability[likely], (starts - ends)[likely]))]
    taken = bytearray(len(text))
    found = {}
    for start, end in zip(starts[order].tolist(), ends[order].tolist(), strict=True):
        is_name = not text[start:end].islower()
        if (is_name or concepts) and taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            found[start, end] = is_name
    return dict(sorted(found.items()))
