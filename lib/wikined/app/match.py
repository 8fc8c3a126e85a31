"""`wikined match`: a table in, and the same table out with an entity for each row's name."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, tee
from pathlib import Path
from typing import NamedTuple

from wikined.app.link_output import choose_format
from wikined.app.out_file import check_out
from wikined.app.tables import Columns, Row, as_string, carried_names, write_rows
from wikined.app.terminal import warn
from wikined.app.workers import LinkerSource, map_batches
from wikined.datasets.reviewed import QUERY, QUERY_WITH, RUNNERS_UP, SUGGESTED
from wikined.linking.catalogue.entries import entity_key
from wikined.linking.matching import LEAST_FOR_REVIEW, joined_context
from wikined.linking.results import Match
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.lines import suffix
from wikined.store.progress import progress_bar
from wikined.store.records import FORMATS, Record, field_name, read_every_row
from wikined.store.records.record import cell_text, lacking

_BATCH_ROWS = 2_000
_DIGITS = 4
_ANSWER_COLUMNS: Columns = {
    "entity": str,
    "entity_id": str,
    "confidence": float,
    "status": str,
    **{
        column: kind
        for runner_up in RUNNERS_UP
        for column, kind in ((runner_up, str), (f"{runner_up}_confidence", float))
    },
    SUGGESTED: str,
    QUERY: str,
    QUERY_WITH: str,
}


class _Query(NamedTuple):
    name: str
    context: list[str]


def match(arguments: Namespace) -> None:
    """Match the name in each row, and write every row again with its answer."""
    table, out = arguments.table, arguments.out
    out_format = choose_format(arguments.format or (None if out else "csv"), out, explain=False)
    if not table.is_file():
        raise InputError(f"no file {table}")
    source = LinkerSource.of(arguments)
    source.open().match([], types=arguments.types)  # refuses a bad model or type
    check_out(out, out_format, arguments.model, [table, arguments.corrections])
    fields = [field_name(name) for name in (arguments.column, *arguments.context)]
    headers, count = _survey(table, fields)
    carried = carried_names(headers, _ANSWER_COLUMNS)
    types = _parquet_types(table) if out_format == "parquet" else {}
    columns = {carried[name]: types.get(name, str) for name in headers} | _ANSWER_COLUMNS
    statuses = Counter[str]()

    def rows() -> Iterator[Row]:
        records, asked = tee(read_every_row(table, fields[0]))
        batches = batched((_query(record, fields) for record in asked), _BATCH_ROWS)
        answer = partial(_match_batch, source, arguments.threshold, arguments.types)
        answers = chain.from_iterable(map_batches(answer, batches))
        with progress_bar("match" if count > _BATCH_ROWS else None, count, "row") as bar:
            for record, cells in zip(records, answers, strict=True):
                statuses[cells["status"]] += 1
                bar.update()
                yield {carried[name]: cell for name, cell in record.as_written().items()} | cells

    write_rows(out, out_format, columns, rows())
    warn(
        f"{statuses['match']:,} matched, {statuses['review']:,} to review, "
        f"{statuses['none']:,} with no match"
    )


def _survey(table: Path, fields: list[str]) -> tuple[list[str], int]:
    """A first pass gives all headers and the number of rows, and meets any fault early."""
    headers: Row = {}
    count = 0
    for record in read_every_row(table, fields[0]):
        written = record.as_written(headers)
        # A column without a header takes its place once it has a cell.
        headers = written if headers.keys() < written.keys() else headers | written
        _query(record, fields)
        count += 1
    if not count:
        raise InputError(f"{table} has no rows")
    if absent := [field for field in fields if field not in map(field_name, headers)]:
        raise lacking(table, absent[:1], headers)
    return list(headers), count


def _parquet_types(table: Path) -> Columns:
    if FORMATS.get(suffix(table)) != "parquet":
        return {}
    import pyarrow.parquet as pq

    return {column.name: column.type for column in pq.read_schema(table)}


def _query(record: Record, fields: list[str]) -> _Query:
    try:
        name = cell_text(record.fields, fields[0])
    except ValueError as error:
        raise record.fault(error) from None
    return _Query(name, [as_string(record.fields.get(field)) or "" for field in fields[1:]])


def _match_batch(
    source: LinkerSource, threshold: float | None, types: str | None, batch: list[_Query]
) -> list[Row]:
    names, context = zip(*batch, strict=True)
    limit = 1 + len(RUNNERS_UP)
    matches = source.open().match(names, context, threshold=threshold, types=types, limit=limit)
    return list(map(_answer, matches, context))


def _answer(found: Match, context: list[str]) -> Row:
    row: Row = {
        "entity": found.entity,
        "entity_id": found.entity_id,
        "confidence": _rounded(found),
        "status": found.status,
        QUERY: found.name,
        QUERY_WITH: joined_context(context),
    }
    for column, candidate in zip((SUGGESTED, *RUNNERS_UP), found.candidates, strict=False):
        row[column] = entity_key(candidate.entity, candidate.entity_id)
        if column != SUGGESTED:
            row[f"{column}_confidence"] = round(candidate.confidence, _DIGITS)
    return row


def _rounded(found: Match) -> float:
    """A build reads the status `none` beside a confidence fit for review as a reviewer's word."""
    confidence = round(found.confidence, _DIGITS)
    if found.status == "none":
        return min(confidence, round(LEAST_FOR_REVIEW - 10**-_DIGITS, _DIGITS))
    return confidence
