"""The results of `wikined link` as a table with one row a mention: CSV, TSV, .xlsx or Parquet."""

import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import is_dataclass
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from wikined.app.tables import ROWS_PER_GROUP, Columns, Row, as_string, carried_names, write_cells
from wikined.datasets.reviewed import SUGGESTED
from wikined.linking.catalogue.entries import entity_key
from wikined.linking.results import Explanation, Mention
from wikined.store.batches import batched

_FLAT_COLUMNS: Columns = {
    name: next(iter(get_args(hint)), hint)  # the X of X | None
    for name, hint in get_type_hints(Mention).items()
    if name != "candidates"
}
_OWN_COLUMNS = {"id", "candidates", "explanation", SUGGESTED, *_FLAT_COLUMNS}


class Linked(NamedTuple):
    """A document and its mentions, as plain data."""

    id: str | int
    text: str
    mentions: list[Row]
    kept: dict[str, Any]


def flat_row(mention: Mention) -> Row:
    """A mention without its candidates, which then need not be made."""
    suggested = mention.entity and entity_key(mention.entity, mention.entity_id)
    return {name: getattr(mention, name) for name in _FLAT_COLUMNS} | {SUGGESTED: suggested}


def flat_columns(keep: list[str]) -> Columns:
    """Those of a table that has no room for candidates."""
    kept = dict.fromkeys(kept_columns(keep).values(), str)
    return {"id": str} | _FLAT_COLUMNS | kept | {SUGGESTED: str}


def header_line(keep: list[str], separator: str) -> str:
    """The first line of CSV or TSV."""
    line = StringIO()
    write_cells(line, [flat_columns(keep)], separator)
    return line.getvalue()


def print_delimited(results: Iterable[Linked], keep: list[str], separator: str) -> None:
    """The lines that follow it."""
    columns = flat_columns(keep)
    write_cells(
        sys.stdout, (map(row.get, columns) for row in mention_rows(results, keep)), separator
    )


def parquet_rows(results: Iterable[Linked], keep: list[str]) -> Any:
    """The results as an Arrow table. The explanation is null without --explain."""
    import pyarrow as pa

    return pa.Table.from_pylist(list(mention_rows(results, keep)), schema=_schema(keep))


def write_parquet(tables: Iterable[Any], keep: list[str], path: Path) -> None:
    """Join the tables of `parquet_rows` in one file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, _schema(keep), compression="zstd") as writer:
        for group in batched(tables, ROWS_PER_GROUP, len):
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
    return pa.schema(columns + [(name, pa.string()) for name in kept_columns(keep).values()])


def kept_columns(keep: list[str], taken: Collection[str] = _OWN_COLUMNS) -> dict[str, str]:
    """The output's column for each field of `--keep`."""
    return carried_names(keep, taken)


def mention_rows(results: Iterable[Linked], keep: list[str]) -> Iterator[Row]:
    """Each mention with the cells of its document."""
    columns = kept_columns(keep)
    for result in results:
        shared = document_cells(result, columns)
        yield from (mention | shared for mention in result.mentions)


def document_cells(result: Linked, columns: dict[str, str]) -> Row:
    """The id and the kept fields are strings, since their types may differ between records."""
    kept = {column: as_string(result.kept.get(name)) for name, column in columns.items()}
    return kept | {"id": str(result.id)}
