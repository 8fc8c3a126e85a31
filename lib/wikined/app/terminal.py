"""Printing for people. Text from a user or a wiki never steers the terminal."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

# Control characters but tab and line feed, and the marks that reverse the direction of writing.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"bold": 1, "dim": 2, "blue": 34}


def printable(text: str) -> str:
    """The text with control characters spelled out, as in ``\\x1b``."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Printable text with its white space collapsed."""
    return printable(" ".join(text.split()))


def warn(message: str) -> None:
    """Print one line to standard error."""
    print(one_line(message), file=sys.stderr)


def styled(text: str, style: str) -> str:
    """Printable text, in colour if standard output is a terminal that wants it."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def table(rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Rows as lines of aligned columns."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
