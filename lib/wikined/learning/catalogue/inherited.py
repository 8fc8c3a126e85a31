"""The rows of a base's catalogue, and which of them a new catalogue replaces.

A model keeps no copy of its table, so the rows are read back from what it links with.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikined.learning.catalogue.rows import ENTRIES, Entry
from wikined.linking.catalogue.entries import FIELDS, Entries, has_entries
from wikined.linking.catalogue.entry_names import EntryNames, Source
from wikined.store.arrays import offsets_of
from wikined.store.errors import InputError
from wikined.text.surfaces import LOOSE

# In place of its text and links, a row of the base has the `stems` that they gave.
ROWS = ENTRIES.append(pa.field("stems", pa.list_(pa.string())))
_TELLING_FIELDS = ("url", "description")
_CLASHES_SHOWN = 3


def inherited_rows(base: Path) -> pa.Table:
    """The entries of a model as `ROWS`. It may have none."""
    if not has_entries(base):
        return ROWS.empty_table()
    entries, names = Entries(base), EntryNames(base)
    count = len(entries)
    columns = {field: [entries.get(entry, field) for entry in range(count)] for field in FIELDS}
    aliases = np.flatnonzero(names.sources == Source.ALIAS)
    words = pa.array([names.words[word] for word in range(len(names.words))], pa.string())
    describing = names.words_of_entries
    lists = {
        "aliases": pa.ListArray.from_arrays(
            offsets_of(np.bincount(names.entries[aliases], minlength=count)),
            pa.array([names.written[name] for name in aliases.tolist()], pa.string()),
        ),
        "stems": pa.ListArray.from_arrays(describing.offsets, words.take(describing.items)),
    }
    columns["same_as"] = [entries.same_as(entry) for entry in range(count)]
    return pa.table(columns | lists | {"text": [""] * count, "links": [[]] * count}, schema=ROWS)


def replaced_rows(inherited: pa.Table, rows: Iterable[Entry]) -> list[int]:
    """The numbers of the inherited rows whose ids these rows have.

    Two lists that both count from 1 share ids by chance, so another thing's id is refused.
    """
    if not len(inherited):
        return []
    before = inherited.select(["id", "title", "aliases", *_TELLING_FIELDS]).to_pylist()
    numbers = {row["id"]: number for number, row in enumerate(before) if row["id"] is not None}
    uses = Counter(row[field] for row in before for field in _TELLING_FIELDS)
    replaced, clashes = [], []
    for row in rows:
        if (number := numbers.get(row["id"])) is None:
            continue
        replaced.append(number)
        if not _is_same_thing(old := before[number], row, uses):
            clashes.append(f"{row['id']!r} is {old['title']!r} there and {row['title']!r} here")
    if clashes:
        raise InputError(
            f"the base has other things under {len(clashes):,} of the catalogue's ids: "
            f"{'; '.join(clashes[:_CLASHES_SHOWN])}. Give the new rows ids of their own, for "
            "instance with a prefix. To rename a thing, list its old name among its aliases"
        )
    return replaced


def _is_same_thing(old: Entry, new: Entry, uses: Counter[str]) -> bool:
    """One's title is a name of the other, or they share what no other row of the base has."""
    return (
        _is_called(old, new["title"])
        or _is_called(new, old["title"])
        or any(
            old[field] and old[field] == new[field] and uses[old[field]] == 1
            for field in _TELLING_FIELDS
        )
    )


def _is_called(row: Entry, name: str) -> bool:
    return LOOSE.spell(name) in map(LOOSE.spell, [row["title"], *row["aliases"]])
