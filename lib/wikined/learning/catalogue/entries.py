"""Storing a catalogue's rows as a part of the model.

A model is handed on, so it gets only the fields that a link returns. The whole rows, which the
next stage indexes, stay in the build's folder.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.kb.stored import HashIndex, Strings
from wikined.learning.catalogue.inherited import ROWS, inherited_rows, replaced_rows
from wikined.learning.catalogue.rows import Entry
from wikined.linking.catalogue.entries import FIELDS, SAME_AS, SHARED_TITLE
from wikined.store.batches import batched
from wikined.store.parts import write_part
from wikined.text.columns import hash_column, utf8_of
from wikined.text.surfaces import EXACT, LOWER

_ROWS_PER_BATCH = 50_000


def join_rows(rows: Iterable[Entry], earlier: Path) -> tuple[pa.Table, int]:
    """The `ROWS` of the model `earlier` and then these, and how many of its rows these replace."""
    batches = [pa.RecordBatch.from_pylist(some, ROWS) for some in batched(rows, _ROWS_PER_BATCH)]
    inherited = inherited_rows(earlier)
    replaced = replaced_rows(inherited, (row for batch in batches for row in batch.to_pylist()))
    kept = inherited.take(np.delete(np.arange(len(inherited)), replaced))
    return pa.concat_tables([kept, pa.Table.from_batches(batches, ROWS)]), len(replaced)


def build_entries(table: pa.Table, language: str, model: Path) -> None:
    """Write the part `entries` from these `ROWS`."""
    columns = {field: table[field].fill_null("").combine_chunks() for field in (*FIELDS, SAME_AS)}
    types = sorted(set(columns["type"].unique().to_pylist()) - {""})
    facts = {"entries": len(table), "language": language, "types": types}
    with write_part(model, "entries", facts=facts) as folder:
        for field, column in columns.items():
            Strings.save(folder / field, *utf8_of(column))
        with_id = np.flatnonzero(table["id"].is_valid())
        ids, titles = columns["id"].take(with_id), columns["title"].take(with_id)
        keys = pc.binary_join_element_wise(titles, " [", ids, "]", "")
        HashIndex.build(hash_column(EXACT, ids), with_id).save(folder / "by_id")
        HashIndex.build(hash_column(EXACT, keys), with_id).save(folder / "by_key")
        _by_title(columns["title"], len(with_id) > 0).save(folder / "by_title")


def _by_title(titles: pa.Array, has_ids: bool) -> HashIndex:
    """Where no id could tell namesakes apart, their title means the first."""
    hashes = hash_column(LOWER, titles)
    keys, first, bearers = np.unique(hashes, return_index=True, return_counts=True)
    return HashIndex.build(keys, np.where((bearers > 1) & has_ids, SHARED_TITLE, first))
