"""The one way of reading records: CSV, TSV, workbooks, JSON and Parquet, gzipped or not."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.lines import suffix
from wikined.store.records.delimited import read_delimited
from wikined.store.records.json_objects import read_json
from wikined.store.records.parquet import read_parquet
from wikined.store.records.record import Record, field_name, lacking, whole_number
from wikined.store.records.workbook import read_workbook

__all__ = [
    "FORMATS",
    "OnFault",
    "Record",
    "field_name",
    "is_table",
    "read_every_row",
    "read_records",
    "refuse",
    "whole_number",
]

# By `store.lines.suffix`. A reader tells separators, and lines from arrays, by the content.
FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".jsonlines": "jsonl",
    ".ldjson": "jsonl",
    ".jl": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}

OnFault = Callable[[InputError], None]


def is_table(path: Path) -> bool:
    """Whether a file's name is that of a table, and so not of a MediaWiki dump."""
    return suffix(path) in FORMATS


def refuse(error: InputError) -> None:
    """Stop at the first faulty record."""
    raise error from None


def read_records(
    path: Path,
    needed: Sequence[str],
    *,
    file_format: str | None = None,
    on_fault: OnFault = refuse,
    keep_empty: bool = False,
) -> Iterator[Record]:
    """Stream the records of a file. Each has at least one of the `needed` fields, perhaps empty.

    `file_format` is one of the values of `FORMATS`, and by default follows the file's name.
    The error of a faulty record goes to `on_fault`; if that returns, reading goes on. A fault of
    the whole file, such as a header without a needed field, is always raised.
    With `keep_empty`, the row `""` of a table with one column counts, unlike an empty line.
    """
    needed = [field_name(name) for name in needed]
    for record in _read(path, needed, file_format):
        if isinstance(record, InputError):
            on_fault(record)
        elif record.is_blank and not (keep_empty and _is_empty_cell(record)):
            continue
        elif record.fields.keys().isdisjoint(needed):
            on_fault(lacking(record.place, needed, record.fields))
        else:
            yield record


def read_every_row(path: Path, column: str) -> Iterator[Record]:
    """The records of a file, even those that lack this column, for writing them out again.

    An empty row counts only in a table of one column, where it is an empty cell, and not as padding
    at the table's end.
    """
    empty: list[Record] = []
    for record in _read(path, [field_name(column)], None):
        if isinstance(record, InputError):
            raise record
        if not record.is_blank or _is_empty_cell(record):
            yield from empty
            yield record
            empty.clear()
        elif len(record.header) == 1:
            empty.append(record)


def _read(path: Path, needed: list[str], file_format: str | None) -> Iterator[Record | InputError]:
    match file_format or FORMATS.get(suffix(path)):
        case "csv":
            return read_delimited(path, needed)
        case "xlsx":
            return read_workbook(path, needed)
        case "jsonl":
            return read_json(path)
        case "parquet":
            return read_parquet(path, needed)
    raise InputError(f"{path} is not a .csv, .tsv, .xlsx, .json, .jsonl or .parquet file")


def _is_empty_cell(record: Record) -> bool:
    """Whether it is the line `""` of a text file with one column."""
    return record.unit == "line" and len(record.header) == 1 and record.cells == [""]
