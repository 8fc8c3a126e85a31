"""Writing rows as a table. Whatever the format, a user's text stays text."""

import csv
import gzip
import json
import math
import re
import sys
from collections.abc import Collection, Iterable
from datetime import date, time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from wikined.app.terminal import printable, table
from wikined.store.atomic import atomic_file
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.lines import is_gzip
from wikined.store.records import field_name

SEPARATORS = {"csv": ",", "tsv": "\t"}
ROWS_PER_GROUP = 20_000
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's limits
_COLUMN_WIDTH = 22
# What a spreadsheet would run. A number, or the id "-" of standard input, is harmless.
_FORMULA = re.compile(r"(?!-?[0-9.]*\Z)(\s*[-=+@＝＋－＠]|[\t\r])")

Row = dict[str, Any]
Columns = dict[str, Any]  # the type of each: str, int, float, or one of Arrow's


def write_rows(out: Path | None, out_format: str, columns: Columns, rows: Iterable[Row]) -> None:
    """Write to standard output, or to a file that appears only once it is whole."""
    if out is None:
        _write_text(sys.stdout, out_format, columns, rows)
        return
    with atomic_file(out) as partial:
        if out_format == "xlsx":
            _write_workbook(partial, columns, rows)
        elif out_format == "parquet":
            _write_parquet(partial, columns, rows)
        else:
            opener: Any = gzip.open if is_gzip(out) else open
            with opener(partial, "wt", encoding="utf-8", newline="") as file:
                _write_text(file, out_format, columns, rows)


def carried_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """The output's column for each of the input's: `input_url` where it has a `url` of its own."""
    columns = {name: name for name in names}
    used = {*taken, *map(field_name, columns)}
    for name in columns:
        if field_name(name) in taken:
            while field_name(columns[name]) in used:
                columns[name] = f"input_{columns[name]}"
            used.add(field_name(columns[name]))
    return columns


def as_json(value: Any) -> Any:
    """A kept value in JSON's types. Parquet also has dates and decimals, and pandas writes NaN."""
    match value:
        case dict():
            return {name: as_json(inner) for name, inner in value.items()}
        case list() | tuple():
            return [as_json(inner) for inner in value]
        case float():
            return value if math.isfinite(value) else None
        case str() | int() | None:
            return value
        case date() | time():
            return value.isoformat()
    return str(value)


def as_string(value: object) -> str | None:
    plain = as_json(value)
    return plain if isinstance(plain, str | None) else json.dumps(plain, ensure_ascii=False)


def write_cells(file: TextIO, rows: Iterable[Iterable[object]], separator: str) -> None:
    """Every string is quoted, so that no spreadsheet cuts it at a separator of its own."""
    writer = csv.writer(
        file, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    on_terminal = file.isatty()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = f"'{value}" if _FORMULA.match(value) else value
        return printable(text) if on_terminal else text

    writer.writerows(map(cell, row) for row in rows)


def _write_text(file: TextIO, out_format: str, columns: Columns, rows: Iterable[Row]) -> None:
    if out_format == "jsonl":
        for row in rows:
            print(json.dumps({name: as_json(row.get(name)) for name in columns}), file=file)
        return
    lines = chain([list(columns)], (_cells(row, columns) for row in rows))
    if out_format == "text":
        print(table(list(map(_shown, line)) for line in lines), file=file)
    else:
        write_cells(file, lines, SEPARATORS[out_format])


def _shown(cell: object) -> object:
    return f"{cell:.2f}" if isinstance(cell, float) else "" if cell is None else cell


def _cells(row: Row, columns: Columns) -> list[Any]:
    return [
        as_string(row.get(name)) if kind is str else row.get(name) for name, kind in columns.items()
    ]


def _write_parquet(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema({name: types.get(kind, kind) for name, kind in columns.items()})
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for group in batched((_cells(row, columns) for row in rows), ROWS_PER_GROUP):
            writer.write_table(pa.table(list(map(list, zip(*group, strict=True))), schema=schema))


def _write_workbook(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    from xlsxwriter import Workbook

    with (
        TemporaryDirectory() as scratch,
        path.open("wb") as file,
        Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        # In a column with the format of text, an id that a reviewer types keeps its zeros.
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for place, kind in enumerate(columns.values()):
            sheet.set_column(place, place, _COLUMN_WIDTH, as_text if kind is str else None)
        lines = chain([list(columns)], (_cells(row, columns) for row in rows))
        for number, cells in enumerate(lines):
            _check_fits_a_sheet(number, cells)
            for place, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(number, place, cell)
                elif cell and cell.startswith("<r>") and cell.endswith("</r>"):
                    sheet.write_rich_string(number, place, *cell.partition("r"))  # or it is markup
                elif cell:
                    sheet.write_string(number, place, cell)


def _check_fits_a_sheet(number: int, cells: list[Any]) -> None:
    """The library would cut the table without an error."""
    longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
    if number >= _SHEET_ROWS or len(cells) > _SHEET_COLUMNS or longest > _CELL_CHARACTERS:
        raise InputError(
            f"row {number + 1:,} does not fit a workbook, which holds {_SHEET_ROWS:,} rows of "
            f"{_SHEET_COLUMNS:,} cells of {_CELL_CHARACTERS:,} characters; write CSV or Parquet"
        )
