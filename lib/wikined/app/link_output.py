"""Where and how `wikined link` writes, and its outputs by document: JSON Lines and text."""

import gzip
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

from wikined.app.link_input import FOREIGN_SUFFIXES
from wikined.app.link_rows import (
    Linked,
    flat_columns,
    header_line,
    mention_rows,
    parquet_rows,
    print_delimited,
    write_parquet,
)
from wikined.app.link_things import thing_columns, thing_rows
from wikined.app.tables import SEPARATORS, Row, as_json, write_rows
from wikined.app.terminal import one_line, printable, styled, table
from wikined.store.atomic import atomic_file
from wikined.store.errors import InputError
from wikined.store.lines import ARCHIVE_SUFFIXES, is_gzip, suffix
from wikined.store.records import FORMATS

_FORMAT_OF_SUFFIX = FORMATS | {".tsv": "tsv", ".tab": "tsv", ".txt": "text"}
_FLAT_FORMATS = (*SEPARATORS, "xlsx")
_REASONS_SHOWN = 5
_GZIP_LEVEL = 6

Piece = Any  # bytes, a table for Parquet, or rows for `write_rows`


def choose_format(chosen: str | None, out: Path | None, explain: bool) -> str:
    """The format that was asked for, or the one that suits where the output goes."""
    if out is None:
        if chosen in ("parquet", "xlsx"):
            raise InputError(f"--format {chosen} needs --out FILE")
        chosen = chosen or ("text" if sys.stdout.isatty() else "jsonl")
    elif chosen is None and suffix(out) in (*FOREIGN_SUFFIXES, *ARCHIVE_SUFFIXES, ".xlsm"):
        raise InputError(f"--out {out}: name a .jsonl, .csv, .tsv, .xlsx, .parquet or .txt file")
    else:
        chosen = chosen or _FORMAT_OF_SUFFIX.get(suffix(out), "jsonl")
    if explain and chosen in _FLAT_FORMATS:
        raise InputError(f"--explain does not fit into {chosen.upper()}; write jsonl or parquet")
    return chosen


@dataclass(frozen=True)
class Output:
    """How results are written. Workers `encode` batches of them, which the parent writes."""

    path: Path | None  # None is standard output
    format: str
    keep: list[str]
    per_entity: bool
    on_terminal: bool

    @classmethod
    def to(cls, path: Path | None, output_format: str, keep: list[str], per_entity: bool) -> Self:
        """The output to a file, or else to standard output as it is now."""
        return cls(path, output_format, keep, per_entity, path is None and sys.stdout.isatty())

    @property
    def has_candidates(self) -> bool:
        """Whether the format has room for each mention's candidates."""
        return self.format not in _FLAT_FORMATS and not self.per_entity

    @property
    def omits_documents(self) -> bool:
        """Whether a document without mentions leaves no trace."""
        return self.per_entity or self.format not in ("jsonl", "text")

    def encode(self, results: Iterable[Linked]) -> Piece:
        """A piece of the output."""
        if self.per_entity:
            return list(thing_rows(results, self.keep))
        if self.format == "parquet":
            return parquet_rows(results, self.keep)
        if self.format == "xlsx":
            return list(mention_rows(results, self.keep))
        with redirect_stdout(_Captured(self.on_terminal)) as printed:
            if self.format == "text":
                _print_text(results)
            elif self.format == "jsonl":
                _print_jsonl(results, self.keep)
            else:
                print_delimited(results, self.keep, SEPARATORS[self.format])
        return self._bytes(printed.getvalue())

    def write(self, pieces: Iterable[Piece]) -> None:
        """Write to standard output, or to a file that appears only once it is whole."""
        if self.per_entity or self.format == "xlsx":
            columns = (thing_columns if self.per_entity else flat_columns)(self.keep)
            write_rows(self.path, self.format, columns, chain.from_iterable(pieces))
            return
        if self.path is None:
            self._write_bytes(pieces, sys.stdout.buffer)
            return
        with atomic_file(self.path) as partial:
            if self.format == "parquet":
                write_parquet(pieces, self.keep, partial)
                return
            with partial.open("wb") as file:
                self._write_bytes(pieces, file)

    def _write_bytes(self, pieces: Iterable[bytes], file: IO[bytes]) -> None:
        separator = SEPARATORS.get(self.format)
        file.write(self._bytes(header_line(self.keep, separator) if separator else ""))
        for number, piece in enumerate(pieces):
            if number and self.format == "text":
                file.write(self._bytes("\n"))
            file.write(piece)
            file.flush()

    def _bytes(self, text: str) -> bytes:
        """Compressed pieces, laid end to end, are one gzip file."""
        encoded = text.encode(errors="backslashreplace")
        is_packed = self.path is not None and is_gzip(self.path)
        return gzip.compress(encoded, _GZIP_LEVEL) if is_packed else encoded


