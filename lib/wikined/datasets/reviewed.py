"""The output of `match` or `link` as a labelled set, once someone has corrected it.

A reviewer changes `entity` or `entity_id` and seldom both. The column `suggested` repeats the
linker's answer, and so tells which of the two is the correction.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from wikined.datasets.titles import gold_title
from wikined.linking.backend import ENTITY_FIELDS
from wikined.linking.catalogue.entries import entity_key
from wikined.linking.documents import Document
from wikined.linking.matching import LEAST_FOR_REVIEW, query_text
from wikined.store.records import Record, read_records, whole_number
from wikined.store.records.record import LONGEST_TEXT, cell_line, cell_text

SUGGESTED, QUERY, QUERY_WITH = "suggested", "query", "query_with"
RUNNERS_UP = ("runner_up_1", "runner_up_2")
NEEDED = (QUERY, "text", "mentions")

_GUARD = re.compile(r"\A'(?=\s*[-=+@＝＋－＠\t\r])")  # what CSV has before a formula's look-alike
_KEY = re.compile(r"(.*?)(?: \[([^\[\]]*)\])?", re.DOTALL)
_ANSWER_FIELDS = {*ENTITY_FIELDS, SUGGESTED, "id"}

Fields = dict[str, Any]


class _Verdict(NamedTuple):
    """`entity` is None for "none of them". `shown` starts with the linker's answer, or ""."""

    entity: str | None
    shown: list[str]


def is_reviewed(fields: Fields) -> bool:
    """Whether these are the fields of a record that `match` or `link` wrote."""
    if "spans" in fields:
        return False
    is_link = {"start", "end", "text", "entity"} <= fields.keys()
    return is_link or {QUERY, "entity"} <= fields.keys() or isinstance(fields.get("mentions"), list)


def read_reviewed(path: Path, file_format: str, split: str) -> list[Document]:
    """A document for each row of `match`; for `link`, one for each text, or else each mention."""
    documents: list[Document] = []
    rows: list[Document] = []
    for record in read_records(path, NEEDED, file_format=file_format):
        try:
            if QUERY in record.fields and "status" in record.fields:
                rows += _of_match(record, split)
            else:
                for mention in _mentions(record.fields):
                    _add_mention(documents, record, mention, split)
        except ValueError as error:
            raise record.fault(error) from None
    return documents + _with_corrections_shared(rows)


def _of_match(record: Record, split: str) -> Iterator[Document]:
    fields = record.fields
    text, spans = query_text(_cell(fields, QUERY), _cell(fields, QUERY_WITH))
    entity, shown = _verdict(fields)
    if _cell(fields, "status").lower() == "none" and entity and _is_answer(entity, shown):
        if float(_cell(fields, "confidence").replace(",", ".") or 0) < LEAST_FOR_REVIEW:
            return  # as it was written, so the reviewer may agree with the status or the entity
        entity = None
    if spans:
        yield Document(record.number, text, spans, [entity], split=split, shown=[shown])


def _with_corrections_shared(rows: list[Document]) -> list[Document]:
    """A name may fill many rows, of which a reviewer corrects the first that they meet."""
    corrections = defaultdict(list)
    for row in filter(_is_corrected, rows):
        corrections[row.text].append(row.entities)
    return [
        replace(row, entities=corrections[row.text][0])
        if row.text in corrections and not _is_corrected(row)
        else row
        for row in rows
    ]


def _is_corrected(row: Document) -> bool:
    return not all(map(_is_answer, row.entities or (), row.shown or ()))


def _is_answer(entity: str | None, shown: list[str]) -> bool:
    return shown[0] == (entity or "") or shown[0].endswith(f" [{entity}]")


def _mentions(fields: Fields) -> list[Fields]:
    """A row of a table is one mention. A line of JSON lists them, beside the fields it kept."""
    if not isinstance(listed := fields.get("mentions"), list):
        return [fields]
    kept = fields.get("fields") or {}
    if not all(isinstance(part, dict) for part in (kept, *listed)):
        raise ValueError('"fields" and each of "mentions" must be an object')
    return [{f"input_{name}": cell for name, cell in kept.items()} | mention for mention in listed]


def _add_mention(documents: list[Document], record: Record, fields: Fields, split: str) -> None:
    if not (name := _GUARD.sub("", cell_text(fields, "text"))).strip():
        return
    entity, shown = _verdict(fields)
    text, start = _kept_text(fields, name) or (name, 0)
    document_id = _cell(record.fields, "id") or record.number
    if not documents or (documents[-1].id, documents[-1].text) != (document_id, text):
        documents.append(Document(document_id, text, [], [], split=split, shown=[]))
    last: Any = documents[-1]
    last.spans.append((start, start + len(name)))
    last.entities.append(entity)
    last.shown.append(shown)


def _kept_text(fields: Fields, name: str) -> tuple[str, int] | None:
    """The field that `--keep` carried along and that has the name at its offset, if any does."""
    if (start := whole_number(fields.get("start"))) is None:
        return None
    for column, cell in fields.items():
        if column in _ANSWER_FIELDS:
            continue
        text = _GUARD.sub("", cell) if isinstance(cell, str) else ""
        if len(text) > len(name) and text.startswith(name, start):
            return text, start
    return None


def _verdict(fields: Fields) -> _Verdict:
    title, entity_id = _cell(fields, "entity"), _cell(fields, "entity_id")
    shown = _shown(fields)
    suggested_title, suggested_id = _KEY.fullmatch(shown[0]).groups("")  # type: ignore[union-attr]
    if title == shown[0]:  # any brackets are part of the title
        suggested_title, suggested_id = title, ""
    # A spreadsheet that opens CSV drops the zeros of 007.
    if entity_id and entity_id not in (suggested_id, suggested_id.lstrip("0") or "0"):
        return _Verdict(entity_id, shown)
    if title != suggested_title:
        return _Verdict(gold_title(title), shown)
    if suggested_id:  # which outlasts a change of the title
        return _Verdict(suggested_id if entity_id else None, shown)
    return _Verdict(title or None, shown)


def _shown(fields: Fields) -> list[str]:
    if SUGGESTED in fields:
        runners_up = (_cell(fields, column) for column in RUNNERS_UP)
        return [_cell(fields, SUGGESTED), *filter(None, runners_up)]
    candidates = fields.get("candidates")
    # Without either column, the answer stands as it is.
    best = candidates[0] if isinstance(candidates, list) and candidates else fields
    if not isinstance(best, dict):
        raise ValueError('each of "candidates" must be an object')
    return [entity_key(_cell(best, "entity"), _cell(best, "entity_id") or None)]


def _cell(fields: Fields, field: str) -> str:
    return _GUARD.sub("", cell_line(fields, field, LONGEST_TEXT) or "")
