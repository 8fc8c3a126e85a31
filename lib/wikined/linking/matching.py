"""Matching names that stand alone, as in a column. Each is linked as a given span."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from wikined.linking.choices import Ranked
from wikined.linking.documents import Span
from wikined.linking.results import Match, Mention, choices_of
from wikined.linking.traits import Traits
from wikined.store.errors import InputError
from wikined.store.records.record import LONGEST_NAME, cell_text

MATCH_THRESHOLD = 0.8
LEAST_FOR_REVIEW = 0.1
_BETWEEN_CELLS = ", "
_LONGEST_OTHER_NAME = 50

LinkMany = Callable[[list[tuple[str, list[Span]]]], Iterator[list[Mention]]]


def match_names(
    link_many: LinkMany,
    traits: Traits,
    names: Iterable[Any],
    context: Iterable[Any] | None,
    threshold: float,
    limit: int,
) -> list[Match]:
    """`Linker.match`, for a linker that gives its best candidate however unlikely that is."""
    if not isinstance(limit, int) or limit < 1:
        raise InputError(f"the limit must be a whole number from 1 up, not {limit!r}")
    written = [_cell("name", name) for name in _column("names", names)]
    cells = [[]] * len(written) if context is None else _contexts(context, len(written))
    texts = list(map(_with_other_names, written, cells))
    ranked = (choices_of(mentions[0]) if mentions else () for mentions in link_many(texts))
    return list(map(partial(_match, threshold, limit), written, map(traits.weighed, ranked, cells)))


def joined_context(cells: Sequence[str]) -> str:
    """The other cells of a row, as the linker reads them after the name."""
    return _BETWEEN_CELLS.join(_filled(cells))[:LONGEST_NAME]


def query_text(name: str, context: str) -> tuple[str, list[Span]]:
    """The text and the span that stand for a row. A cell that can be no name has no span."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        return "", []
    return name + _BETWEEN_CELLS + context if context else name, [(0, len(name))]


def _with_other_names(name: str, cells: Sequence[str]) -> tuple[str, list[Span]]:
    """A row's text. Other cells that look like names are spans too, and lend their entities."""
    text, spans = query_text(name, joined_context(cells))
    position = spans[0][1] if spans else 0
    for cell in _filled(cells):
        start = position + len(_BETWEEN_CELLS)
        position = start + len(cell)
        if position <= len(text) and cell[0].isupper() and len(cell) <= _LONGEST_OTHER_NAME:
            spans.append((start, position))
    return text, spans


def _match(threshold: float, limit: int, name: str, choices: Ranked) -> Match:
    candidates = tuple(choices[place].candidate() for place in range(min(limit, len(choices))))
    if not candidates or not (best := candidates[0]).confidence:
        return Match(name, None, None, 0.0, "none", candidates)
    if best.confidence >= threshold:
        status = "match"
    else:
        status = "review" if best.confidence >= LEAST_FOR_REVIEW else "none"
    return Match(name, best.entity, best.entity_id, best.confidence, status, candidates)


def _filled(cells: Sequence[str]) -> list[str]:
    return [" ".join(words) for words in map(str.split, cells) if words]


def _column(argument: str, values: Any) -> list[Any]:
    # Iterating over a table gives the names of its columns.
    is_table = isinstance(values, Mapping) or hasattr(values, "columns")
    if is_table or isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{argument} must be a list or a column, not a {type(values).__name__}")
    return list(values)


def _contexts(context: Iterable[Any], count: int) -> list[list[str]]:
    rows = _column("context", context)
    if len(rows) != count:
        raise InputError(f"there are {count} names, but the context has {len(rows)} rows")
    return [
        [_cell("context", cell) for cell in (row if _has_cells(row) else [row])] for row in rows
    ]


def _has_cells(row: object) -> bool:
    return isinstance(row, Iterable) and not isinstance(row, str | Mapping)


def _cell(argument: str, value: Any) -> str:
    try:
        return cell_text({argument: value.as_py() if hasattr(value, "as_py") else value}, argument)
    except TypeError:  # the NA of pandas refuses to be compared
        return ""
    except ValueError as error:
        raise InputError(str(error)) from None
