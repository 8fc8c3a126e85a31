"""What the tables of the dictionary hold for some names."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikined.kb.dictionary import SurfaceTable, senses_in
from wikined.linking.lazy import lazy
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists
from wikined.text.characters import Texts
from wikined.text.hashing import hash_strings, hash_texts
from wikined.text.surfaces import CASED, LOOSE, LOWER, loose_key

MAX_NAME_WORDS = 8
_READ_ENTRIES, _ALL = 200, 2**31
_MOST_LINKS_IF_RARE = 2  # too few to show all that a name can mean


class Shares(NamedTuple):
    """For each of some names, its entities, the likeliest first, and the count that they share.

    `values` runs parallel to the entities' `items`.
    """

    entities: Lists
    values: Array
    totals: Array

    @classmethod
    def in_table(cls, table: SurfaceTable, hashes: Array, limit: int = _READ_ENTRIES) -> "Shares":
        """Each entity's share of its name's count."""
        *lists, values, totals = _shares(*table.rows, table.hidden, hashes, limit)
        return cls(Lists(*lists), values, totals)

    @classmethod
    def of_dicts(cls, shares: Sequence[dict[int, float]]) -> "Shares":
        """Values that no count stands behind."""
        values = np.fromiter(chain.from_iterable(map(dict.values, shares)), np.float64)
        return cls(Lists.of(shares), values, np.zeros(len(shares)))  # type: ignore[arg-type]

    def best(self, name: int, count: int) -> dict[int, float]:
        """The first entities of one name, with their values."""
        start = self.entities.starts[name]
        places = slice(start, min(self.entities.ends[name], start + count))
        pairs = self.entities.items[places].tolist(), self.values[places].tolist()
        return dict(zip(*pairs, strict=True))

    def get(self, names: Array, entities: Array, missing: float) -> Array:
        """The value of each pair of a name and an entity."""
        return np.asarray(values_of_pairs(self, names, entities, missing))


class Evidence:
    """What each table holds for each of the `surfaces`. A table is read when it is first needed.

    `similar` gives the `similar_names` of loose keys.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        similar: Callable[[list[str]], list[dict[int, float]]],
        surfaces: list[str],
    ) -> None:
        self._dictionary, self._as_english = knowledge.dictionary, knowledge.is_english
        self._similar, self.surfaces, self._texts = similar, surfaces, Texts.of_many(surfaces)

    @lazy
    def keys(self) -> list[str]:
        """The loose key of each surface."""
        return list(map(loose_key, self.surfaces))

    @lazy
    def anchors(self) -> Shares:
        """P(e|m)."""
        return Shares.in_table(self._dictionary.surfaces, hash_texts(LOWER, self._texts), _ALL)

    @lazy
    def cased(self) -> Shares:
        """The same, among the links with the surface's capitals."""
        return Shares.in_table(self._dictionary.cased, hash_texts(CASED, self._texts))

    @lazy
    def spelling(self) -> Shares:
        """The same in the loose form, or in English else in that of the first known variant."""
        loose = self._dictionary.loose
        shares = Shares.in_table(loose, self._hashes)
        unknown = (shares.entities.sizes == 0).nonzero()[0].tolist() if self._as_english else []
        variants = [(name, key) for name in unknown for key in _english_variants(self.keys[name])]
        if not variants:
            return shares
        tried, hashes = hash_strings(LOOSE, [key for _, key in variants]), self._hashes.copy()
        known = loose.senses_of(tried).entities.sizes.nonzero()[0].tolist()
        for place in reversed(known):
            hashes[variants[place][0]] = tried[place]
        return Shares.in_table(loose, hashes) if known else shares

    @lazy
    def names(self) -> Shares:
        """The entities with the surface as an alias or a short title."""
        return Shares.in_table(self._dictionary.names, self._hashes)

    @lazy
    def words(self) -> Shares:
        """The entities with the surface as their first word, last word or initials."""
        return Shares.in_table(self._dictionary.name_words, self._hashes)

    @lazy
    def similar(self) -> Shares:
        """For a rare name of several words, the entities with a name like it."""
        rare = (self.spelling.totals <= _MOST_LINKS_IF_RARE).nonzero()[0].tolist()
        rare = [name for name in rare if 1 <= self.keys[name].count(" ") < MAX_NAME_WORDS]
        found = dict(zip(rare, self._similar([self.keys[name] for name in rare]), strict=True))
        return Shares.of_dicts([found.get(name, {}) for name in range(len(self.keys))])

    @lazy
    def _hashes(self) -> Array:
        return hash_texts(LOOSE, self._texts)


def _english_variants(key: str) -> list[str]:
    """Spellings to try for an unknown key: without an article, a plural or a possessive."""
    variants = [key.removeprefix("the "), key.removesuffix("s").rstrip(), "the " + key, key + "s"]
    return [variant for variant in variants if len(variant) > 3 and variant != key]


@compiled()
def _shares(
    keys: Array, entities: Array, counts: Array, hidden: Array, hashes: Array, limit: int
) -> tuple[Array, ...]:
    items, offsets, links, totals = senses_in(keys, entities, counts, hidden, hashes)
    ends, values = np.empty(len(hashes), np.int64), np.empty(len(items))
    for name in range(len(hashes)):
        ends[name] = min(offsets[name + 1], offsets[name] + limit)
        for place in range(offsets[name], offsets[name + 1]):
            values[place] = links[place] / max(totals[name], 1)
    return items, offsets[:-1], ends, values, totals


@compiled()
def values_of_pairs(shares: Shares, names: Array, entities: Array, missing: float) -> Array:
    """`Shares.get`, for compiled code."""
    found, (items, starts, ends) = np.full(len(names), missing), shares.entities
    for pair, name in enumerate(names):
        for place in range(starts[name], ends[name]):
            if items[place] == entities[pair]:
                found[pair] = shares.values[place]
                break
    return found
