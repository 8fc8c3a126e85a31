"""Collecting the first sentence of each entity's page."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.kb.building.pages import PagesToShow
from wikined.kb.descriptions import GIVEN_FIELDS
from wikined.kb.entities import EntityTable
from wikined.kb.stored import HashIndex, Strings
from wikined.store.arrays import Array, ArrayWriter, offsets_of
from wikined.store.parallel.shards import map_shards
from wikined.store.parts import write_part
from wikined.store.records import is_table, read_records
from wikined.store.records.record import cell_line
from wikined.text.columns import utf8_of
from wikined.text.hashing import hash_strings
from wikined.text.sentences import first_sentence
from wikined.text.surfaces import EXACT

_OPENING_CHARACTERS = 2000

GivenFields = dict[str, Any]


def given_fields(paths: Iterable[Path]) -> Iterator[GivenFields]:
    """Of each of the user's own pages, the title and the fields that only come back with a link."""
    for path in filter(is_table, paths):
        for record in read_records(path, ["title"]):
            # A page may carry fields of any kind, so none is refused.
            plain = {
                name: value
                for name, value in record.fields.items()
                if type(value) in (str, int, float)
            }
            yield {name: cell_line(plain, name, sys.maxsize) for name in ("title", *GIVEN_FIELDS)}


def build_descriptions(
    articles: Path, pages: Path, model: Path, given: Iterable[GivenFields] = ()
) -> int:
    """Write the part `descriptions`, and return how many entities have a sentence.

    `given` are the user's own pages, with their ids, types, addresses and descriptions.
    """
    sizes = np.zeros(len(EntityTable(model)), np.int64)
    facts: dict[str, Any] = {}
    with write_part(model, "descriptions", ["entities"], facts) as folder:
        strings = folder / "sentences"
        strings.mkdir()
        # Entity ids follow the dump's order, so the shards' sentences only need joining.
        with ArrayWriter(strings / "bytes.npy", np.uint8) as utf8:
            shards = PagesToShow.by_shard(articles, pages)
            for entities, sentences, lengths in map_shards(_sentences, shards):
                utf8.append(np.frombuffer(sentences, np.uint8))
                sizes[entities] = lengths
        np.save(strings / "offsets.npy", offsets_of(np.trim_zeros(sizes, "b")))
        facts["descriptions"] = int(np.count_nonzero(sizes))
        facts |= _write_given(folder, EntityTable(model), given)
    return int(facts["descriptions"])


def _write_given(
    folder: Path, entities: EntityTable, pages: Iterable[GivenFields]
) -> dict[str, list[str]]:
    rows: dict[int, GivenFields] = {}
    for page in pages:
        has_fields = any(page[field] for field in GIVEN_FIELDS)
        if has_fields and (entity := entities.find(page["title"])) >= 0:
            rows.setdefault(entity, page)
    if not rows:
        return {}
    for field in GIVEN_FIELDS:
        values = [rows.get(entity, {}).get(field) or "" for entity in range(max(rows) + 1)]
        Strings.save(folder / field, *utf8_of(pa.array(values, pa.string())))
    ids = {page["id"]: entity for entity, page in rows.items() if page["id"]}
    by_id = HashIndex.build(hash_strings(EXACT, list(ids)), np.array(list(ids.values())))
    by_id.save(folder / "by_id")
    return {"types": sorted({page["type"] for page in rows.values() if page["type"]})}


def _sentences(shard: PagesToShow) -> tuple[Array, bytes, list[int]]:
    """The pages' entities, their first sentences end to end, and the bytes that each takes."""
    pages, entities = shard.read()
    openings = pc.utf8_slice_codeunits(pages["text"], 0, _OPENING_CHARACTERS).to_pylist()
    # A wiki's bold names show where its lead begins. Those that a user gave show nothing.
    names = pc.if_else(pages["aliases_given"], None, pages["aliases"]).to_pylist()
    sentences = [
        first_sentence(opening, page_names or ()).encode()
        for opening, page_names in zip(openings, names, strict=True)
    ]
    return entities, b"".join(sentences), list(map(len, sentences))
