"""Records as the rows of a CSV or TSV file, as spreadsheets and databases write them."""

import csv
import logging
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.lines import MAX_LINE_LENGTH, NOT_UTF8, fault, is_utf8, open_text, raw_lines
from wikined.store.records.record import Record
from wikined.store.records.table import ROWS_BEFORE_HEADER, find_header

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # in a table of one column, a comma is text
_MAX_HEADER_LENGTH = 100_000
_CODE_FENCE = "```"

_log = logging.getLogger(__name__)

Line = tuple[int, str]


def read_delimited(path: Path, needed: Sequence[str]) -> Iterator[Record | InputError]:
    """Each row under the header, even an empty one, or what is wrong with it."""
    csv.field_size_limit(MAX_LINE_LENGTH)
    with open_text(path) as file:
        lines = raw_lines(path, file)
        top = list(islice(lines, ROWS_BEFORE_HEADER))
        grids = {mark: [_cut(line, mark) for _, line in top] for mark in _SEPARATORS}
        header = find_header(path, "line", grids, needed)
        first, line = top[header.place.number - 1]
        width = len(header.names)
        separator = header.grid if len(_cut(line, header.grid)) > 1 else _NO_SEPARATOR
        # If a space follows each separator, it is no part of the cell.
        padded = line.count(f"{separator} ") == line.count(separator) > 0
        for number, cells in _rows(path, chain(top[first:], lines), separator, padded, width):
            if isinstance(cells, csv.Error):
                yield fault(path, number, f'{cells}; within quotes, write a quote as ""')
            elif not is_utf8(content := "".join(cells)):
                yield fault(path, number, NOT_UTF8)
            elif "".join(cells[width:]).strip():
                cause = f"{len(cells)} cells, but the header has {width}"
                yield fault(path, number, f"{cause}; quote a cell that holds {separator!r}")
            elif content.strip() != _CODE_FENCE and not header.is_repeated_by(cells):
                yield header.record(number, cells)


def _cut(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True))


def _rows(
    path: Path, lines: Iterator[Line], separator: str, padded: bool, width: int
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row with its first line. A stray quote costs that line, not those that it swallowed."""
    taken: list[Line] = []
    again: deque[Line] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=padded, strict=True
            ):
                # In a TSV file that quotes nothing, two quotes may pair up by chance.
                if len(taken) > 1 and all(line.count("\t") == width - 1 > 0 for _, line in taken):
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
            literal = separator in ("\t", _NO_SEPARATOR)
            yield number, line.rstrip("\r\n").split(separator) if literal else error
