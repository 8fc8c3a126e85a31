"""Cells that hold several values, separated in whatever way their column's author chose."""

import ast
import re
from collections import Counter
from enum import Enum, auto
from typing import Any

from wikined.store.records.record import cell_text

_LIST_OPENINGS = ("['", '["', "[{", "[]")
# A separator within brackets belongs to the name, as in "t(9;22)". So does a comma within a
# number, or before a suffix such as "Inc.".
_OUTSIDE_BRACKETS = r"(?![^()]{0,100}\))"
_SEMICOLON = re.compile(rf"[;；]{_OUTSIDE_BRACKETS}")
_ANY_COMMA = re.compile(r"[,，、]")
_SUFFIX = r"\s*(?:inc|ltd|llc|llp|plc|corp|co|jr|sr|the)\.?\s*(?:,|$)"
_COMMA = re.compile(rf"(?!(?<=\d),\d)[,，、](?!{_SUFFIX}){_OUTSIDE_BRACKETS}", re.IGNORECASE)
_NO_VALUE = re.compile(r"#?n/a|n\.a\.?|[\W_]*", re.IGNORECASE)
# Among other values, one of these may be a name.
_EMPTY_CELLS = {"none", "null", "nil", "nan", "tbd", "tba", "unknown", "not applicable"}


class _Commas(Enum):
    """What the commas of one cell seem to do."""

    JOIN = auto()
    SEPARATE = auto()
    UNCLEAR = auto()


class ListColumn:
    """One column of one file. `observe` all its rows, then ask for the `values` of each.

    A line break always separates. So does the first of "|", ";" and "," that the column uses.
    """

    def __init__(self, field: str) -> None:
        self._field = field
        self._has_bars = self._has_semicolons = False
        self._commas: Counter[_Commas] = Counter()
        self._na_cells = 0

    def observe(self, fields: dict[str, Any], title: str) -> None:
        """Note how a row's cell is written."""
        if not isinstance(cell := fields.get(self._field), str):
            return
        if (cell := cell.strip()).startswith(_LIST_OPENINGS):
            return
        self._has_bars |= "|" in cell
        self._has_semicolons |= bool(_SEMICOLON.search(cell))
        self._na_cells += cell.lower() == "na"
        lines = cell.splitlines()
        for line in filter(_COMMA.search, lines):
            self._commas[_Commas.JOIN if len(lines) > 1 else _commas_in(line, title)] += 1

    def values(self, fields: dict[str, Any], title: str) -> list[Any]:
        """A row's values, without placeholders. Raises ValueError if they cannot be told apart."""
        if not isinstance(values := fields.get(self._field), list):
            values = self._split(cell_text(fields, self._field).strip(), title)
        values = [value for value in values if not _NO_VALUE.fullmatch(str(value).strip())]
        return [] if len(values) == 1 and self._is_empty(str(values[0]).lower()) else values

    def _is_empty(self, cell: str) -> bool:
        # R writes NA in every empty cell. In a single row it is rather North America, or sodium.
        return cell in _EMPTY_CELLS or (cell == "na" and self._na_cells > 1)

    def _split(self, cell: str, title: str) -> list[Any]:
        if cell.startswith(_LIST_OPENINGS):
            try:
                return list(ast.literal_eval(cell))
            except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                message = f'"{self._field}" begins like a list, but is none: {cell:.40}'
                raise ValueError(message) from None
        lines = cell.splitlines()
        if self._has_bars:
            return [value for line in lines for value in line.split("|")]
        if self._has_semicolons:
            return [value for line in lines for value in _SEMICOLON.split(line)]
        return self._split_at_commas(cell, title) if len(lines) == 1 else lines

    def _split_at_commas(self, cell: str, title: str) -> list[str]:
        if not _COMMA.search(cell) or (commas := _commas_in(cell, title)) == _Commas.JOIN:
            return [cell]
        joining, separating = self._commas[_Commas.JOIN], self._commas[_Commas.SEPARATE]
        if joining and not separating:
            return [cell]
        if separating and (not joining or (commas == _Commas.SEPARATE and separating >= joining)):
            return _COMMA.split(cell)
        raise ValueError(
            f'"{self._field}" may be one name or several: {cell!r:.60}. Put "|" between the names '
            'in this column, or end this cell with "|" if its commas belong to the names'
        )


class LinksColumn(ListColumn):
    """Its commas need no judgement: a title that is cut at one still gives the same words."""

    def _split_at_commas(self, cell: str, title: str) -> list[str]:
        return _ANY_COMMA.split(cell)


def _commas_in(cell: str, title: str) -> _Commas:
    parts = [part.strip() for part in _COMMA.split(cell) if part.strip()]
    if len(parts) < 2 or title in parts[1:]:
        return _Commas.SEPARATE
    if _is_inverted([_words(part) for part in parts], _words(title)):
        return _Commas.JOIN
    # An abbreviation after a comma may be a state or a degree, but none stands before one.
    opens_with_code = parts[0].isupper() and " " not in parts[0] and not title.isupper()
    return _Commas.SEPARATE if len(parts) > 2 or opens_with_code else _Commas.UNCLEAR


def _is_inverted(parts: list[list[str]], title: list[str]) -> bool:
    """Whether they are the title turned round, as "Okonkwo, Adaeze" and "Okonkwo, A." are."""
    if sorted(word for part in parts for word in part) == sorted(title):
        return True
    if len(parts) != 2 or not all(parts):
        return False
    last, first = parts
    return len(last) < len(title) and title[-len(last) :] == last and first[0][0] == title[0][0]


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())
