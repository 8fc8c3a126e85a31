"""Candidate generation: the paper's (Section 4.4.1), a wider one, and lists that are given."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikined.linking.documents import ListedCandidate
from wikined.linking.recipe import Recipe
from wikined.linking.wikipedia.evidence import MAX_NAME_WORDS, Evidence, Shares
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.similar_names import similar_names
from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled
from wikined.store.lists import Lists, union
from wikined.store.numbering import distinct_keys, places_by_number
from wikined.store.remembered import CACHED_SURFACES, Remembered

# How many candidates each source may add in the wider search.
_FROM_ANCHORS, _FROM_SPELLING, _FROM_NAMES, _FROM_WORDS, _FROM_FULLER = 20, 5, 8, 8, 3
_FULLER_NAMES = 5


class Candidates(NamedTuple):
    """A row for each candidate of each mention, by title, so that their order says nothing."""

    offsets: Array  # each mention's first row
    slot: Array  # of each row: its place in `titles`
    links: Array  # of each row
    titles: list[str]  # distinct and sorted
    entities: Array  # of each title; -1 for a listed one that the model lacks


class _Listed(NamedTuple):
    title: str
    entity: int
    links: int


class CandidateSource:
    """Finds the candidates of many mentions. A *name* is a place in an `Evidence`'s surfaces."""

    def __init__(self, knowledge: Knowledge, recipe: Recipe) -> None:
        self.knowledge, self._limit = knowledge, recipe.max_candidates
        rules = {"anchors/1": self._of_anchors, "wide/2": self._of_all_tables}
        self._rule = recipe.pick("candidates", rules)
        self._similar = Remembered(partial(similar_names, knowledge), CACHED_SURFACES)
        self._resolved = lru_cache(CACHED_SURFACES)(self._resolve)

    def evidence(self, surfaces: list[str]) -> Evidence:
        """What the dictionary holds for these names."""
        return Evidence(self.knowledge, self._similar, surfaces)

    def find(
        self, evidence: Evidence, names: Array, from_text: Callable[[], list[Lists]]
    ) -> Candidates:
        """The candidates of mentions with these names, by the recipe's rule."""
        return self._by_title(self._rule(evidence, names, from_text))

    def listed(self, lists: Sequence[Sequence[ListedCandidate]]) -> Candidates:
        """Given candidates. Titles that redirect to one entity become one."""
        resolved = [{c.title: c for c in sorted(map(self._resolved, given))} for given in lists]
        rows = list(chain.from_iterable(map(dict.values, resolved)))
        entities = dict(sorted({row.title: row.entity for row in rows}.items()))
        slots = {title: slot for slot, title in enumerate(entities)}
        return Candidates(
            offsets=offsets_of(list(map(len, resolved))),
            slot=np.array([slots[row.title] for row in rows], np.int64),
            links=np.array([row.links for row in rows], np.float64),
            titles=list(entities),
            entities=np.array(list(entities.values()), np.int64),
        )

    def _of_anchors(self, evidence: Evidence, names: Array, _: object) -> Lists:
        named = evidence.anchors.entities.tolist()
        return union([Lists.of(list(map(self._most_linked, named))).take(names)], self._limit)

    def _of_all_tables(
        self, evidence: Evidence, names: Array, from_text: Callable[[], list[Lists]]
    ) -> Lists:
        """The likeliest by the name itself comes first, and then those that the text suggests."""
        by_name = self._search(evidence).take(names)
        return union([by_name.first(1), *from_text(), by_name], self._limit)

    def _most_linked(self, entities: list[int]) -> list[int]:
        """The entities that a surface has named, cut to the most linked, as in the paper."""
        if len(entities) <= self._limit:
            return entities
        links = (-self.knowledge.dictionary.entity_counts[entities]).tolist()
        ranked = sorted(zip(links, map(self.knowledge.title, entities), entities, strict=True))
        return [entity for *_, entity in ranked[: self._limit]]

    def _search(self, evidence: Evidence) -> Lists:
        """Each name's own candidates, the likeliest first."""
        anchors = evidence.anchors.entities
        is_common_word = np.array(list(map(str.islower, evidence.surfaces))) & (anchors.sizes > 0)
        sources = [
            anchors.first(_FROM_ANCHORS),
            evidence.spelling.entities.first(_FROM_SPELLING),
            evidence.names.entities.first(_FROM_NAMES),
            evidence.similar.entities,
            evidence.words.entities.first(np.where(is_common_word, 0, _FROM_WORDS)),
        ]
        return union(sources, self._limit)

    def _by_title(self, found: Lists) -> Candidates:
        numbers, distinct = distinct_keys(found.items)
        titles = self.knowledge.entities.titles.take(distinct)
        order = sorted(range(len(titles)), key=titles.__getitem__)
        counts = self.knowledge.dictionary.entity_counts
        offsets, slot, links, entities = _slots(
            found, numbers, distinct, np.array(order, int), counts
        )
        return Candidates(offsets, slot, links, list(map(titles.__getitem__, order)), entities)

    def _resolve(self, candidate: ListedCandidate) -> _Listed:
        entities = self.knowledge.entities
        entity = entities.find(candidate.title)
        links = candidate.links
        if links is None:
            links = int(self.knowledge.dictionary.entity_counts[entity]) if entity >= 0 else 0
        return _Listed(entities.canonical(candidate.title), entity, links)


