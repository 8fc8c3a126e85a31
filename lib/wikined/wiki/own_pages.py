"""A knowledge base of one's own: pages as JSON Lines or Parquet."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wikined.store.errors import InputError
from wikined.store.records.record import whole_number
from wikined.wiki.articles import Article, Content, Page, Skipped
from wikined.wiki.limits import MAX_PAGE_CHARACTERS
from wikined.wiki.site import Site

SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
# A line or row number, and what stands there.
Record = tuple[int, bytes | dict[str, Any]]


def read_records(path: Path) -> Iterator[tuple[Record, int]]:
    """Each record, not yet checked, with its rough size in bytes."""
    if path.suffix.lower() != ".parquet":
        with path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                yield (number, line), len(line)
        return
    try:
        number = 0
        for batch in pq.ParquetFile(path).iter_batches(batch_size=64):
            for row in batch.to_pylist():
                number += 1
                yield (number, row), batch.nbytes // batch.num_rows
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from None


def read_own_pages(path: Path, site: Site, records: Iterable[Record]) -> Iterator[Page]:
    """Check each record. A fault stops the run, since its author can mend it."""
    for number, record in records:
        place = f"{path}, {'line' if isinstance(record, bytes) else 'row'} {number}"
        try:
            if not isinstance(record, bytes):
                yield _page(record, site)
            elif line := record.decode("utf-8-sig").strip():
                yield _page(json.loads(line), site)
        except UnicodeError:
            raise InputError(f"{place}: not UTF-8 text; save it as UTF-8") from None
        except json.JSONDecodeError as error:
            raise InputError(f"{place}: not one JSON object on one line ({error.msg})") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: {error}") from None


def _page(record: object, site: Site) -> Page:
    if not isinstance(record, dict):
        raise ValueError("not one JSON object on one line")
    title = _title(record.get("title"), "title", site)
    if "text" not in record:
        raise ValueError('"text" is missing; give "" for a page without any')
    text = "" if record["text"] is None else _string(record["text"], "text")
    if len(text) > MAX_PAGE_CHARACTERS:
        return Skipped(title, f"longer than {MAX_PAGE_CHARACTERS:,} characters")
    links, outside_links = [], []
    for link in _list(record, "links") + _list(record, "outside_links"):
        fields = link if isinstance(link, dict) else {"target": link}
        target = _title(fields.get("target"), "target", site)
        if not has_offsets(fields):
            outside_links.append((_string(fields.get("surface") or target, "surface"), target))
        else:
            links.append((*_span(fields, len(text)), target))
    links.sort()
    for (_, end, first), (start, _, second) in pairwise(links):
        if start < end:
            raise ValueError(f"the links to {first!r} and {second!r} overlap")
    aliases = [_string(alias, "aliases").strip() for alias in _list(record, "aliases")]
    is_disambiguation = _flag(record, "disambiguation")
    aliases = list(filter(None, aliases))
    content = Content(text, links, outside_links, aliases, is_disambiguation, aliases_given=True)
    return Article(_page_id(record), title, content)


def has_offsets(link: dict[str, Any]) -> bool:
    """Whether a link lies in the text. Offsets under other names are refused, not lost."""
    if link.get("start") is not None or link.get("end") is not None:
        return True
    numbers = [name for name, value in link.items() if type(value) in (int, float)]
    pairs = [name for name, value in link.items() if isinstance(value, list) and len(value) == 2]
    if len(numbers) > 1 or pairs:
        shown = ", ".join(map(repr, pairs or numbers))
        raise ValueError(f'a link has {shown:.80}; its offsets must be named "start" and "end"')
    return False


def _string(value: object, field: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f'"{field}" must be a string, not {value!r:.40}')
    value.encode()  # JSON can spell half a surrogate pair, which Parquet cannot hold
    return value


def _title(value: object, field: str, site: Site) -> str:
    if value is None or not (title := site.normalize(_string(value, field))):
        raise ValueError(f'"{field}" is missing or empty')
    if min(title) < " ":
        raise ValueError(f'"{field}" holds a control character: {title!r:.60}')
    return title


def _list(record: dict[str, Any], field: str) -> list[Any]:
    value = record.get(field)
    if value is not None and not isinstance(value, list):
        raise ValueError(f'"{field}" must be a list, not {value!r:.40}')
    return value or []


def _flag(record: dict[str, Any], field: str) -> bool:
    value = record.get(field)
    if value not in (None, False, True):  # 0 and 1 pass too, as databases write them
        raise ValueError(f'"{field}" must be true or false, not {value!r:.40}')
    return bool(value)


def _span(link: dict[str, Any], length: int) -> tuple[int, int]:
    start, end = whole_number(link.get("start")), whole_number(link.get("end"))
    if start is None or end is None or not 0 <= start < end <= length:
        raise ValueError(
            f"the link from {link.get('start')!r:.20} to {link.get('end')!r:.20} does not lie "
            f"within the text's {length} characters"
        )
    return start, end


def _page_id(record: dict[str, Any]) -> int | None:
    given = record.get("page_id")
    page_id = whole_number(given)
    if given is not None and (page_id is None or page_id < 0):
        raise ValueError(f'"page_id" must be a whole number from 0 up, not {given!r:.40}')
    return page_id
