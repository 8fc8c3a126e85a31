"""Storing what a catalogue's other columns say of the rows that share a name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.learning.catalogue.headers import Headers, named_records
from wikined.learning.catalogue.rows import FIELDS
from wikined.linking.traits import PART, Traits, trait_hash
from wikined.store.parts import BASE, write_part
from wikined.store.records.record import LONGEST_NAME, cell_line
from wikined.text.columns import hash_column
from wikined.text.surfaces import LOOSE


def write_traits(model: Path, table: pa.Table, paths: Iterable[Path], headers: Headers) -> None:
    """Write the part `traits` for the entries of `table`, from their files and from the base."""
    rows = table.select(["title", "id"]).take(_namesakes(table)).to_pylist()
    namesakes = {row["id"] or row["title"]: (row["title"], row["id"]) for row in rows}
    read = [*_read(paths, headers, namesakes)] if namesakes else []
    pairs = [
        (trait_hash(*row, cell), trait_hash(*row, "")) for row, cells in read for cell in cells
    ]

    inherited = Traits(model / BASE)
    standing = {*namesakes.values()} - {row for row, _ in read}
    is_kept = np.isin(inherited.owners, np.array([trait_hash(*row, "") for row in standing], "u8"))
    kept = np.stack([inherited.hashes[is_kept], inherited.owners[is_kept]], axis=1)
    hashes, owners = np.unique(np.vstack([kept, np.array(pairs, "u8").reshape(-1, 2)]), axis=0).T
    with write_part(model, PART) as folder:
        np.save(folder / "hashes.npy", hashes.copy())
        np.save(folder / "owners.npy", owners.copy())


def _namesakes(table: pa.Table) -> np.ndarray:
    """The rows of which a title or an alias is also another row's."""
    aliases = table["aliases"].combine_chunks()
    names = hash_column(
        LOOSE, pa.concat_arrays([table["title"].combine_chunks(), aliases.flatten()])
    )
    rows = np.append(np.arange(len(table)), pc.list_parent_indices(aliases).to_numpy())
    order = np.argsort(names)
    names, rows = names[order], rows[order]
    shared = names[1:][(names[1:] == names[:-1]) & (rows[1:] != rows[:-1])]
    return np.unique(rows[np.isin(names, shared)])


def _read(
    paths: Iterable[Path], headers: Headers, namesakes: dict[str, tuple[str, str | None]]
) -> Iterator[tuple[tuple[str, str | None], list[str]]]:
    """The title and id of each of these rows, with its other cells."""
    for path in paths:
        for record in named_records(path, headers):
            fields = record.fields
            key = cell_line(fields, "id") or cell_line(fields, "title") or cell_line(fields, "name")
            if key in namesakes:
                others = (fields[column] for column in fields.keys() - FIELDS)
                cells = (str(cell) for cell in others if isinstance(cell, str | int))
                yield (
                    namesakes[key],
                    [c for c in cells if len(c) <= LONGEST_NAME and LOOSE.spell(c)],
                )
