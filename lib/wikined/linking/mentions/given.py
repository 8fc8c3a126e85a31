"""Checking the spans and candidates that users give."""

from collections.abc import Iterable, Sequence
from operator import index

import numpy as np

from wikined.linking.documents import ListedCandidate, Span
from wikined.store.errors import InputError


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
