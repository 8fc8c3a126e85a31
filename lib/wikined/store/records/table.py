"""What CSV files and workbooks share: finding the header, and naming the cells under it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wikined.store.errors import InputError
from wikined.store.lines import NOT_UTF8, is_utf8
from wikined.store.records.record import Record, field_name, lacking

ROWS_BEFORE_HEADER = 30
_MAX_NAME_LENGTH = 100  # so that no long text is lower-cased and cached as a name

Grid = list[list[str]]  # the cells of a table's first rows


class Header(NamedTuple):
    """A row that names the columns. `grid` tells from which of the given grids it is."""

    place: Record
    grid: str
    written: list[str]
    names: list[str]

    def record(self, number: int, cells: list[str]) -> Record:
        """A row below it. A short one lacks its last fields."""
        fields = dict(zip(self.names, cells, strict=False))
        path, unit, is_blank = self.place.path, self.place.unit, not any(map(str.strip, cells))
        return Record(fields, path, unit, number, self.written, cells, is_blank)

    def is_repeated_by(self, cells: list[str]) -> bool:
        """Whether a row is the header again, as in files that were joined."""
        return len(cells) >= len(self.names) > 1 and all(
            len(cell) <= _MAX_NAME_LENGTH and field_name(cell) == name
            for cell, name in zip(cells, self.names, strict=False)
        )


def find_header(path: Path, unit: str, grids: dict[str, Grid], needed: Sequence[str]) -> Header:
    """The first row that names a needed field, from the grid in which it has the most names."""
    rows = [
        _as_header(Record({}, path, unit, number), key, cells)
        for key, grid in grids.items()
        for number, cells in enumerate(grid, 1)
        if "".join(cells).strip()
    ]
    if not rows:
        raise InputError(f"{path} is empty")
    rows.sort(key=lambda row: (row.place.number, -len(row.names)))
    fitting = [row for row in rows if not set(row.names).isdisjoint(needed)]
    header = (fitting or rows)[0]
    if sum(map(bool, header.names)) == 1:  # a lone name may be the title of a table below
        tables = (row for row in fitting or rows if _heads_a_table(row, grids[row.grid]))
        header = next(tables, header)
    if not is_utf8("".join(header.names)):
        raise header.place.fault(NOT_UTF8)
    if not fitting:
        raise lacking(header.place.place, needed, header.names)
    if twice := [name for name, times in Counter(header.names).items() if name and times > 1]:
        raise header.place.fault(f'two columns are named "{twice[0]}"')
    return header


def _as_header(place: Record, grid: str, cells: list[str]) -> Header:
    width = max(number for number, cell in enumerate(cells, 1) if cell.strip())
    return Header(place, grid, cells[:width], list(map(field_name, cells[:width])))


def _heads_a_table(header: Header, grid: Grid) -> bool:
    """Whether a row of several names stands between an empty row and one of as many cells."""
    above, row, below = [[], *grid, []][header.place.number - 1 :][:3]
    return not "".join(above).strip() and len(header.names) > 1 and len(row) <= len(below)
