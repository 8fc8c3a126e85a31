"""Records in a Parquet file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.records.record import Record, field_name, lacking

_ROWS_AT_ONCE = 256  # a row may hold a whole article


def read_parquet(path: Path, needed: Sequence[str]) -> Iterator[Record | InputError]:
    """Each row."""
    import pyarrow as pa  # the link-only install lacks it
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            names = file.schema_arrow.names
            if not any(field_name(name) in needed for name in names):
                raise lacking(path, needed, names)
            batches = file.iter_batches(_ROWS_AT_ONCE)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield Record({}, path, "row", number).holding(row)
    except OverflowError as error:
        raise InputError(f"{path} has a column that cannot be read: {error}") from None
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from None
