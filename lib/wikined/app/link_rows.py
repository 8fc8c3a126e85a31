"""The results of `wikined link` as a table with one row a mention: CSV, TSV or Parquet."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import date, time
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple, TextIO, get_args, get_origin, get_type_hints

from wikined.app.terminal import printable
from wikined.linking.results import Explanation, Mention
from wikined.store.batches import batched

_ROWS_PER_GROUP = 20_000
_MENTION_FIELDS = [field.name for field in fields(Mention)]
_FLAT_FIELDS = [name for name in _MENTION_FIELDS if name != "candidates"]
_OWN_COLUMNS = {"id", "explanation", *_MENTION_FIELDS}
# What a spreadsheet would run. A number, or the id "-" of standard input, is harmless.
_FORMULA = re.compile(r"(?!-?[0-9.]*\Z)(\s*[-=+@＝＋－＠]|[\t\r])")

Row = dict[str, Any]


class Linked(NamedTuple):
    """A document and its mentions, as plain data."""

    id: str | int
    text: str
    mentions: list[Row]
    kept: dict[str, Any]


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


def flat_row(mention: Mention) -> Row:
    """A mention without its candidates, which then need not be made."""
    return {name: getattr(mention, name) for name in _FLAT_FIELDS}


def header_line(keep: list[str], separator: str) -> str:
    """The first line of CSV or TSV."""
    line = StringIO()
    _write_cells(line, [_delimited_columns(keep)], separator)
    return line.getvalue()


def print_delimited(results: Iterable[Linked], keep: list[str], separator: str) -> None:
    """The lines that follow it."""
    columns = _delimited_columns(keep)
    _write_cells(sys.stdout, (map(row.get, columns) for row in _rows(results, keep)), separator)


def _delimited_columns(keep: list[str]) -> list[str]:
    return ["id", *_FLAT_FIELDS, *_kept_columns(keep).values()]


def _write_cells(file: TextIO, rows: Iterable[Iterable[object]], separator: str) -> None:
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


def parquet_rows(results: Iterable[Linked], keep: list[str]) -> Any:
    """The results as an Arrow table. The explanation is null without --explain."""
    import pyarrow as pa

    return pa.Table.from_pylist(list(_rows(results, keep)), schema=_schema(keep))


def write_parquet(tables: Iterable[Any], keep: list[str], path: Path) -> None:
    """Join the tables of `parquet_rows` in one file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, _schema(keep), compression="zstd") as writer:
        for group in batched(tables, _ROWS_PER_GROUP, len):
            writer.write_table(pa.concat_tables(group))


def _schema(keep: list[str]) -> Any:
    import pyarrow as pa

    def struct(result: Any) -> dict[str, Any]:
        hints = get_type_hints(result)
        return {name: arrow_type(hint) for name, hint in hints.items() if hint is not Mention}

    def arrow_type(hint: Any) -> Any:
        if get_origin(hint) is tuple:
            return pa.list_(arrow_type(get_args(hint)[0]))
        if get_args(hint):  # X | None
            return arrow_type(get_args(hint)[0])
        if is_dataclass(hint):
            return pa.struct(struct(hint))
        return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[hint]

    columns = [("id", pa.string())]
    for name, kind in struct(Mention).items():
        columns.append((name, kind))
        if name == "candidates":  # where the first release has it
            columns.append(("explanation", arrow_type(Explanation)))
    return pa.schema(columns + [(name, pa.string()) for name in _kept_columns(keep).values()])


def _kept_columns(keep: list[str]) -> dict[str, str]:
    return {name: f"input_{name}" if name.lower() in _OWN_COLUMNS else name for name in keep}


def _rows(results: Iterable[Linked], keep: list[str]) -> Iterator[Row]:
    """The id and the kept fields are strings, since their types may differ between records."""
    columns = _kept_columns(keep)
    for result in results:
        shared = {column: _as_string(result.kept.get(name)) for name, column in columns.items()}
        shared["id"] = str(result.id)
        yield from (mention | shared for mention in result.mentions)


def _as_string(value: object) -> str | None:
    plain = as_json(value)
    return plain if isinstance(plain, str | None) else json.dumps(plain, ensure_ascii=False)
