"""The bytes of a dump file: plain, bzip2 or gzip, whatever its name says."""

import gzip
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal

from wikined.store.errors import InputError
from wikined.wiki.dump.bzip2_blocks import read_blocks

Compression = Literal["none", "bzip2", "gzip"]
# Where in the file some content begins, and the content.
Chunk = tuple[int, bytes]

SHARD_BYTES = 16 << 20
_BZIP2_RATIO = 3.5
_CHUNK_BYTES = 1 << 20
_TAIL_BYTES = 1 << 20  # more than one compressed block
_UNREADABLE = {b"7z\xbc\xaf": "7z", b"PK\x03\x04": "zip", b"\xfd7zX": "xz", b"(\xb5/\xfd": "zstd"}


def compression(path: Path) -> Compression:
    """How a file is packed, by its first bytes."""
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in _UNREADABLE:
        raise InputError(f"{path} is a {_UNREADABLE[magic]} archive; unpack it first")
    return "bzip2" if magic[:3] == b"BZh" else "gzip" if magic[:2] == b"\x1f\x8b" else "none"


def shard_ranges(path: Path) -> list[tuple[int, int]]:
    """Equal byte ranges of a plain or bzip2 file, each about a shard's worth of XML."""
    size = path.stat().st_size
    count = 1 + int(size * (_BZIP2_RATIO if compression(path) == "bzip2" else 1) / SHARD_BYTES)
    return list(pairwise(size * number // count for number in range(count + 1)))


def read_chunks(path: Path, start: int = 0, split: int = 0) -> Iterator[Chunk]:
    """The content from byte `start` on, as far as it goes. No chunk spans byte `split`."""
    match compression(path):
        case "bzip2":
            yield from read_blocks(path, start)
        case "gzip":
            yield from _read_gzip(path)
        case "none":
            with path.open("rb") as file:
                file.seek(start)
                while data := file.read(min(max(split - start, 0) or _CHUNK_BYTES, _CHUNK_BYTES)):
                    yield start, data
                    start += len(data)


def read_tail(path: Path) -> bytes:
    """The last of the content of a plain or bzip2 file."""
    start = max(path.stat().st_size - _TAIL_BYTES, 0)
    return b"".join(data[-4096:] for _, data in read_chunks(path, start))[-4096:]


def _read_gzip(path: Path) -> Iterator[Chunk]:
    try:
        with gzip.open(path) as file:
            while data := file.read1(_CHUNK_BYTES):
                yield 0, data
    except EOFError:
        return  # as with the other formats, the reader sees that the XML is not closed
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged ({error}); download it again") from None
