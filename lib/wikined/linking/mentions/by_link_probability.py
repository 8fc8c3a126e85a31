"""Finding mentions by how often editors link their words."""

import numpy as np

from wikined.linking.documents import Span
from wikined.linking.knowledge import Knowledge

MIN_LINK_PROBABILITY = 0.15


def find_mentions(knowledge: Knowledge, text: str) -> list[Span]:
    """The surfaces that editors link often enough. Of two that overlap, the longer one stays."""
    tokens = knowledge.vocabulary.tokenizer.tokenize(text)
    starts, ends, probability = knowledge.dictionary.find_surfaces(text, tokens)
    likely = np.flatnonzero(probability >= MIN_LINK_PROBABILITY)
    order = likely[np.lexsort((-probability[likely], (starts - ends)[likely]))]
    taken = bytearray(len(text))
    spans = []
    for start, end in zip(starts[order].tolist(), ends[order].tolist(), strict=True):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            spans.append((start, end))
    return sorted(spans)
