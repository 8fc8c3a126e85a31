"""Checking the spans, candidates and options that users give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import index
from typing import Any, NamedTuple

import numpy as np

from wikined.linking.documents import ListedCandidate, Span
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.records import whole_number

_LEAST_CHARACTERS = 20  # what even an empty text counts for in a batch


class Given(NamedTuple):
    """What a caller gave. `text` is what was `written`, with a stand-in for each lone surrogate."""

    written: str
    text: str
    spans: list[Span] | None
    candidates: list[list[ListedCandidate]] | None


def checked_document(text: Any, spans: object, lists: Sequence[object] | None = None) -> Given:
    """A text with its spans and their lists of candidates, if it has those."""
    clean = checked_text(text)
    given = None if spans is None else checked_spans(clean, spans)
    if lists is not None and (given is None or len(lists) != len(given)):
        raise InputError("candidates need spans, and one list of titles for each span")
    return Given(text, clean, given, None if lists is None else checked_candidates(lists))


def checked_batches(texts: Iterable[Any], characters: int) -> Iterator[list[Given]]:
    """The documents of a stream in batches. A fault is raised after those before it."""
    faults: list[Exception] = []

    def documents() -> Iterator[Given]:
        try:
            for position, (text, spans) in enumerate(_texts_with_spans(texts)):
                try:
                    yield checked_document(text, spans)
                except InputError as error:
                    raise InputError(f"document {position}: {error}") from None
        except Exception as fault:
            faults.append(fault)

    yield from batched(documents(), characters, lambda given: len(given.text) + _LEAST_CHARACTERS)
    if faults:
        raise faults[0]


def checked_text(text: object) -> str:
    """The text, with a stand-in of the same length for each lone surrogate, which has no UTF-8."""
    if not isinstance(text, str):
        raise InputError(f"the text must be a str, not {type(text).__name__}")
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def checked_types(types: str | Iterable[str] | None, known: Sequence[str]) -> frozenset[str] | None:
    """These types in lower case. They may also come as one string with commas."""
    if types is None:
        return None
    if not isinstance(types, Iterable):
        raise InputError(f"types must be a list of names, not {types!r}")
    if not known:
        raise InputError(
            "this model knows no types: it was built by an earlier wikined, its pages have "
            "too few infoboxes to learn them from, or its catalogue has no column for them"
        )
    names = [str(name).strip() for name in (types.split(",") if isinstance(types, str) else types)]
    wanted = frozenset(map(str.lower, names))
    if not wanted or not wanted.issubset(map(str.lower, known)):
        raise InputError(f"types must be among {', '.join(known):.500}, not {','.join(names)!r}")
    return wanted


def checked_spans(text: str, spans: object) -> list[Span]:
    """The spans as pairs of integers. One that is empty or outside the text is refused."""
    return [checked_span(text, span, at) for at, span in enumerate(listed_spans(spans))]


def listed_spans(spans: object) -> list[object]:
    """The spans, each still unchecked."""
    if isinstance(spans, str | Mapping) or not isinstance(spans, Iterable):
        raise InputError(f"the spans must be a list of [start, end], not {spans!r:.60}")
    return list(spans)


def checked_span(text: str, span: Any, position: int) -> Span:
    """One span, from `[start, end]` or `{"start": ..., "end": ...}`."""
    try:
        pair = (span["start"], span["end"]) if isinstance(span, Mapping) else span
        start, end = map(_offset, () if isinstance(pair, str) else pair)
    except (KeyError, TypeError, ValueError):
        raise InputError(
            f"span {position} is {span!r:.80}, not a start and an end: "
            'give two whole numbers, as [0, 9] or {"start": 0, "end": 9}'
        ) from None
    if not 0 <= start < end <= len(text):
        fault = "is empty" if 0 <= end <= start <= len(text) else "lies outside the text"
        raise InputError(
            f"span {position}, [{start}, {end}], {fault}; the text has {len(text)} characters"
        )
    return start, end


def _offset(value: Any) -> int:
    return index(whole_number(value) if isinstance(value, float | np.floating | bool) else value)  # type: ignore[arg-type]


def _texts_with_spans(texts: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """Each text of a stream, with its spans or None."""
    if isinstance(texts, str):
        raise InputError("link_many takes many texts; use link for one")
    # Iterating over these gives the names of their columns, which would be linked as texts.
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputError(
            f"link_many takes texts, not a whole {type(texts).__name__}; "
            'give it one column, such as table["text"], or zip(table["text"], table["spans"])'
        )
    if not isinstance(texts, Iterable):
        raise InputError(f"link_many takes a list or stream of texts, not {texts!r:.60}")
    for item in texts:
        is_pair = isinstance(item, tuple | list) and len(item) == 2
        text, spans = item if is_pair else (item, None)
        yield _from_arrow(text), _from_arrow(spans)


def _from_arrow(value: Any) -> Any:
    """An Arrow column yields its own scalars, not Python's values."""
    return value.as_py() if hasattr(value, "as_py") else value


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
