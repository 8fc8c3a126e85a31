"""A record, whatever file it came from."""

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from wikined.store.errors import InputError

LONGEST_NAME = 1000
LONGEST_TEXT = 200_000
_NAMES_SHOWN = 20


class MissingField(InputError):
    """A needed field is absent, so the caller may say how to name another."""


class Record(NamedTuple):
    """The values under their `field_name`s, and where they stand. A table's cells are strings."""

    fields: dict[str, Any]
    path: Path
    unit: str  # "line" in a text file, "row" in Parquet or a workbook, "record" in a JSON array
    number: int
    header: Sequence[str] = ()  # the names as they were written
    cells: Sequence[Any] = ()
    is_blank: bool = False  # a row of a sheet in which nothing is written

    def holding(self, values: dict[str, Any]) -> "Record":
        """The record at this place that has these values under these names."""
        fields, cells = _named_fields(values), list(values.values())
        return Record(fields, self.path, self.unit, self.number, list(values), cells)

    def as_written(self, in_use: Container[str] = ()) -> dict[str, Any]:
        """The values under their own names. A cell under no name gets its column's number.

        If it is empty too, it is left out, unless that column is `in_use`.
        """
        pairs = zip_longest(self.header, self.cells, fillvalue="")
        return {
            name if name.strip() else f"column {number}": cell
            for number, (name, cell) in enumerate(pairs, 1)
            if name.strip() or str(cell).strip() or f"column {number}" in in_use
        }

    @property
    def place(self) -> str:
        """As in `news.csv, line 7`."""
        return f"{self.path}, {self.unit} {self.number}"

    def fault(self, cause: object) -> InputError:
        """The error for something wrong in this record."""
        return InputError(f"{self.place}: {cause}")


@lru_cache(maxsize=4096)
def field_name(written: str) -> str:
    """The name under which a field is found: `page_id` for ` Page ID`."""
    return "_".join(written.lower().split())


def _named_fields(values: dict[str, Any]) -> dict[str, Any]:
    """The values under their `field_name`s. Of `Text` and `text`, the second is taken."""
    fields = {field_name(name): value for name, value in values.items()}
    if len(fields) < len(values):
        fields |= {name: value for name, value in values.items() if name in fields}
    return fields


def whole_number(value: object) -> int | None:
    """The integer that a value is or spells. pandas writes 7.0 for 7 in a column with gaps."""
    if type(value) is int:
        return value
    written = str(value).strip().removesuffix(".0")
    return int(written) if written.removeprefix("-").isdecimal() and len(written) < 19 else None


def cell_text(fields: dict[str, Any], field: str, longest: int = LONGEST_TEXT) -> str:
    """A field as text, which is empty if the field is missing. Raises ValueError."""
    value = fields.get(field)
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return ""
    if isinstance(value, bool | list | dict):
        raise ValueError(f'"{field}" must be text, not {value!r:.40}')
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    if len(text) > longest:
        raise ValueError(f'"{field}" is longer than {longest:,} characters')
    return text.encode("utf-8", "replace").decode()  # JSON can spell half a surrogate pair


def cell_line(fields: dict[str, Any], field: str, longest: int = LONGEST_NAME) -> str | None:
    """The same with its white space collapsed, or None if nothing is left."""
    return " ".join(cell_text(fields, field, longest).split()) or None


def lacking(place: object, needed: Sequence[str], present: Iterable[str]) -> MissingField:
    """The error for a file or record in which none of the needed fields is there."""
    wanted = " or ".join(f'"{name}"' for name in needed)
    shown = ", ".join([name[:40] for name in present if name][:_NAMES_SHOWN])
    return MissingField(f"{place}: there is no field {wanted}; the fields are: {shown or 'none'}")
