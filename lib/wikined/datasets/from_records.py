"""Documents from records: our own layout, and ZELDA's, which differs in two names."""

import ast
import json
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wikined.datasets.titles import gold_title
from wikined.kb.entity_types import TYPES
from wikined.linking.documents import SPLITS, Document, Span
from wikined.linking.given import checked_span, checked_spans, listed_spans
from wikined.store.errors import InputError
from wikined.store.records import OnFault, Record, read_records, whole_number

# Our own names, and those of CoNLL and OntoNotes. MISC is none: it also marks a place's adjective.
_TYPE_NAMES = {name: name for name in TYPES} | {
    "per": "person",
    "org": "organization",
    "organisation": "organization",
    "loc": "place",
    "location": "place",
    "gpe": "place",
}

Fields = dict[str, Any]


def plain_document(
    record: Record, default_id: str | int, text_field: str = "text", id_field: str = "id"
) -> Document:
    """A record's id, text and spans, if it has any."""
    name = _id(record, id_field, default_id)
    try:
        text, spans = _text(record.fields, text_field), _spans(record.fields)
        return Document(name, text, None if spans is None else checked_spans(text, spans))
    except InputError as error:
        raise record.fault(f"document {name}: {error}") from None


def read_labelled(
    path: Path, file_format: str, split: str, on_bad_mention: OnFault
) -> Iterator[Document]:
    """Stream labelled documents. `split` is for those that name none."""
    for record in read_records(path, ["text"], file_format=file_format):
        name, faults = _id(record, "id", record.number), list[InputError]()
        try:
            yield _labelled(record.fields, name, split, faults.append)
        except InputError as error:
            raise record.fault(f"document {name}: {error}") from None
        for fault in faults:
            on_bad_mention(record.fault(f"document {name}: {fault}"))


def marks_spans(fields: Fields) -> bool:
    """Whether these are the fields of a labelled document."""
    return "spans" in fields or "wikipedia_titles" in fields


def _labelled(fields: Fields, name: str | int, split: str, on_bad_mention: OnFault) -> Document:
    text, given = _text(fields, "text"), _spans(fields)
    if given is None:
        raise InputError('a labelled set needs the list "spans"')
    titles_field = "entities" if "entities" in fields else "wikipedia_titles"
    titles = _labels(fields, titles_field, "title", len(given)) or [""] * len(given)
    labels = _labels(fields, "types", "type", len(given))
    split = str(fields.get("split") or split).strip()
    if split not in SPLITS:
        raise InputError(f'"split" must be one of {", ".join(SPLITS)}, not {split!r}')
    spans: dict[int, Span] = {}
    for position, span in enumerate(given):
        try:
            spans[position] = checked_span(text, span, position)
        except InputError as error:
            on_bad_mention(error)
    entities = [gold_title(titles[position]) for position in spans]
    types = [_TYPE_NAMES.get(labels[position].lower()) for position in spans] if labels else None
    return Document(name, text, list(spans.values()), entities, split=split, types=types)


def _id(record: Record, field: str, default: str | int) -> str | int:
    value = record.fields.get(field)
    if isinstance(value, str):
        return value if value.strip() else default
    if _is_missing(value):
        return default
    if isinstance(value, bool | float | list | dict | bytes) and whole_number(value) is None:
        raise record.fault(f'"{field}" must be a string or a whole number, not {value!r:.40}')
    return int(value) if isinstance(value, int | float) else str(value)  # such as Parquet's UUID


def _text(fields: Fields, field: str) -> str:
    text = fields[field]
    if not isinstance(text, str):
        raise InputError(f'"{field}" must be a string, not {json.dumps(text, default=str):.40}')
    return text


def _spans(fields: Fields) -> list[object] | None:
    is_zelda = "wikipedia_titles" in fields and "spans" not in fields
    spans = _parsed(fields, "index" if is_zelda else "spans")
    return None if spans is None else listed_spans(spans)


def _labels(fields: Fields, field: str, noun: str, count: int) -> list[str] | None:
    """The list in this field, if there is one, with a string for each span. Null becomes ""."""
    labels = _parsed(fields, field)
    if labels is None:
        return None
    if not isinstance(labels, list):
        raise InputError(f'"{field}" must be a list, with a {noun} or null for each span')
    if len(labels) != count:
        raise InputError(f"there are {count} spans but {len(labels)} {field}")
    if not all(label is None or isinstance(label, str) for label in labels):
        raise InputError(f'each of "{field}" must be a {noun} or null')
    return [(label or "").strip() for label in labels]


def _parsed(fields: Fields, field: str) -> object:
    """A field that should hold a list. A table's cell spells it as JSON, or as Python prints it."""
    value = fields.get(field)
    if not isinstance(value, str):
        return None if _is_missing(value) else value
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(value.strip() or "null")
    return value


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
