"""Wikidata ids and disambiguation pages from a wiki's `page_props.sql` dump."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.wiki.dump.files import read_chunks

# Quotes inside SQL strings are escaped, so no other property's value can spell such a row.
_ROW = re.compile(rb"\(([0-9]{1,18}), ?'wikibase_item', ?'[Qq]([0-9]{1,18})'")
_DISAMBIGUATION_ROW = re.compile(rb"\(([0-9]{1,18}), ?'disambiguation',")
_LONGEST_ROW = 100
_BATCH_BYTES = 8 << 20


def read_wikidata_ids(path: Path) -> Iterator[tuple[Array, Array]]:
    """Batches of page ids and the numbers of their Wikidata items (42 for Q42)."""
    for sql in _batches(path):
        pairs = np.array([(int(page), int(item)) for page, item in _ROW.findall(sql)], np.int64)
        page_ids, items = pairs.reshape(-1, 2).T
        yield page_ids, items


def read_disambiguation_pages(path: Path) -> Array:
    """The ids of the pages that the wiki itself marks as disambiguation pages."""
    pages = (int(page) for sql in _batches(path) for page in _DISAMBIGUATION_ROW.findall(sql))
    return np.fromiter(pages, np.int64)


def _batches(path: Path) -> Iterator[bytearray]:
    if not path.is_file():
        raise InputError(f"the page_props dump {path} does not exist or is no file")
    pending = bytearray()
    checked = False
    for _, data in read_chunks(path):
        pending += data
        if len(pending) >= _BATCH_BYTES:
            if not checked:
                _check_table(path, pending)
            # What follows the last "(" may be the beginning of a row.
            end = max(pending.rfind(b"("), len(pending) - _LONGEST_ROW)
            checked = True
            yield pending[:end]
            del pending[:end]
    if not checked:
        _check_table(path, pending)
    last_line = pending.rstrip().rpartition(b"\n")[2]
    if not (last_line.endswith(b";") or last_line.startswith(b"-- Dump completed")):
        raise InputError(f"{path} is cut off; download it again")
    yield pending


def _check_table(path: Path, head: bytearray) -> None:
    if not re.search(rb"(?:CREATE TABLE|INSERT INTO) `?page_props\b", head):
        raise InputError(f"{path} is not a page_props dump; take the file named page_props.sql.gz")
