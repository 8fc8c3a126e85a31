"""Storing a catalogue's rows as a part of the model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikined.kb.stored import HashIndex, Strings
from wikined.learning.catalogue.rows import ENTRIES, Entry
from wikined.linking.catalogue.entries import FIELDS, SHARED_TITLE, Entries, has_entries
from wikined.store.batches import batched
from wikined.store.parts import write_part
from wikined.store.tables import write_table
from wikined.text.columns import hash_column, utf8_of
from wikined.text.surfaces import EXACT, LOWER

_ROWS_PER_BATCH = 50_000


def build_entries(rows: Iterable[Entry], language: str, model: Path, earlier: Path) -> int:
    """Write the part `entries`, and return their number.

    Those of the model `earlier` come first. A row replaces the one that has its id.
    """
    batches = (pa.RecordBatch.from_pylist(one, ENTRIES) for one in batched(rows, _ROWS_PER_BATCH))
    table = pa.Table.from_batches(batches, ENTRIES)
    if has_entries(earlier):
        kept = pq.ParquetFile(Entries(earlier).table).read().cast(ENTRIES)
        replaced = pc.is_in(kept["id"], table["id"].combine_chunks().drop_null())
        table = pa.concat_tables([kept.filter(pc.invert(replaced)), table])

    columns = {field: table[field].fill_null("").combine_chunks() for field in FIELDS}
    types = sorted(set(columns["type"].unique().to_pylist()) - {""})
    facts = {"entries": len(table), "language": language, "types": types}
    with write_part(model, "entries", facts=facts) as folder:
        write_table(folder / "entries.parquet", table)
        for field, column in columns.items():
            Strings.save(folder / field, *utf8_of(column))
        with_id = np.flatnonzero(table["id"].is_valid())
        ids, titles = columns["id"].take(with_id), columns["title"].take(with_id)
        keys = pc.binary_join_element_wise(titles, " [", ids, "]", "")
        HashIndex.build(hash_column(EXACT, ids), with_id).save(folder / "by_id")
        HashIndex.build(hash_column(EXACT, keys), with_id).save(folder / "by_key")
        _by_title(columns["title"], len(with_id) > 0).save(folder / "by_title")
    return len(table)


def _by_title(titles: pa.Array, has_ids: bool) -> HashIndex:
    """Where no id could tell namesakes apart, their title means the first."""
    hashes = hash_column(LOWER, titles)
    keys, first, bearers = np.unique(hashes, return_index=True, return_counts=True)
    return HashIndex.build(keys, np.where((bearers > 1) & has_ids, SHARED_TITLE, first))
