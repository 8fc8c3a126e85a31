"""Records as JSON objects: one a line, in an array, or indented one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import IO

from wikined.store import lines
from wikined.store.errors import InputError
from wikined.store.lines import NOT_UTF8, fault, is_utf8, open_text, raw_lines
from wikined.store.records.record import Record

_CHUNK = 1 << 20
_SPACE = re.compile(r"\s*")
_ARRAY_OF_NO_OBJECT = re.compile(r"\s*+\[\s*+[^{\]]++\]\s*+\Z")  # a faulty first line
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_ONE_A_LINE = 'each line must be one JSON object, such as {"id": 1, "text": "..."}'
_TOO_LARGE = "the JSON is nested too deeply, or holds too long a number"
_DECODER = json.JSONDecoder()


def read_json(path: Path) -> Iterator[Record | InputError]:
    """Each object, or what is wrong with it. The file is read once, so it may be a pipe."""
    with open_text(path) as file:
        number, opening = 1, file.readline(_CHUNK)
        while opening.isspace():
            number, opening = number + 1, file.readline(_CHUNK)
        is_array = opening.lstrip().startswith("[") and not _ARRAY_OF_NO_OBJECT.match(opening)
        if is_array or opening.strip() == "{":
            yield from _Values(path, file, opening, number).records()
            return
        if not opening.endswith(("\n", "\r")):
            opening += next(raw_lines(path, file, number), (number, ""))[1]
        for at, line in chain([(number, opening)], raw_lines(path, file, number + 1)):
            if line := line.removeprefix("\ufeff").rstrip():  # joined files keep their marks
                yield _line_record(line, Record({}, path, "line", at))


def _line_record(line: str, record: Record) -> Record | InputError:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg} (column {error.colno}); {_ONE_A_LINE}"
        return record.fault(cause if is_utf8(line) else NOT_UTF8)
    except (RecursionError, ValueError):
        return record.fault(_TOO_LARGE)
    return _filled(record, value, line) if isinstance(value, dict) else record.fault(_ONE_A_LINE)


def _filled(record: Record, value: dict[str, object], source: str) -> Record | InputError:
    if not is_utf8(source):
        return record.fault(NOT_UTF8)
    if _SURROGATE_ESCAPE.search(source) and not is_utf8(json.dumps(value, ensure_ascii=False)):
        return record.fault("a \\u escape holds half of a surrogate pair")
    return record.holding(value)


class _Values:
    """JSON values that are not one a line, decoded from a window that moves over the file.

    After bad syntax nothing says where the next value starts, so that is a fault of the file.
    """

    def __init__(self, path: Path, file: IO[str], opening: str, line: int) -> None:
        self._path, self._file = path, file
        self._window, self._position, self._first_line = opening, 0, line

    def records(self) -> Iterator[Record | InputError]:
        in_array = self._take("[")
        for number in count(1):
            if self._take("]") if in_array else not self._next_character():
                break
            value, source = self._value()
            record = Record({}, self._path, "record", number)
            if isinstance(value, dict):
                yield _filled(record, value, source)
            else:
                yield record.fault(f"{source[:40]} is not a JSON object")
            if not self._take(",") and in_array and self._next_character() != "]":
                raise self._fault(self._position, "expected , or ] after a record")
        if self._next_character():
            raise self._fault(self._position, f"more follows the array; {_ONE_A_LINE}")

    def _next_character(self) -> str:
        """The next one that is not white space, or "" at the end of the file."""
        while True:
            self._position = _SPACE.match(self._window, self._position).end()  # type: ignore[union-attr]
            if self._position < len(self._window) or not self._read_more():
                return self._window[self._position : self._position + 1]

    def _take(self, character: str) -> bool:
        found = self._next_character() == character
        self._position += found
        return found

    def _value(self) -> tuple[object, str]:
        self._next_character()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._position)
            except json.JSONDecodeError as error:
                if not self._read_more():
                    raise self._fault(error.pos, f"not valid JSON: {error.msg}") from None
            except (RecursionError, ValueError):
                raise self._fault(self._position, _TOO_LARGE) from None
            else:
                source, self._position = self._window[self._position : end], end
                return value, source

    def _read_more(self) -> bool:
        """Double what is not yet decoded, which keeps the work linear, up to the limit."""
        waiting = len(self._window) - self._position
        more = self._file.read(max(waiting, _CHUNK)) if waiting < lines.MAX_LINE_LENGTH else ""
        if more:
            self._first_line += self._window.count("\n", 0, self._position)
            self._window, self._position = self._window[self._position :] + more, 0
        return bool(more)

    def _fault(self, position: int, cause: str) -> InputError:
        return fault(self._path, self._first_line + self._window.count("\n", 0, position), cause)
