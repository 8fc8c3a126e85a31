"""Text files as people save them."""

from pathlib import Path

from wikined.store.lines import NOT_UTF8, fault, open_bytes


def decode(data: bytes, name: object) -> str:
    """UTF-8 bytes as text, without a byte-order mark. Line ends stay, since offsets count them."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(name, line, NOT_UTF8) from None


def read_text(path: Path) -> str:
    """A whole UTF-8 file, which may be gzipped."""
    with open_bytes(path) as file:
        return decode(file.read(), path)
