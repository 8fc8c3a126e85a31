"""Collecting the links between entities."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wikined.kb.building.pages import KbShard, link_targets, resolve
from wikined.kb.building.spill import distinct
from wikined.kb.entities import EntityTable
from wikined.store.arrays import Array, ArrayWriter, offsets_of, open_array
from wikined.store.compiled import compiled
from wikined.store.parallel.shards import in_groups, map_light
from wikined.store.parts import write_part


def build_graph(shards: list[KbShard], model: Path) -> int:
    """Write the part `graph`, and return the number of its links."""
    out_degrees, in_degrees = np.zeros((2, len(EntityTable(model))), np.int64)
    facts: dict[str, int] = {}
    with write_part(model, "graph", ["entities"], facts) as folder:
        # Entity ids follow the dump's order, so the shards' lists only need joining.
        with ArrayWriter(folder / "out_links.npy", np.int32) as out_links:
            read = partial(_edges, model.absolute())
            for sources, targets in map_light(read, in_groups(shards), "links"):
                out_links.append(targets)
                np.add.at(out_degrees, sources, 1)
                np.add.at(in_degrees, targets, 1)
        out_offsets, in_offsets = offsets_of(out_degrees), offsets_of(in_degrees)
        np.save(folder / "out_offsets.npy", out_offsets)
        np.save(folder / "in_offsets.npy", in_offsets)
        in_links = _transposed(out_offsets, open_array(folder / "out_links.npy"), in_offsets)
        np.save(folder / "in_links.npy", in_links)
        facts["links"] = len(in_links)
    return facts["links"]


def _edges(model: Path, shards: Sequence[KbShard]) -> tuple[Array, Array]:
    entities, found = EntityTable(model), []
    for shard in shards:
        pages, titles = link_targets(shard.read("links", "outside_links"))
        sources, targets = shard.entities[pages], resolve(entities, titles)
        kept = (sources >= 0) & (targets >= 0) & (sources != targets)
        found.append(sources[kept].astype(np.int64) << 32 | targets[kept])
    edges = distinct(np.concatenate(found))
    return (edges >> 32).astype(np.int32), edges.astype(np.int32)


@compiled()
def _transposed(out_offsets: Array, out_links: Array, in_offsets: Array) -> Array:
    in_links = np.empty(len(out_links), np.int32)
    free = in_offsets.copy()
    for source in range(len(out_offsets) - 1):
        for target in out_links[out_offsets[source] : out_offsets[source + 1]]:
            in_links[free[target]] = source
            free[target] += 1
    return in_links
