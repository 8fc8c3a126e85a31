"""A catalogue: a table with a row for each of the user's own entities."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from wikined.learning.catalogue.headers import NAME_FIELDS, Headers, named_records
from wikined.learning.catalogue.list_cells import LinksColumn, ListColumn
from wikined.store.errors import InputError
from wikined.store.records import Record, is_table, whole_number
from wikined.store.records.record import LONGEST_TEXT, cell_line, cell_text
from wikined.text.sentences import first_sentence
from wikined.wiki.articles import LINK
from wikined.wiki.own_pages import has_offsets

ENTRIES = pa.schema(
    [
        ("id", pa.string()),
        ("title", pa.string()),
        ("aliases", pa.list_(pa.string())),
        ("type", pa.string()),
        ("url", pa.string()),
        ("description", pa.string()),
        ("same_as", pa.string()),  # the base's entity: a title, an address or a Wikidata id
        ("text", pa.string()),
        ("links", pa.list_(LINK)),  # one that is not in the text has no start and end
    ]
)
FIELDS = ("name", *ENTRIES.names)
_SWALLOWED_ROW = re.compile(r"\n[^\n,;\t]*+[,;\t]\S")
# Pages with this many links in their text, or half of them, can train vectors and a ranker.
_LINKED_PAGES = 50

_log = logging.getLogger(__name__)

Entry = dict[str, Any]


def are_linked_pages(paths: Iterable[Path]) -> bool:
    """Whether these tables are pages that link each other as a wiki's do.

    A wiki has one page for a title, so namesakes with ids of their own make a catalogue.
    """
    rows = linked = 0
    ids: dict[str, object] = {}
    for path in paths:
        for record in named_records(path, {}, on_fault=lambda _: None):
            links, own_id = record.fields.get("links"), record.fields.get("id")
            if not {"title", "text"} <= record.fields.keys():
                return False
            if own_id is not None and ids.setdefault(str(record.fields["title"]), own_id) != own_id:
                return False
            rows += 1
            linked += isinstance(links, list) and any(
                isinstance(link, dict) and link.get("end") for link in links
            )
    return linked >= _LINKED_PAGES or 2 * linked > rows


def read_entries(
    paths: Iterable[Path], columns: set[str] | None = None, headers: Headers | None = None
) -> Iterator[Entry]:
    """The things in these files, as `ENTRIES` has them. A faulty row stops the reading.

    `columns` gets the names of the fields that were met.
    """
    first_uses: dict[str, tuple[Path, str, int]] = {}
    for path in paths:
        for record, entry in _things(path, headers or {}, set() if columns is None else columns):
            if entry["id"] in first_uses:
                earlier = Record({}, *first_uses[entry["id"]]).place
                raise record.fault(f"the id {entry['id']!r} is already that of {earlier}")
            if entry["id"] is not None:
                first_uses[entry["id"]] = record.path, record.unit, record.number
            yield entry


def describe_others(columns: set[str]) -> str:
    """A sentence about the columns that `read_entries` does not read, or nothing."""
    if not (others := columns - {*FIELDS, ""}):
        return ""
    return (
        f"These columns only tell namesakes apart, in `match --with`: {', '.join(sorted(others))}. "
        f"The known ones are: {', '.join(FIELDS)}; --columns gives them other headers."
    )


def check_catalogue(paths: list[Path], may_be_empty: bool, headers: Headers | None = None) -> None:
    """Refuse a file that is no table, a faulty row, and a catalogue without rows."""
    if unknown := sorted(set(headers or ()) - set(FIELDS)):
        raise InputError(f"--columns takes {', '.join(FIELDS)}, not {unknown[0]!r}")
    if not paths and not may_be_empty:
        raise InputError("with base.entities=false, the build needs a CATALOGUE")
    if others := [path for path in paths if not is_table(path)]:
        raise InputError(
            f"{others[0]} is not a catalogue (.csv, .tsv, .xlsx, .jsonl or .parquet). A dump "
            "cannot be built with --base, or in the folder of a catalogue"
        )
    if not sum(1 for _ in read_entries(paths, headers=headers)) and not may_be_empty:
        raise InputError(f"{paths[0]} has no rows under its header")


def _things(path: Path, headers: Headers, columns: set[str]) -> Iterator[tuple[Record, Entry]]:
    """The entries of one file, each with its first row. Rows with one id are its synonyms."""
    alias_column, link_column, rows_left = _survey(path, headers)
    unfinished: dict[str | None, tuple[Record, Entry]] = {}
    joined = 0
    for record in named_records(path, headers):
        columns.update(record.fields)
        try:
            entry = _entry(record.fields, alias_column, link_column)
            first, thing = unfinished.setdefault(entry["id"], (record, entry))
            if thing is not entry:
                _add_synonym(thing, entry, first.place)
                joined += 1
        except ValueError as error:
            raise record.fault(error) from None
        rows_left[entry["id"]] -= 1
        if rows_left[entry["id"]] <= 0:
            yield unfinished.pop(entry["id"])
    if joined:
        _log.info("%s: rows read as synonyms of an earlier row with their id: %d", path, joined)


def _survey(path: Path, headers: Headers) -> tuple[ListColumn, ListColumn, Counter[str | None]]:
    """A first pass, since only a whole column shows how its author separates values.

    It also counts the rows of each id.
    """
    aliases, links, rows = ListColumn("aliases"), LinksColumn("links"), Counter[str | None]()
    for record in named_records(path, headers):
        title = str(record.fields.get("title") or record.fields.get("name"))
        for column in (aliases, links):
            column.observe(record.fields, " ".join(title.split()))
        with suppress(ValueError):  # the second pass names the fault
            rows[cell_line(record.fields, "id")] += 1
    del rows[None]
    return aliases, links, rows


def _add_synonym(thing: Entry, row: Entry, first_place: str) -> None:
    """Two rows that say different things share their id by mistake."""
    for field in ENTRIES.names:
        if field in ("title", "aliases") or not row[field]:
            continue
        if thing[field] and thing[field] != row[field]:
            raise ValueError(
                f"the id {row['id']!r} is already that of {first_place}, whose {field} differs"
            )
        thing[field] = row[field]
    names = dict.fromkeys([thing["title"], *thing["aliases"], row["title"], *row["aliases"]])
    thing["aliases"] = list(names)[1:]


def _entry(fields: dict[str, Any], alias_column: ListColumn, link_column: ListColumn) -> Entry:
    titles = {cell_line(fields, field) for field in NAME_FIELDS} - {None}
    if len(titles) > 1:  # in a list of staff, the title is a job
        raise ValueError('"title" and "name" differ; rename the column that is not the name')
    title = next(iter(titles), None)
    if any(_SWALLOWED_ROW.search(cell_text(fields, field)) for field in NAME_FIELDS):
        raise ValueError("the name runs on over the next rows; is a closing quote missing?")
    if title is None or not any(map(str.isalnum, title)):
        raise ValueError("the title or name is empty, or has no letter or digit")
    description, text = (cell_text(fields, field) for field in ("description", "text"))
    aliases = [
        cell_line({"aliases": alias}, "aliases") for alias in alias_column.values(fields, title)
    ]
    aliases = [alias for alias in aliases if alias not in (None, title)]
    return {
        "id": cell_line(fields, "id"),
        "title": title,
        "aliases": list(dict.fromkeys(aliases)),
        "type": cell_line(fields, "type"),
        "url": cell_line(fields, "url", LONGEST_TEXT),
        "description": description.strip() or first_sentence(text) or None,
        "same_as": cell_line(fields, "same_as", LONGEST_TEXT),
        "text": text if text.strip() else description,
        "links": [
            _link(link, len(text or description)) for link in link_column.values(fields, title)
        ],
    }


def _link(link: Any, length: int) -> dict[str, Any]:
    fields = link if isinstance(link, dict) else {"target": link}
    if (target := cell_line(fields, "target")) is None:
        raise ValueError('a link has no "target"')
    if not has_offsets(fields):
        return {"start": None, "end": None, "target": target}
    start, end = whole_number(link.get("start")), whole_number(link.get("end"))
    if start is None or end is None or not 0 <= start < end <= length:
        raise ValueError(f"the link to {target!r} does not lie within the text")
    return {"start": start, "end": end, "target": target}
