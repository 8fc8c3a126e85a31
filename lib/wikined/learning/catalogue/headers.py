"""Reading a catalogue whose columns have headers of its own."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.records import OnFault, Record, field_name, read_records, refuse
from wikined.store.records.record import MissingField, lacking

NAME_FIELDS = ("title", "name")

Headers = Mapping[str, str]  # for some of our fields, the catalogue's header


def named_records(path: Path, headers: Headers, on_fault: OnFault = refuse) -> Iterator[Record]:
    """The rows with their fields under our names.

    A column that had such a name gives way, as a job `title` does to `name="Full name"`.
    """
    sources = {field: field_name(header) for field, header in headers.items()}
    name_columns = [sources[field] for field in NAME_FIELDS if field in sources]
    displaced = {*sources, *(NAME_FIELDS if name_columns else ())}
    met: dict[str, object] = {}
    try:
        for record in read_records(path, name_columns or NAME_FIELDS, on_fault=on_fault):
            met |= record.fields
            yield _renamed(record, sources, displaced) if sources else record
        if met and (absent := [source for source in sources.values() if source not in met]):
            raise lacking(path, absent[:1], met)
    except MissingField as error:
        example = '--columns name="Product Name",id=SKU'
        raise InputError(f"{error}. Say which column is which, as in {example}") from None


def _renamed(record: Record, sources: Headers, displaced: set[str]) -> Record:
    others = {
        f"{column} (own)" if column in displaced else column: cell
        for column, cell in record.fields.items()
        if column not in sources.values()
    }
    ours = {field: record.fields.get(column) for field, column in sources.items()}
    return record._replace(fields=others | ours)
