"""Records as the rows of a CSV or TSV file, as spreadsheets and databases write them."""

import csv
import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wikined.store.errors import InputError
from wikined.store.lines import MAX_LINE_LENGTH, NOT_UTF8, fault, is_utf8, open_text, raw_lines
from wikined.store.records.record import Record, field_name, lacking

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # in a table of one column, a comma is text
_LINES_BEFORE_HEADER = 30
_MAX_HEADER_LENGTH = 100_000
_MAX_NAME_LENGTH = 100  # so that no long text is lower-cased and cached as a name
_CODE_FENCE = "```"

_log = logging.getLogger(__name__)

Line = tuple[int, str]


class _Header(NamedTuple):
    line: int
    names: list[str]
    separator: str
    padded: bool  # a space follows each separator, and is no part of the cell


def read_delimited(
    path: Path, needed: Sequence[str], keep_empty: bool
) -> Iterator[Record | InputError]:
    """Each row under the header, or what is wrong with it. A short row lacks its last fields."""
    csv.field_size_limit(MAX_LINE_LENGTH)
    with open_text(path) as file:
        lines = raw_lines(path, file)
        top = list(islice(lines, _LINES_BEFORE_HEADER))
        header = _find_header(path, top, needed)
        width = len(header.names)
        keep_empty &= width == 1
        for number, cells in _rows(path, chain(top[header.line :], lines), header):
            if isinstance(cells, csv.Error):
                yield fault(path, number, f'{cells}; within quotes, write a quote as ""')
            elif not is_utf8(content := "".join(cells)):
                yield fault(path, number, NOT_UTF8)
            elif "".join(cells[width:]).strip():
                cause = f"{len(cells)} cells, but the header has {width}"
                yield fault(path, number, f"{cause}; quote a cell that holds {header.separator!r}")
            elif width > 1 and all(map(_is_named, cells, header.names)) and len(cells) >= width:
                continue  # joined files repeat their header
            elif content.strip() not in ("", _CODE_FENCE) or (keep_empty and cells == [""]):
                yield Record(dict(zip(header.names, cells, strict=False)), path, "line", number)


def _is_named(cell: str, name: str) -> bool:
    return len(cell) <= _MAX_NAME_LENGTH and field_name(cell) == name


def _find_header(path: Path, top: list[Line], needed: Sequence[str]) -> _Header:
    """The first line that names a needed field, cut at the separator that gives the most names."""
    readings = [_as_header(*line, separator) for line in top for separator in _SEPARATORS]
    readings = [reading for reading in readings if reading.names]
    if not readings:
        raise InputError(f"{path} is empty")
    fitting = [reading for reading in readings if not set(reading.names).isdisjoint(needed)]
    header = min(fitting or readings, key=lambda reading: (reading.line, -len(reading.names)))
    if len(header.names) == 1:  # a lone name may be the title of a table below
        header = next((later for later in fitting if _heads_a_table(later, dict(top))), header)
    if not is_utf8("".join(header.names)):
        raise fault(path, header.line, NOT_UTF8)
    if not fitting:
        raise lacking(f"{path}, line {header.line}", needed, header.names)
    if twice := [name for name, times in Counter(header.names).items() if name and times > 1]:
        raise fault(path, header.line, f'two columns are named "{twice[0]}"')
    return header


def _heads_a_table(header: _Header, lines: dict[int, str]) -> bool:
    """Whether a line stands between an empty row and a row of as many cells."""
    above, line, below = (lines.get(header.line + step, "") for step in (-1, 0, 1))
    is_set_off = not above.strip(f"{_SEPARATORS} \r\n")
    return is_set_off and 0 < line.count(header.separator) <= below.count(header.separator)


def _as_header(number: int, line: str, separator: str) -> _Header:
    line = line[:_MAX_HEADER_LENGTH]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    names = [field_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    padded = line.count(f"{separator} ") == line.count(separator) > 0
    return _Header(number, names, separator if len(cells) > 1 else _NO_SEPARATOR, padded)


def _rows(
    path: Path, lines: Iterator[Line], header: _Header
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row with its first line. A stray quote costs that line, not those that it swallowed."""
    taken: list[Line] = []
    again: deque[Line] = deque()
    tabs = len(header.names) - 1

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=header.separator, skipinitialspace=header.padded, strict=True
            ):
                # In a TSV file that quotes nothing, two quotes may pair up by chance.
                if len(taken) > 1 and all(line.count("\t") == tabs > 0 for _, line in taken):
                    first, last = taken[0][0], taken[-1][0]
                    _log.warning("%s: quotes make one row of lines %d to %d", path, first, last)
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Many programs that write tabs, or one text a line, never quote.
            literal = header.separator in ("\t", _NO_SEPARATOR)
            yield number, line.rstrip("\r\n").split(header.separator) if literal else error