class _Captured(StringIO):
    """Stands in for standard output, so that what is printed to it is fit for a terminal or not."""

    def __init__(self, on_terminal: bool) -> None:
        super().__init__()
        self._on_terminal = on_terminal

    def isatty(self) -> bool:
        return self._on_terminal


def _print_jsonl(results: Iterable[Linked], keep: list[str]) -> None:
    for result in results:
        line: Row = {"id": result.id, "mentions": result.mentions}
        if keep:
            line["fields"] = {name: as_json(result.kept.get(name)) for name in keep}
        # Escaped to ASCII, so that no reader takes U+2028 for a line end, or U+009B for a command.
        print(json.dumps(line))


def _print_text(results: Iterable[Linked]) -> None:
    for number, result in enumerate(results):
        if number:
            print()
        if result.id != "-":
            print(styled(one_line(str(result.id)), "bold"))
        if result.kept:
            print(styled(table((f"{name}:", value) for name, value in result.kept.items()), "dim"))
        print("".join(_marked_text(result)).rstrip(), end="\n\n")
        if not result.mentions:
            print("  no mentions")
        lines = table(map(_summary, result.mentions), indent="  ").splitlines()
        described: set[str] = set()
        for line, mention in zip(lines, result.mentions, strict=True):
            print(line)
            if mention["description"] and mention["entity"] not in described:
                described.add(mention["entity"])
                print(styled(f"      {one_line(mention['description'])}", "dim"))
            if mention.get("explanation"):
                print(styled(table(_reasons(mention), indent="      "), "dim"))


def _marked_text(result: Linked) -> Iterator[str]:
    """The text with each linked mention in brackets. Of two that overlap, the first is marked."""
    position = 0
    for mention in sorted(result.mentions, key=lambda mention: mention["start"]):
        if mention["entity"] is not None and mention["start"] >= position:
            yield printable(result.text[position : mention["start"]])
            yield styled(f"[{printable(mention['text'])}]", "blue")
            position = mention["end"]
    yield printable(result.text[position:])


def _summary(mention: Row) -> tuple[str, ...]:
    return (
        f"{mention['start']}-{mention['end']}",
        mention["text"],
        f"→ {mention['entity'] or '(no match)'}",
        f"{mention['confidence']:.2f}",
        mention["entity_id"] or "",
        mention["type"] or "",
        mention["url"] or "",
    )


def _reasons(mention: Row) -> Iterator[tuple[str, str]]:
    explanation = mention["explanation"]
    reasons = {
        "candidates": [f"{c['entity']} {c['confidence']:.2f}" for c in mention["candidates"]],
        "reasons": [f"{one['meaning']} {one['advantage']:+.2f}" for one in explanation["reasons"]],
        "words": [f"{word['name']} {word['pull']:+.2f}" for word in explanation["words"]],
        "entities": [f"{other['name']} {other['pull']:+.2f}" for other in explanation["entities"]],
    }
    for label, items in reasons.items():
        yield f"{label}:", "; ".join(items[:_REASONS_SHOWN]) or "none"
