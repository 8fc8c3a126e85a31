"""The results of `wikined link --per-entity`: a row for each thing in each document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wikined.app.link_rows import Linked, document_cells, kept_columns
from wikined.app.tables import Columns, Row

_COLUMNS: Columns = {
    "id": str,
    "name": str,
    "entity": str,
    "entity_id": str,
    "type": str,
    "count": int,
    "start": int,
    "confidence": float,
    "page_id": int,
    "url": str,
    "wikidata_id": str,
}


def thing_columns(keep: list[str]) -> Columns:
    """Those of the table."""
    return _COLUMNS | dict.fromkeys(kept_columns(keep, _COLUMNS).values(), str)


def thing_rows(results: Iterable[Linked], keep: list[str]) -> Iterator[Row]:
    """Each document's things, the most mentioned first."""
    columns = kept_columns(keep, _COLUMNS)
    for result in results:
        groups = defaultdict(list)
        for mention in result.mentions:
            groups[mention["group"]].append(mention)
        things = sorted(map(_thing, groups.values()), key=lambda row: (-row["count"], row["start"]))
        shared = document_cells(result, columns)
        yield from (thing | shared for thing in things)


def _thing(mentions: list[Row]) -> Row:
    surest = max(mentions, key=lambda mention: (bool(mention["entity"]), mention["confidence"]))
    longest = max((" ".join(mention["text"].split()) for mention in mentions), key=len)
    return {column: surest.get(column) for column in _COLUMNS} | {
        "name": surest["entity"] or longest,
        "count": len(mentions),
        "start": min(mention["start"] for mention in mentions),
    }
