"""Records as the rows of an Excel workbook. Every cell is read as text."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wikined.store.errors import InputError
from wikined.store.lines import open_bytes
from wikined.store.records.record import Record, field_name
from wikined.store.records.table import ROWS_BEFORE_HEADER, Grid, find_header

_ZEROS = re.compile("0+")  # the format that shows the number 7 as 007
_CONTROL = re.compile("_x(00[01][0-9A-F])_")  # such as a carriage return, which openpyxl leaves so


def read_workbook(path: Path, needed: Sequence[str]) -> Iterator[Record]:
    """Each row, even an empty one, of the visible sheet that has a needed column."""
    if path.is_fifo():
        raise InputError("a workbook cannot be read from a pipe; name its file")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty")
    with _opened(path, data_only=True) as book:
        yield from _records(path, book, needed)


@contextmanager
def _opened(path: Path, data_only: bool) -> Iterator[Any]:
    """With `data_only`, a cell that has a formula gives its stored result."""
    from openpyxl import load_workbook  # most commands read no workbook

    # It warns of the styles and drop-down lists that it would lose in saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    with open_bytes(path) as file:
        try:
            yield load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
        except InputError:
            raise
        except Exception as error:  # the errors of zip, XML and openpyxl share no other base
            cause = f"{path} cannot be read as a workbook ({error})"
            raise InputError(f"{cause}; save it as .xlsx, without a password") from None


def _records(path: Path, book: Any, needed: Sequence[str]) -> Iterator[Record]:
    tops = {sheet.title: _top(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    fitting = {title: top for title, top in tops.items() if _names_a_field(top, needed)}
    if len(fitting) > 1:
        raise InputError(
            f"{path}: the sheets {' and '.join(map(repr, fitting))} could each be the table; "
            "hide the others, or save one as a file of its own"
        )
    header = find_header(path, "row", fitting or tops, needed)
    _check_formulas_have_results(path, book[header.grid])
    rows = enumerate(_rows(book[header.grid]), 1)
    for number, cells in islice(rows, header.place.number, None):
        if not header.is_repeated_by(cells):
            yield header.record(number, _padded(cells, len(header.names)))


def _check_formulas_have_results(path: Path, sheet: Any) -> None:
    """A script writes formulas without results, and they would be read as empty cells."""
    top = chain.from_iterable(sheet.iter_rows(max_row=ROWS_BEFORE_HEADER))
    stored = (cell for cell in top if hasattr(cell, "coordinate"))
    if empty := {cell.coordinate for cell in stored if (cell.value, cell.data_type) == (None, "n")}:
        with _opened(path, data_only=False) as book:
            for cell in chain.from_iterable(
                book[sheet.title].iter_rows(max_row=ROWS_BEFORE_HEADER)
            ):
                if cell.data_type == "f" and cell.coordinate in empty:
                    raise InputError(
                        f"{path}: the formula in {cell.coordinate} has no stored result; "
                        "open the file in a spreadsheet program and save it"
                    )


def _names_a_field(top: Grid, needed: Sequence[str]) -> bool:
    return any(field_name(cell) in needed for row in top for cell in row)


def _top(sheet: Any) -> Grid:
    rows = list(islice(_rows(sheet), ROWS_BEFORE_HEADER))
    return [_padded(row, max(map(len, rows))) for row in rows]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record too small a size, which would cut the table
    return (list(map(_text, row)) for row in sheet.iter_rows())


def _padded(cells: list[str], width: int) -> list[str]:
    """A workbook stores no empty cells at the end of a row."""
    return cells + [""] * (width - len(cells))


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return _CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float() if value == int(value):
            digits = len(cell.number_format) if _ZEROS.fullmatch(cell.number_format) else 0
            return str(int(value)).zfill(digits)
        case float():
            return f"{value:.15g}"  # the digits that Excel keeps
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
