"""The results of `wikined link` as a table with one row a mention: CSV, TSV or Parquet."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import date, time
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from wikined.app.terminal import printable
from wikined.linking.results import Explanation, Mention
from wikined.store.batches import batched

_ROWS_PER_GROUP = 20_000
_MENTION_FIELDS = [field.name for field in fields(Mention)]
_OWN_COLUMNS = {"id", "explanation", *_MENTION_FIELDS}
# What a spreadsheet would run. A number, or the id "-" of standard input, is harmless.
_FORMULA = re.compile(r"(?!-?[0-9.]*\Z)(\s*[-=+@＝＋－＠]|[\t\r])")

Row = dict[str, Any]


class Linked(NamedTuple):
    """A document and its mentions, as plain data, which passes quickly between processes."""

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


def print_delimited(results: Iterable[Linked], keep: list[str], separator: str) -> None:
    """Every string is quoted, so that no spreadsheet cuts it at a separator of its own."""
    flat = [name for name in _MENTION_FIELDS if name != "candidates"]
    columns = ["id", *flat, *_kept_columns(keep).values()]
    writer = csv.writer(
        sys.stdout, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    on_terminal = sys.stdout.isatty()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = f"'{value}" if _FORMULA.match(value) else value
        return printable(text) if on_terminal else text

    writer.writerow(map(cell, columns))
    for row in _rows(results, keep):
        writer.writerow(cell(row[column]) for column in columns)


def write_parquet(results: Iterable[Linked], keep: list[str], path: Path) -> None:
    """The explanation is null without --explain."""
    import pyarrow as pa
    import pyarrow.parquet as pq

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
    schema = pa.schema(columns + [(name, pa.string()) for name in _kept_columns(keep).values()])
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for group in batched(_rows(results, keep), _ROWS_PER_GROUP):
            writer.write_table(pa.Table.from_pylist(group, schema=schema))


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