@compiled()
def _slots(
    found: Lists, numbers: Array, distinct: Array, order: Array, entity_counts: Array
) -> tuple[Array, ...]:
    """The arrays of `Candidates`, for lists that lie end to end. Slots go by `order`."""
    offsets, mentions = np.zeros(len(found.starts) + 1, np.int64), np.empty_like(numbers)
    for mention, end in enumerate(found.ends):
        mentions[offsets[mention] : end], offsets[mention + 1] = mention, end
    places, firsts = places_by_number(numbers, len(distinct))
    slots, links, free = np.empty_like(numbers), np.empty(len(numbers)), offsets.copy()
    entities = np.empty(len(order), np.int64)
    for slot, number in enumerate(order):
        entities[slot] = distinct[number]
        for place in places[firsts[number] : firsts[number + 1]]:
            row = free[mentions[place]]
            slots[row], links[row] = slot, entity_counts[distinct[number]]
            free[mentions[place]] += 1
    return offsets, slots, links, entities


def from_fuller_names(evidence: Evidence, names_by_section: list[list[int]]) -> Shares:
    """For each mention like "Curie" or "WHO", the likely entities of "Marie Curie" or of the name
    spelt out, if its section has that."""
    spelt = set(evidence.keys)
    forms = list(map(spelt.intersection, map(_short_forms, evidence.surfaces, evidence.keys)))
    inherited = []
    for names in names_by_section:
        fuller: defaultdict[str, list[int]] = defaultdict(list)
        for name in dict.fromkeys(names):
            for short in forms[name]:
                fuller[short].append(name)
        for name in names:
            shares: dict[int, float] = {}
            for full in fuller.get(evidence.keys[name], ())[:_FULLER_NAMES]:
                tables = evidence.spelling, evidence.names, evidence.similar
                best = next(filter(None, (table.best(full, _FROM_FULLER) for table in tables)), {})
                for entity, share in best.items():
                    shares[entity] = max(shares.get(entity, 0), share, 0.01)
            inherited.append(shares)
    return Shares.of_dicts(inherited)


def _short_forms(surface: str, key: str) -> set[str]:
    """The first words, the last words and the initials of a name."""
    if not 1 <= key.count(" ") < MAX_NAME_WORDS:
        return set()
    words = key.split()
    cuts = range(1, len(words))
    forms = {" ".join(part) for cut in cuts for part in (words[:cut], words[cut:])}
    initials = "".join([word[0] for word in surface.split() if word[0].isupper()])
    return forms | {initials.lower()} if len(initials) > 1 else forms
