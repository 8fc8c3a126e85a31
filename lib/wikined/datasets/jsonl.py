"""JSON Lines: our own layout, and ZELDA's, which differs in two names."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wikined.datasets.lines import fault, numbered_lines
from wikined.kb.entity_types import TYPES
from wikined.linking.documents import SPLITS, Document, Span
from wikined.store.errors import InputError

# Our own names, and those of CoNLL and OntoNotes. MISC is none: it also marks a place's adjective.
_TYPE_NAMES = {name: name for name in TYPES} | {
    "per": "person",
    "org": "organization",
    "organisation": "organization",
    "loc": "place",
    "location": "place",
    "gpe": "place",
}


def read_jsonl(path: Path, *, labelled: bool = False, split: str = "test") -> Iterator[Document]:
    """Stream the documents. One without an `id` gets its line number.

    Labels are read, and required, only if `labelled`. `split` is for lines that name none.
    """
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        try:
            yield _document(_record(line), number, labelled, split)
        except InputError as error:
            raise fault(path, number, str(error)) from None


def _record(line: str) -> dict[str, Any]:
    expected = 'each line must be one JSON object, such as {"id": 1, "text": "..."}'
    try:
        record = json.loads(line)
        if "\\u" in line:
            json.dumps(record, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"{error.msg} (column {error.colno}); {expected}") from None
    except UnicodeEncodeError:
        raise InputError("a \\u escape holds half of a surrogate pair") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(record, dict):
        raise InputError(expected)
    if "wikipedia_titles" in record:
        return {"spans": record.get("index"), "entities": record["wikipedia_titles"]} | record
    return record


def _document(record: dict[str, Any], number: int, labelled: bool, split: str) -> Document:
    name = number if record.get("id") is None else record["id"]
    if type(name) not in (str, int):
        raise InputError('"id" must be a string or a whole number')
    text = record.get("text")
    if not isinstance(text, str):
        raise InputError(f'"text" must be a string; the keys are: {", ".join(record)}')
    try:
        spans = _spans(record.get("spans"), len(text))
        if not labelled:
            return Document(name, text, spans)
        if spans is None:
            raise InputError('a labelled set needs the list "spans"')
        entities = _labels(record, "entities", "title", spans) or [None] * len(spans)
        labels = _labels(record, "types", "type", spans)
        types = labels and [_TYPE_NAMES.get((label or "").lower()) for label in labels]
        split = record.get("split") or split
        if split not in SPLITS:
            raise InputError(f'"split" must be one of {", ".join(SPLITS)}, not {split!r}')
    except InputError as error:
        raise InputError(f"document {name}: {error}") from None
    return Document(name, text, spans, entities, split=split, types=types)


def _spans(spans: object, length: int) -> list[Span] | None:
    if spans is None:
        return None
    if not isinstance(spans, list):
        raise InputError('"spans" must be a list of [start, end]')
    for position, span in enumerate(spans):
        if not isinstance(span, list) or [type(offset) for offset in span] != [int, int]:
            raise InputError(f"spans[{position}] must be [start, end], two whole numbers")
        if span[0] >= span[1]:
            raise InputError(f"spans[{position}], {span}, must end after its start")
        if span[0] < 0 or span[1] > length:
            raise InputError(
                f"spans[{position}], {span}, lies outside the text of {length} code points"
            )
    return [(start, end) for start, end in spans]


def _labels(
    record: dict[str, Any], key: str, noun: str, spans: list[Span]
) -> list[str | None] | None:
    """The list under `key`, if there is one, with a string or None for each span."""
    labels = record.get(key)
    if labels is None:
        return None
    if not isinstance(labels, list):
        raise InputError(f'"{key}" must be a list, with a {noun} or null for each span')
    if len(labels) != len(spans):
        raise InputError(f"there are {len(spans)} spans but {len(labels)} {key}")
    if not all(label is None or isinstance(label, str) for label in labels):
        raise InputError(f'each of "{key}" must be a {noun} or null')
    return [(label or "").strip() or None for label in labels]
