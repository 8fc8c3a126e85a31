"""Word similarity sets: two words and the score that people gave them, one pair a line."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from wikined.store.errors import InputError
from wikined.store.lines import fault, numbered_lines

_DELIMITERS = "\t;,| "
_NUMBER = re.compile(r"[-+]?([0-9]{1,20}[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_SCORE_NAME = re.compile(
    "score|sim|relat|rating|human|mean|avg|average|gold|value|label", re.IGNORECASE
)
_PLAIN_SCORE_NAME = re.compile(r"(\w+[ _])?(score|similarity|relatedness)|mean|gold", re.IGNORECASE)
_STATISTIC_NAME = re.compile(
    r"^(n|num|no)[ _.]|count|rank|raters|annotators|\bs(t?d)|_s(t?d)|var", re.IGNORECASE
)
_WORD_NAME = re.compile(r"(word|term|w)[ _]?[12ab]", re.IGNORECASE)
_NUMBERED = re.compile(r" ([12])\b")  # "Word 1" is one name, even between spaces
_MAX_LINE_LENGTH = 10_000
_SAMPLE_LINES = 50


class WordPair(NamedTuple):
    """Two words in lower case, and how similar people found them."""

    first: str
    second: str
    score: float


class _Columns(NamedTuple):
    """Where a header puts the two words and the score, among `width` columns."""

    places: tuple[int, int, int]
    width: int


def read_word_pairs(path: Path) -> list[WordPair]:
    """The pairs of a file. Comments, and headings above the first pair, are passed over."""
    lines = _content_lines(path)
    sample = [line for _, line in lines if not _is_comment(line)][:_SAMPLE_LINES]
    delimiter = max(_DELIMITERS, key=lambda d: _fit([_cells(line, d) for line in sample]))
    pairs: list[WordPair] = []
    columns = None
    for number, line in lines:
        if _is_comment(line):  # which may be the header, if it names both words
            names = _header_cells(line.lstrip('# "'), delimiter)
            if not pairs and _names_both_words(names):
                columns = _columns(path, number, names)
            continue
        cells = _cells(line, delimiter)
        if pair := _pair(cells) if columns is None else _named_pair(cells, columns):
            pairs.append(pair)
        elif pairs or not _is_heading(cells):
            hint = "" if pairs else "; if it is a heading, put # before it"
            raise fault(path, number, f"expected two words and a score, not {line[:80]!r}{hint}")
        else:
            columns = _columns(path, number, _header_cells(line, delimiter))
    if not pairs:
        raise fault(path, 1, "no line has two words and a score")
    return pairs


def _content_lines(path: Path) -> list[tuple[int, str]]:
    if not path.is_file():
        raise InputError(f"no file of word pairs at {path}")
    lines = []
    for number, line in numbered_lines(path):
        if len(line) > _MAX_LINE_LENGTH:
            raise fault(path, number, "too long for two words and a score")
        if line.strip(_DELIMITERS + '"'):
            if line.startswith('"') and line.count('"') % 2 and not _is_comment(line):
                raise fault(path, number, "a quote is not closed on its line")
            lines.append((number, line))
    return lines


def _is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#")


def _cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line, without empty ones at either end."""
    row = next(csv.reader([line.strip(delimiter)], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]


def _header_cells(line: str, delimiter: str) -> list[str]:
    return _cells(_NUMBERED.sub(r"\1", line), delimiter)


def _names_both_words(cells: list[str]) -> bool:
    return sum(bool(_WORD_NAME.fullmatch(cell)) for cell in cells) == 2


def _fit(rows: list[list[str]]) -> int:
    """How well a delimiter cuts the lines: into enough cells, or better, into pairs."""
    return sum(bool(_pair(cells)) + (len(cells) >= 3) for cells in rows)


def _columns(path: Path, number: int, header: list[str]) -> _Columns | None:
    """None if the header names no score, or has the usual order, which `_pair` reads."""
    names = {at: name for at, name in enumerate(header) if not _STATISTIC_NAME.search(name)}
    scores = [at for at, name in names.items() if _PLAIN_SCORE_NAME.fullmatch(name)]
    scores += [at for at, name in names.items() if at >= 2 and _SCORE_NAME.search(name)]
    if not scores:
        return None
    words = [at for at, name in enumerate(header) if _WORD_NAME.fullmatch(name)]
    words.sort(key=lambda at: header[at].lower())
    if len(words) == 1:
        raise fault(path, number, f"two words are needed, but only {header[words[0]]!r} is named")
    if not words:
        is_id = [name.lower() in ("id", "#", "no", "index") for name in header]
        words = [at for at in range(len(header)) if at != scores[0] and not is_id[at]][:2]
    if len(words) != 2 or (*words, scores[0]) == (0, 1, 2):
        return None
    return _Columns((words[0], words[1], scores[0]), len(header))


def _named_pair(cells: list[str], columns: _Columns) -> WordPair | None:
    if len(cells) == columns.width + 1 and cells[0].isdecimal():
        cells = cells[1:]  # a row number, which the header leaves without a name
    if not max(columns.places) < len(cells) <= columns.width:
        return None
    return _pair([cells[place] for place in columns.places])


def _pair(cells: list[str]) -> WordPair | None:
    """The score is the first number after the words. SimLex-999 has a word class before it."""
    if len(cells) > 3 and cells[0].isdecimal() and not _NUMBER.fullmatch(cells[2]):
        cells = cells[1:]  # a row number
    rest = cells[3:] if len(cells) > 3 and cells[2] in ("A", "N", "V") else cells[2:]
    if not rest or not all(cells[:2]) or not _NUMBER.fullmatch(rest[0]):
        return None
    if len(rest) == 2 and all(cell.isdecimal() for cell in rest):
        return None  # "7,35" between commas may be one score or two
    return WordPair(cells[0].lower(), cells[1].lower(), float(rest[0].replace(",", ".")))


def _is_heading(cells: list[str]) -> bool:
    """A title, or a header row. A pair whose score is missing or mistyped is neither."""
    if len(cells) < 3:
        return len(cells) == 1
    numbered = cells[0].endswith("1") and cells[1].endswith("2")
    return (
        numbered or _names_both_words(cells) or any(_SCORE_NAME.search(cell) for cell in cells[2:])
    )
