"""Finding mentions in raw text, and checking the spans and candidates that users give."""

from collections.abc import Iterable, Sequence
from operator import index

import numpy as np

from wikined.linking.documents import ListedCandidate, Span
from wikined.linking.knowledge import Knowledge
from wikined.store.errors import InputError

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


def checked_spans(text: str, spans: Iterable[Sequence[int]]) -> list[Span]:
    """The spans as pairs of integers. One that is empty or outside the text is refused."""
    checked = []
    for position, span in enumerate(spans):
        try:
            start, end = map(index, span)
        except (TypeError, ValueError):
            raise InputError(f"span {position} is {span!r}, not a start and an end") from None
        if not 0 <= start < end <= len(text):
            fault = "is empty" if 0 <= end <= start <= len(text) else "lies outside the text"
            raise InputError(
                f"span {position}, [{start}, {end}], {fault}; the text has {len(text)} characters"
            )
        checked.append((start, end))
    return checked


def checked_candidates(lists: Iterable[object]) -> list[list[ListedCandidate]]:
    """For each span, its titles or pairs of a title and a count of links."""
    checked = []
    for position, given in enumerate(lists):
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(f"the candidates of span {position} must be a list, not {given!r}")
        checked.append([_checked_candidate(candidate, position) for candidate in given])
    return checked


def _checked_candidate(candidate: object, position: int) -> ListedCandidate:
    match candidate:
        case str(title) | [str(title), None]:
            return ListedCandidate(title)
        case [str(title), int() | np.integer() as links] if links >= 0:
            return ListedCandidate(title, int(links))
    raise InputError(f"span {position}: {candidate!r} is not a title or (title, number of links)")
