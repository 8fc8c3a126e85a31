"""Cutting a dump's XML into pages, without parsing it.

Wikitext in a dump is escaped, so every "<page>" is a real tag. Each page is then parsed by itself:
a broken one costs only that page, and a worker can begin in the middle of a file.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikined.wiki.dump.files import Chunk
from wikined.wiki.limits import MAX_PAGE_CHARACTERS

_TAG = re.compile(rb"<(/?)(?:\w{1,20}:)?(page|revision)(?:\s[^<>]{0,200})?>")
_LONGEST_TAG = 256
_TIMESTAMP = re.compile(rb"timestamp>([^<]*)<")
_MAX_BYTES = 8 * MAX_PAGE_CHARACTERS  # room for escapes such as &quot;


class RawPage(NamedTuple):
    """The XML of a page up to its first revision, and of its newest revision."""

    head: bytes
    revision: bytes
    fault: str | None


def split_pages(chunks: Iterable[Chunk], end: float = float("inf")) -> Iterator[RawPage]:
    """The whole pages that begin in a chunk before file position `end`."""
    head, newest, newest_time = None, b"", b""
    too_long = False
    for tag, before, is_beyond in _tags(chunks, end):
        if tag == b"page":
            if head is not None:
                yield RawPage(head or before, b"", "its XML is not closed")
            if is_beyond:
                return
            head, newest, newest_time, too_long = b"", b"", b"", False
        elif head is None:
            if is_beyond:
                return
        elif tag == b"/revision":
            time = _TIMESTAMP.search(before)
            if time is None or time[1] >= newest_time:
                newest, newest_time = before, time[1] if time else newest_time
                too_long = len(before) > _MAX_BYTES
        else:
            head = head or before or b" "
            if tag == b"/page":
                fault = f"longer than {MAX_PAGE_CHARACTERS:,} characters" if too_long else None
                yield RawPage(head, b"" if too_long else newest, fault)
                head = None


def _tags(chunks: Iterable[Chunk], end: float) -> Iterator[tuple[bytes, bytes, bool]]:
    """Each page or revision tag, the bytes since the one before, and whether it lies past `end`."""
    before = bytearray()
    rest = b""
    within = 0  # how much of the unread bytes comes from chunks before `end`
    for position, chunk in chunks:
        data = rest + chunk
        if position < end:
            within = len(data)
        done = 0
        for tag in _TAG.finditer(data):
            yield (
                tag[1] + tag[2],
                b"".join((before, data[done : tag.start()])),
                tag.start() >= within,
            )
            before.clear()
            done = tag.end()
        # A tag may continue in the next chunk.
        keep = max(done, len(data) - _LONGEST_TAG)
        if len(before) <= _MAX_BYTES:
            before += data[done:keep]
        rest, within = data[keep:], within - keep
