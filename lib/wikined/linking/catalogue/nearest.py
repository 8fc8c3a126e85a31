"""The names that share the most trigrams with a mention, in time that no catalogue lengthens."""

from collections.abc import Sequence

import numpy as np

from wikined.kb.stored import rows_of
from wikined.linking.catalogue.index import NameIndex, gram_squares
from wikined.linking.catalogue.names import Name
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.text.stems import grams

_COMPARED_NAMES = 120
_MOST_POSTINGS = 30_000  # beyond these, the commonest trigrams only add to names that were met
_LEAST_SHARE = 0.25  # of the best cosine


def nearest_names(index: NameIndex, mentions: Sequence[Name]) -> tuple[Array, Array, Array]:
    """Pairs of a mention's place and a name, and their cosine, where a rare trigram counts more."""
    postings, total = index.by_trigram.names, len(index.trigram_norms)
    terms, hashes = grams([term for mention in mentions for term in mention.stems])
    owners = np.repeat(np.arange(len(mentions)), [len(mention.stems) for mention in mentions])[
        terms
    ]
    distinct = np.unique(owners.astype(np.uint64) << np.uint64(32) | hashes)
    owners = (distinct >> np.uint64(32)).astype(np.int64)
    rows = rows_of(index.by_trigram.keys, distinct & np.uint64(0xFFFFFFFF))
    sizes = np.where(rows >= 0, postings.sizes(rows), 0)
    squares = gram_squares(distinct, sizes, total)
    order = np.lexsort((sizes, owners))
    starts = postings.offsets[rows][order]
    offsets = owners.searchsorted(np.arange(len(mentions) + 1))
    names, products = _nearest(
        offsets, starts, starts + sizes[order], squares[order], postings.items, index.trigram_norms
    )
    lengths = np.sqrt(np.bincount(owners, squares, len(mentions)))
    mention, rank = np.nonzero(products > _LEAST_SHARE * products.max(axis=1, keepdims=True))
    return mention, names[mention, rank], np.minimum(products[mention, rank] / lengths[mention], 1)


@compiled()
def _nearest(
    offsets: Array, starts: Array, ends: Array, squares: Array, items: Array, norms: Array
) -> tuple[Array, Array]:
    """For each mention, whose trigrams come the rarest first: names, and products by their norm."""
    names = np.zeros((len(offsets) - 1, _COMPARED_NAMES), np.int64)
    products = np.zeros((len(offsets) - 1, _COMPARED_NAMES))
    sums, met = np.zeros(len(norms), np.float32), np.empty(_MOST_POSTINGS, np.int64)
    for mention in range(len(offsets) - 1):
        gram, room, count = offsets[mention], _MOST_POSTINGS, 0
        while gram < offsets[mention + 1] and (not count or ends[gram] - starts[gram] <= room):
            for name in items[starts[gram] : min(ends[gram], starts[gram] + room)]:
                if sums[name] == 0:
                    met[count] = name
                    count += 1
                sums[name] += squares[gram]
            room -= ends[gram] - starts[gram]
            gram += 1
        best, kept = names[mention], products[mention]
        for name in met[:count]:
            product, place = sums[name] / norms[name], _COMPARED_NAMES - 1
            sums[name] = 0
            if product > kept[place]:
                while place and kept[place - 1] < product:
                    best[place], kept[place] = best[place - 1], kept[place - 1]
                    place -= 1
                best[place], kept[place] = name, product
        for common in range(gram, offsets[mention + 1]):
            bearers = items[starts[common] : ends[common]]
            for place in range(min(count, _COMPARED_NAMES)):
                found = np.searchsorted(bearers, best[place])
                if found < len(bearers) and bearers[found] == best[place]:
                    kept[place] += squares[common] / norms[best[place]]
    return names, products
