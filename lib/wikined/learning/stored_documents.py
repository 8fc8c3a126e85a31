"""The Parquet that holds labelled documents between stages."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wikined.linking.documents import Document, ListedCandidate
from wikined.store.tables import write_table

_CANDIDATE = pa.struct([("title", pa.string()), ("links", pa.int64())])
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.string()),
        ("spans", pa.list_(pa.list_(pa.int32()))),
        ("entities", pa.list_(pa.string())),
        ("candidates", pa.list_(pa.list_(_CANDIDATE))),
        ("split", pa.string()),
        ("own_names", pa.list_(pa.string())),
        ("types", pa.list_(pa.string())),
        ("shown", pa.list_(pa.list_(pa.string()))),
    ]
)


def write_documents(path: Path, documents: Iterable[Document], schema: pa.Schema = SCHEMA) -> None:
    """Store labelled documents."""
    rows = [vars(document) | {"id": str(document.id)} for document in documents]
    write_table(path, pa.Table.from_pylist(rows, schema=schema))


def read_documents(path: Path, *splits: str) -> list[Document]:
    """The stored documents of these splits, or of all."""
    return [Document(**row) for row in read_rows(path) if not splits or row["split"] in splits]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """The fields of each stored document."""
    for row in pq.ParquetFile(path).read().to_pylist():
        row["spans"] = [(start, end) for start, end in row["spans"]]
        if row["candidates"] is not None:
            row["candidates"] = [
                [ListedCandidate(**candidate) for candidate in listed]
                for listed in row["candidates"]
            ]
        yield row
