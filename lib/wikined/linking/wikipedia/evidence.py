"""What the tables of the dictionary hold for some names."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from wikined.kb.dictionary import Senses
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists
from wikined.store.remembered import CACHED_SURFACES, Remembered
from wikined.text.hashing import hash_strings
from wikined.text.surfaces import LOOSE, loose_key

MAX_NAME_WORDS = 8
_READ_ENTRIES = 200
_SIMILAR_TITLES = 4
_MIN_SIMILARITY = 85  # of 100


class Shares(NamedTuple):
    """For each of some names, its entities, the likeliest first, and the count that they share.

    `values` runs parallel to the entities' `items`.
    """

    entities: Lists
    values: Array
    totals: Array

    @classmethod
    def of_senses(cls, senses: Senses, limit: int | None = _READ_ENTRIES) -> "Shares":
        """Each entity's share of its name's count."""
        entities, counts, totals = senses
        values = counts / np.repeat(np.maximum(totals, 1), entities.sizes)
        return cls(entities if limit is None else entities.first(limit), values, totals)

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
        return np.asarray(_get(*self.entities, self.values, names, entities, missing))


class NameLookUp:
    """Looks names up. `plain_titles` gives the loose keys of entities' titles."""

    def __init__(
        self, knowledge: Knowledge, plain_titles: Callable[[list[int]], list[str]], as_english: bool
    ) -> None:
        self.dictionary, self.as_english = knowledge.dictionary, as_english
        self._plain_titles = plain_titles
        self.similar = Remembered(self._similar, CACHED_SURFACES)

    def _similar(self, keys: list[str]) -> list[dict[int, float]]:
        """For names of several words: near spellings of each, and its longest known part."""
        words = [key.split() for key in keys]
        found: list[dict[int, float]] = [{} for _ in keys]
        ends = [word for of_name in words for word in (of_name[0], of_name[-1])]
        bearers = self.dictionary.name_words.senses(ends).entities
        names, entities = (bearers.places()[0] // 2).tolist(), bearers.items.tolist()
        titles = self._plain_titles(entities)
        similarities = process.cpdist(
            [keys[name] for name in names],
            titles,
            scorer=fuzz.token_set_ratio,
            score_cutoff=_MIN_SIMILARITY,
            dtype=np.float64,
        )
        for pair in np.flatnonzero(similarities).tolist():
            ratio = fuzz.ratio(keys[names[pair]], titles[pair])
            found[names[pair]][entities[pair]] = (similarities[pair] + ratio) / 200

        long = [name for name, of_name in enumerate(words) if len(of_name) > 2]
        parts = [" ".join(part) for name in long for part in (words[name][:-1], words[name][1:])]
        for part, entity in enumerate(self.dictionary.loose.senses(parts).first()[0].tolist()):
            if entity >= 0:
                size = len(words[long[part // 2]])
                found[long[part // 2]].setdefault(entity, (size - 1) / size / 2)
        return [
            dict(sorted(of_name.items(), key=lambda pair: -pair[1])[:_SIMILAR_TITLES])
            for of_name in found
        ]


class Evidence:
    """What each table holds for each of the `surfaces`. A table is read when it is first needed."""

    def __init__(self, look_up: NameLookUp, surfaces: list[str]) -> None:
        self._look_up, self._dictionary, self.surfaces = look_up, look_up.dictionary, surfaces

    @cached_property
    def keys(self) -> list[str]:
        """The loose key of each surface."""
        return list(map(loose_key, self.surfaces))

    @cached_property
    def anchors(self) -> Shares:
        """P(e|m)."""
        return Shares.of_senses(self._dictionary.surfaces.senses(self.surfaces), None)

    @cached_property
    def cased(self) -> Shares:
        """The same, among the links with the surface's capitals."""
        return Shares.of_senses(self._dictionary.cased.senses(self.surfaces))

    @cached_property
    def spelling(self) -> Shares:
        """The same in the loose form, or in English else in that of the first known variant."""
        senses = self._dictionary.loose.senses_of(self._hashes)
        unknown = np.flatnonzero((senses.entities.sizes == 0) & self._look_up.as_english).tolist()
        variants = [
            (name, variant) for name in unknown for variant in _english_variants(self.keys[name])
        ]
        tried = hash_strings(LOOSE, [variant for _, variant in variants])
        known = np.flatnonzero(self._dictionary.loose.senses_of(tried).entities.sizes)
        if len(known):
            hashes = self._hashes.copy()
            for place in reversed(known.tolist()):
                hashes[variants[place][0]] = tried[place]
            senses = self._dictionary.loose.senses_of(hashes)
        return Shares.of_senses(senses)

    @cached_property
    def names(self) -> Shares:
        """The entities with the surface as an alias or a short title."""
        return Shares.of_senses(self._dictionary.names.senses_of(self._hashes))

    @cached_property
    def words(self) -> Shares:
        """The entities with the surface as their first word, last word or initials."""
        return Shares.of_senses(self._dictionary.name_words.senses_of(self._hashes))

    @cached_property
    def similar(self) -> Shares:
        """For a rare name of several words, the entities with a name like it."""
        rare = np.flatnonzero(self.spelling.totals <= 2).tolist()
        rare = [name for name in rare if 1 <= self.keys[name].count(" ") < MAX_NAME_WORDS]
        found = dict(
            zip(rare, self._look_up.similar([self.keys[name] for name in rare]), strict=True)
        )
        return Shares.of_dicts([found.get(name, {}) for name in range(len(self.keys))])

    @cached_property
    def _hashes(self) -> Array:
        return hash_strings(LOOSE, self.keys)


def _english_variants(key: str) -> list[str]:
    """Spellings to try for an unknown key: without an article, a plural or a possessive."""
    variants = [key.removeprefix("the "), key.removesuffix("s").rstrip(), "the " + key, key + "s"]
    return [variant for variant in variants if len(variant) > 3 and variant != key]


@compiled()
def _get(
    items: Array,
    starts: Array,
    ends: Array,
    values: Array,
    names: Array,
    entities: Array,
    missing: float,
) -> Array:
    found = np.full(len(names), missing)
    for pair, name in enumerate(names):
        for place in range(starts[name], ends[name]):
            if items[place] == entities[pair]:
                found[pair] = values[place]
                break
    return found
