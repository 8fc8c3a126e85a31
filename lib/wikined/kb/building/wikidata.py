"""Giving the entities their Wikidata ids."""

from pathlib import Path

import numpy as np

from wikined.kb.entities import EntityTable
from wikined.kb.stored import HashIndex
from wikined.store.errors import InputError
from wikined.store.parts import write_part
from wikined.wiki.dump.page_props import read_wikidata_ids


def build_wikidata(page_props: Path, model: Path) -> int:
    """Write the part `wikidata`, and return how many entities have an id."""
    page_ids = EntityTable(model).page_ids
    by_page_id = HashIndex.build(page_ids, np.arange(len(page_ids)))
    items = np.zeros(len(page_ids), np.int64)
    for pages, numbers in read_wikidata_ids(page_props):
        entities = by_page_id.get_many(pages)
        items[entities[entities >= 0]] = numbers[entities >= 0]
    known = int(np.count_nonzero(items))
    if not known:
        raise InputError(f"{page_props} has no Wikidata id for any page; is it of the same wiki?")
    with write_part(model, "wikidata", ["entities"], {"ids": known}) as folder:
        np.save(folder / "items.npy", items)
    return known
