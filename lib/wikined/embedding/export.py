"""Writing a model's trained vectors for other programs."""

import gzip
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array
from wikined.store.atomic import atomic_file
from wikined.store.errors import InputError
from wikined.store.lines import is_gzip
from wikined.store.progress import progress_bar

FORMATS = ("word2vec", "word2vec-binary", "parquet")
_BLOCK_ROWS = 16_384
_GZIP_LEVEL = 1  # vectors are close to random, so more effort saves little
_SPACE = re.compile(r"\s")


class _Block(NamedTuple):
    kind: str  # word or entity
    names: list[str]
    vectors: Array


def export(model: Path, format: str, out: Path) -> None:
    """Write the words, then the entities, leaving out those that were never trained."""
    if format not in FORMATS:
        raise InputError(f"there is no format {format!r}; there are: {', '.join(FORMATS)}")
    vectors = Vectors(model)
    count = vectors.trained_count()
    blocks = _blocks(model, vectors, count)
    with _created(out) as file:
        if format == "parquet":
            _write_parquet(file, blocks, vectors.dim)
        else:
            _write_word2vec(file, blocks, count, vectors.dim, binary=format == "word2vec-binary")


@contextmanager
def _created(out: Path) -> Iterator[BinaryIO]:
    with atomic_file(out) as partial, partial.open("wb") as file:
        if is_gzip(out):
            with gzip.GzipFile(out.name, "wb", _GZIP_LEVEL, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


def _blocks(model: Path, vectors: Vectors, count: int) -> Iterator[_Block]:
    kinds = [
        ("word", Vocabulary(model).word, vectors.words, vectors.word_norms),
        ("entity", EntityTable(model).title, vectors.entities, vectors.entity_norms),
    ]
    with progress_bar("export", count, "vector") as bar:
        for kind, name_of, matrix, norms in kinds:
            trained = np.flatnonzero(norms)
            for first in range(0, len(trained), _BLOCK_ROWS):
                rows = trained[first : first + _BLOCK_ROWS]
                yield _Block(kind, [name_of(row) for row in rows.tolist()], matrix[rows])
                bar.update(len(rows))


def _write_word2vec(
    file: BinaryIO, blocks: Iterator[_Block], count: int, dim: int, binary: bool
) -> None:
    numbers = " ".join(["%.9g"] * dim)  # nine digits give back the same float32
    file.write(f"{count} {dim}\n".encode())
    for kind, names, matrix in blocks:
        prefix = "ENTITY/" if kind == "entity" else ""
        for name, vector in zip(names, matrix, strict=True):
            values = vector.tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
            file.write(f"{prefix}{_SPACE.sub('_', name)} ".encode() + values + b"\n")


def _write_parquet(file: BinaryIO, blocks: Iterator[_Block], dim: int) -> None:
    schema = pa.schema(
        {"kind": pa.string(), "name": pa.string(), "vector": pa.list_(pa.float32(), dim)}
    )
    with pq.ParquetWriter(file, schema, use_dictionary=["kind"]) as writer:
        for kind, names, matrix in blocks:
            lists = pa.FixedSizeListArray.from_arrays(matrix.ravel(), dim)
            writer.write_table(pa.table([[kind] * len(names), names, lists], schema=schema))
