"""Reading a data file line by line, and saying where it is wrong."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from wikined.store.errors import InputError

MAX_LINE_LENGTH = 100_000_000
NOT_UTF8 = "not UTF-8 text; save it as UTF-8"
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz", ".zst")


def fault(path: object, line: int | None, cause: str) -> InputError:
    """The error for a malformed file."""
    return InputError(f"{path}, line {line}: {cause}")


def suffix(path: Path) -> str:
    """The ending that tells a file's format, in lower case: `.csv` for `a.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzip(path: Path) -> bool:
    """Whether a file's name says that it is packed with gzip."""
    return path.suffix.lower() == ".gz"


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if its name ends in `.gz`."""
    opener: Callable[..., Any] = gzip.open if is_gzip(path) else open
    try:
        with opener(path, "rb") as file:
            yield file
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged ({error})") from None


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A file's text with its line ends. Bad bytes pass, so that `is_utf8` can place them."""
    with (
        open_bytes(path) as file,
        io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="") as text,
    ):
        yield text


def is_utf8(text: str) -> bool:
    """Whether text from `open_text` came from valid bytes."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def raw_lines(path: Path, file: IO[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """The numbered lines of an open file, unchecked and with their ends."""
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), first):
        if len(line) == MAX_LINE_LENGTH:
            raise fault(path, number, f"longer than {MAX_LINE_LENGTH:,} characters")
        yield number, line


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream a UTF-8 file without line ends or byte-order marks."""
    with open_text(path) as file:
        for number, line in raw_lines(path, file):
            if not is_utf8(line):
                raise fault(path, number, NOT_UTF8)
            yield number, line.removeprefix("\ufeff").rstrip("\r\n")


def first_line(path: Path) -> str:
    """The first line that is not blank, or "" if there is none."""
    return next((line.strip() for _, line in numbered_lines(path) if line.strip()), "")
