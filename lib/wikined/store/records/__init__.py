"""The one way of reading records: CSV, TSV, JSON Lines, JSON arrays and Parquet, gzipped or not."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.lines import suffix
from wikined.store.records.delimited import read_delimited
from wikined.store.records.json_objects import read_json
from wikined.store.records.parquet import read_parquet
from wikined.store.records.record import Record, field_name, lacking, whole_number

__all__ = [
    "FORMATS",
    "OnFault",
    "Record",
    "field_name",
    "is_table",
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
    match file_format or FORMATS.get(suffix(path)):
        case "csv":
            found = read_delimited(path, needed, keep_empty)
        case "jsonl":
            found = read_json(path)
        case "parquet":
            found = read_parquet(path, needed)
        case _:
            raise InputError(f"{path} is not a .csv, .tsv, .json, .jsonl or .parquet file")
    for record in found:
        if isinstance(record, InputError):
            on_fault(record)
        elif record.fields.keys().isdisjoint(needed):
            on_fault(lacking(record.place, needed, record.fields))
        else:
            yield record
