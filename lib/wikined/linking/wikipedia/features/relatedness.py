"""How related the referents of a section are to its context entities: by vectors and by links.

Each function here fills the new columns of one matrix of values, whose columns stand for slots.
"""

from collections.abc import Callable

import numpy as np

from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.blocks import (
    Blocks,
    Columns,
    fill_dots,
    new_columns,
    values_of,
)
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled
from wikined.store.lists import Lists

Relation = Callable[[WikiBatch, Blocks, Columns, Array], None]

SAMPLED_IN_LINKS = 250  # of each entity, about so many are compared
_GOLDEN = np.uint32(0x9E3779B1)


def cosines(batch: WikiBatch, blocks: Blocks, columns: Columns, values: Array) -> None:
    """The cosine between the two entities' vectors."""
    vectors = batch.once(Space).entities
    fill_dots(blocks, columns, vectors, vectors, values)


def common_in_links(batch: WikiBatch, blocks: Blocks, columns: Columns, values: Array) -> None:
    """The cosine between the two sets of pages that link to them, estimated from samples.

    An entity's sample is its pages whose hash lies below its rate, as in MinHash. So the pages that
    two samples share are those of all shared ones that lie below the lower rate.
    """
    samples, rates = batch.once(_in_link_samples)
    _add_common_items(blocks, columns, samples, samples, values)
    _normalise(blocks, columns, rates, _inverse_lengths(batch.once(_in_links)), values)


def links_between(batch: WikiBatch, blocks: Blocks, columns: Columns, values: Array) -> None:
    """0, 1 or 2: in how many directions one links to the other."""
    out_links, themselves = batch.once(_out_links), batch.once(_themselves)
    _add_common_items(blocks, columns, out_links, themselves, values)
    _add_common_items(blocks, columns, themselves, out_links, values)


def _in_links(batch: WikiBatch) -> Lists:
    graph = batch.knowledge.graph
    return _of_entities(graph.in_links, graph.in_offsets, batch.entities)


def _out_links(batch: WikiBatch) -> Lists:
    graph = batch.knowledge.graph
    return _of_entities(graph.out_links, graph.out_offsets, batch.entities)


def _themselves(batch: WikiBatch) -> Lists:
    return _mapped_like(batch.entities, np.arange(len(batch.entities) + 1))


def _of_entities(links: Array, offsets: Array, entities: Array) -> Lists:
    """The entity -1 has no links."""
    known = entities >= 0
    starts, ends = offsets[entities] * known, offsets[entities + 1] * known
    return Lists(links, starts, ends)


def _mapped_like(items: Array, offsets: Array) -> Lists:
    """With the type of the graph's arrays, so that the kernels compile once."""
    items = items.astype(np.int32)
    items.flags.writeable = False
    return Lists.between(items, offsets)


def _inverse_lengths(links: Lists) -> Array:
    return 1 / np.sqrt(links.sizes + 1, dtype=np.float32)


def _in_link_samples(batch: WikiBatch) -> tuple[Lists, Array]:
    """Each slot's sample, and the share of all pages that it is drawn from."""
    links = batch.once(_in_links)
    rates = np.minimum(SAMPLED_IN_LINKS / np.maximum(links.sizes, 1), 1)
    pages, sizes = _sample(links, (rates * 2**32).astype(np.int64))
    return _mapped_like(pages, offsets_of(sizes)), rates.astype(np.float32)


@compiled()
def _sample(links: Lists, bounds: Array) -> tuple[Array, Array]:
    """The items of each list whose 32-bit hash lies below its bound, and how many those are."""
    most = 2 * SAMPLED_IN_LINKS  # chance hardly ever gives more
    pages, sizes = np.empty(len(bounds) * most + 1, np.int32), np.zeros(len(bounds), np.int64)
    count = 0
    for slot in range(len(bounds)):
        first = count
        for page in links.items[links.starts[slot] : links.ends[slot]]:
            pages[count] = page
            count += (np.uint32(np.uint32(page) * _GOLDEN) < bounds[slot]) & (count - first < most)
        sizes[slot] = count - first
    return pages[:count], sizes


@compiled()
def _add_common_items(
    blocks: Blocks, columns: Columns, of_referents: Lists, of_columns: Lists, values: Array
) -> None:
    """Add to each new value how many items the lists of its two slots have in common."""
    for section in range(len(blocks.widths)):
        slots, size = new_columns(columns, section), 0
        for slot in slots:
            size += of_columns.ends[slot] - of_columns.starts[slot]
        if not size:
            continue
        # A hash table of chains, by the items' last bits.
        mask = 2 ** int(np.log2(size) + 2) - 1
        heads, entries = np.full(mask + 1, -1, np.int32), np.empty((size, 3), np.int32)
        entry = 0
        for column, slot in enumerate(slots):
            for item in of_columns.items[of_columns.starts[slot] : of_columns.ends[slot]]:
                entries[entry, 0], entries[entry, 1] = item, column + columns.first_new[section]
                entries[entry, 2], heads[item & mask] = heads[item & mask], entry
                entry += 1
        for referent in range(blocks.first_referents[section], blocks.first_referents[section + 1]):
            shared, slot = values_of(blocks, values, section, referent), blocks.slot[referent]
            for item in of_referents.items[of_referents.starts[slot] : of_referents.ends[slot]]:
                entry = heads[item & mask]
                while entry >= 0:
                    shared[entries[entry, 1]] += entries[entry, 0] == item
                    entry = entries[entry, 2]


@compiled()
def _normalise(
    blocks: Blocks, columns: Columns, rates: Array, scales: Array, values: Array
) -> None:
    """Multiply each new value by both slots' scales, and divide it by the lower of their rates."""
    for section in range(len(blocks.widths)):
        slots = new_columns(columns, section)
        their_rates, their_scales = rates[slots], scales[slots]
        for referent in range(blocks.first_referents[section], blocks.first_referents[section + 1]):
            row = values_of(blocks, values, section, referent)[columns.first_new[section] :]
            rate, scale = rates[blocks.slot[referent]], scales[blocks.slot[referent]]
            for column in range(len(slots)):
                row[column] *= scale * their_scales[column] / min(rate, their_rates[column])
