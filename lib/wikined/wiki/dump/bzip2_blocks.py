"""Reading a bzip2 file from anywhere in it.

Each block begins with a 48-bit mark, at any bit, and carries its own checksum. Cut out and wrapped
as a stream of its own, it can be decoded by itself. So workers share one file without an index,
and the end of a dump can be checked without reading the rest.
"""

import bz2
import mmap
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from wikined.store.errors import InputError

_BLOCK, _STREAM_END = 0x314159265359, 0x177245385090
_STREAM_START = re.compile(b"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")
_LARGEST_BLOCK = 900_000
_WINDOW = 1 << 19


def read_blocks(path: Path, start: int) -> Iterator[tuple[int, bytes]]:
    """The file position and the content of each whole block that begins at `start` or later."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if start == 0 and len(data) >= 10 and not _STREAM_START.match(data):
            raise _damaged(path, 0)
        for (first, mark), (last, _) in pairwise(_marks(data, start)):
            if mark == _BLOCK:
                if (content := _decode(data, first, last)) is None:
                    raise _damaged(path, first // 8)
                yield first // 8, content


def _damaged(path: Path, position: int) -> InputError:
    return InputError(f"{path} is damaged near byte {position:,}; download it again")


def _bits(data: mmap.mmap, first: int, count: int) -> int:
    size = (first % 8 + count + 7) // 8
    value = int.from_bytes(data[first // 8 : first // 8 + size].ljust(size, b"\0"))
    return (value >> (8 * size - first % 8 - count)) & ((1 << count) - 1)


def _marks(data: mmap.mmap, start: int) -> Iterator[tuple[int, int]]:
    """The bit position and the kind of every mark from byte `start` on."""
    for window in range(start, len(data), _WINDOW):
        found = []
        for mark in (_BLOCK, _STREAM_END):
            for shift in range(8):
                whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
                at = window
                while (at := data.find(whole_bytes, at + 1, window + _WINDOW + 5)) >= 0:
                    bit = 8 * (at - 1) + shift
                    if _bits(data, bit, 48) == mark and _is_genuine(data, bit, mark):
                        found.append((bit, mark))
        yield from sorted(found)


def _is_genuine(data: mmap.mmap, bit: int, mark: int) -> bool:
    """Tell a mark from compressed bits that happen to spell it, by what follows."""
    if mark == _BLOCK:
        # Any other damaged block spoils the one before it, but a stream's first would go unseen.
        if _STREAM_START.match(data, max(bit // 8 - 4, 0)):
            return True
        return _bits(data, bit + 80, 25) < _LARGEST_BLOCK  # a flag that is 0, and a row number
    following = (bit + 80 + 7) // 8
    return len(data) - following < 10 or _STREAM_START.match(data, following) is not None


def _decode(data: mmap.mmap, first: int, last: int) -> bytes | None:
    length = last - first
    if length > 8 * 4 * _LARGEST_BLOCK:
        return None
    checksum = _bits(data, first + 48, 32)
    padding = -length % 8
    stream = (_bits(data, first, length) << 80 | _STREAM_END << 32 | checksum) << padding
    decoder = bz2.BZ2Decompressor()
    try:
        content = decoder.decompress(b"BZh9" + stream.to_bytes((length + 80 + padding) // 8))
    except OSError:
        return None
    return content if decoder.eof and not decoder.unused_data else None
