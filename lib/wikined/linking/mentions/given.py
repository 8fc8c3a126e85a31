"""Checking the spans, candidates and options that users give."""

from collections.abc import Iterable, Sequence
from operator import index

import numpy as np

from wikined.kb.entity_types import TYPES, EntityTypes
from wikined.linking.documents import ListedCandidate, Span
from wikined.store.errors import InputError


def checked_text(text: object) -> str:
    """The text, with a stand-in of the same length for each lone surrogate, which has no UTF-8."""
    if not isinstance(text, str):
        raise InputError(f"the text must be a str, not {type(text).__name__}")
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def checked_types(types: str | Iterable[str] | None, model: EntityTypes) -> frozenset[int] | None:
    """The codes of these types, which may also come as one string with commas."""
    if types is None:
        return None
    if not isinstance(types, Iterable):
        raise InputError(f"types must be a list of names, not {types!r}")
    names = [str(name).strip() for name in (types.split(",") if isinstance(types, str) else types)]
    if not names or any(name.lower() not in TYPES for name in names):
        raise InputError(f"types must be among {', '.join(TYPES)}, not {','.join(names)!r}")
    if not model.known:
        raise InputError(
            "this model knows no types: it was built by an earlier wikined, or its pages have "
            "too few infoboxes to learn them from"
        )
    return frozenset(TYPES.index(name.lower()) for name in names)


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
