"""What `wikined link` reads: texts, web pages, records, and folders of them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wikined.app.out_file import STANDARD_INPUT
from wikined.app.terminal import warn
from wikined.app.visible_text import is_page
from wikined.datasets.from_records import plain_document
from wikined.datasets.offsets import sign_of_shift
from wikined.linking.documents import Document
from wikined.store.errors import InputError
from wikined.store.lines import ARCHIVE_SUFFIXES, suffix
from wikined.store.records import FORMATS, OnFault, Record, field_name, read_records
from wikined.store.records.record import MissingField, lacking
from wikined.store.textfile import decode, read_text

# Formats that are neither read nor written. Their names get a better message than "not UTF-8".
FOREIGN_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".xls", ".ods", ".feather", ".arrow")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


class Input(NamedTuple):
    """A document, with the fields of its record that go on to the output."""

    document: Document
    place: str
    is_html: bool
    kept: dict[str, Any]


@dataclass(frozen=True)
class InputOptions:
    """How to read, as the command's options say."""

    input_format: str | None
    html: bool
    text_field: str | None
    id_field: str | None
    keep: list[str]


class Source(NamedTuple):
    """A file as it was named, or as it was found in a folder."""

    name: str
    in_folder: bool = False


def list_sources(names: list[str]) -> list[Source]:
    """The files, with those of a folder in its place, in order of name. Hidden ones stay out."""
    sources = []
    for name in names:
        path = Path(name)
        if name == STANDARD_INPUT or (path.exists() and not path.is_dir()):
            sources.append(Source(name))
        elif not path.exists():
            raise InputError(f"no file {path}; to link text itself, pipe it in")
        elif found := [Source(str(file), in_folder=True) for file in _files_in(path)]:
            sources += found
        else:
            raise InputError(f"the folder {path} holds no files")
    return sources


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*")):
        if path.name.startswith("~$"):  # Excel's mark that a workbook is open
            continue
        if path.is_file():
            yield path
        elif not path.is_symlink():  # a link to a folder could lead in a circle
            yield from _files_in(path)


def read_inputs(sources: list[Source], options: InputOptions, on_fault: OnFault) -> Iterator[Input]:
    """Stream the documents. A record or a file that cannot be read goes to `on_fault`."""
    unseen, shifted = set(options.keep), None

    def report(error: InputError) -> None:
        if isinstance(error, MissingField) and not (options.text_field or options.id_field):
            error = InputError(f"{error}; name the one to link with --text-field")
        on_fault(error)

    for source in sources:
        try:
            for one in _read(source, options, report):
                unseen -= one.kept.keys()
                shifted = shifted or sign_of_shift(one.document)
                yield one
        except InputError as error:
            report(error)
    if shifted:
        warn(shifted)
    if unseen:
        warn(f"warning: no record has a field {' or '.join(sorted(unseen))} to --keep")


def _read(source: Source, options: InputOptions, on_fault: OnFault) -> Iterator[Input]:
    piped = source.name == STANDARD_INPUT
    if piped and sys.stdin.isatty():
        warn("Type or paste text, then press Ctrl-D.")
    path = Path("/dev/stdin" if piped else source.name)
    chosen = options.input_format
    if file_format := FORMATS.get(f".{chosen}" if chosen else suffix(path)):
        yield from _read_records(path, file_format, source.in_folder, options, on_fault)
        return
    if chosen is None:
        _check_is_text(path, source, options)
    text = decode(sys.stdin.buffer.read(), "standard input") if piped else read_text(path)
    if chosen is None and text.startswith(('{"', '[{"')):
        warn(f"warning: {source.name} is linked as one text; for JSON, add --input-format jsonl")
    is_html = options.html or (chosen is None and (suffix(path) in _HTML_SUFFIXES or is_page(text)))
    yield Input(Document(source.name, text), f"document {source.name}", is_html, {})


def _check_is_text(path: Path, source: Source, options: InputOptions) -> None:
    if suffix(path) in FOREIGN_SUFFIXES:
        raise InputError(f"{path}: save it as text, HTML, CSV, .xlsx, JSON Lines or Parquet")
    if suffix(path) in ARCHIVE_SUFFIXES:
        raise InputError(f"{path}: unpack it first; only gzip is read as it is")
    if (options.text_field or options.id_field) and not source.in_folder:
        raise InputError(f"{path} would be one text, which has no fields; give --input-format")


def _read_records(
    path: Path, file_format: str, in_folder: bool, options: InputOptions, on_fault: OnFault
) -> Iterator[Input]:
    text_field = field_name(options.text_field or "text")
    id_field = field_name(options.id_field or "id")
    row = 0

    def count_and_report(error: InputError) -> None:
        nonlocal row
        row += 1
        on_fault(error)

    def as_input(record: Record) -> Input:
        if options.id_field and id_field not in record.fields:
            raise lacking(record.place, [id_field], record.fields)
        # A table's lines say little, since it has a header and a cell may hold several.
        number = row + 1 if file_format in ("csv", "xlsx") else record.number
        default_id = f"{path}:{number}" if in_folder else number
        document = plain_document(record, default_id, text_field, id_field)
        kept = {
            name: record.fields[field_name(name)]
            for name in options.keep
            if field_name(name) in record.fields
        }
        return Input(document, record.place, options.html or is_page(document.text), kept)

    records = read_records(
        path, [text_field], file_format=file_format, on_fault=count_and_report, keep_empty=True
    )
    for record in records:
        try:
            yield as_input(record)
            row += 1
        except InputError as error:
            count_and_report(error)
