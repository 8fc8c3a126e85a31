"""Candidate generation: the paper's (Section 4.4.1), a wider one, and lists that are given."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from wikined.linking.documents import ListedCandidate
from wikined.linking.evidence import CACHED_SURFACES, MAX_NAME_WORDS, NameLookUp
from wikined.linking.knowledge import Knowledge
from wikined.linking.readings import NameReader, Reading
from wikined.linking.recipe import Recipe
from wikined.text.nouns import is_english
from wikined.text.surfaces import loose_key
from wikined.text.titles import QUALIFIER_RULES

_CACHED_TITLES = 100_000
# How many candidates each source may add in the wider search.
_FROM_ANCHORS, _FROM_SPELLING, _FROM_NAMES, _FROM_WORDS, _FROM_FULLER = 20, 5, 8, 8, 3
_FULLER_NAMES = 5

# For each surface of a text, the entities of its fuller forms there, with their priors.
FromFuller = dict[str, dict[int, float]]


class CandidateEntity(NamedTuple):
    """A candidate before ranking. `entity` is -1 for a listed title that the model lacks."""

    title: str
    entity: int
    links: int


class CandidateSource:
    """Finds each mention's candidates. They are sorted by title, so their order says nothing."""

    def __init__(self, knowledge: Knowledge, recipe: Recipe) -> None:
        self.knowledge, self._recipe, self._limit = knowledge, recipe, recipe.max_candidates
        self.plain_name = lru_cache(_CACHED_TITLES)(self._plain_name)
        # The first versions tried English articles and plurals in every language.
        as_english = recipe.candidates in ("anchors/1", "wide/1") or is_english(
            knowledge.entities.site.language
        )
        self.look_up = NameLookUp(knowledge, self.plain_name, as_english)
        self.link_probability = lru_cache(CACHED_SURFACES)(knowledge.dictionary.link_probability)
        self.read = NameReader(knowledge).read if recipe.readings == "respelt/1" else Reading
        self._by_entity_prior = lru_cache(CACHED_SURFACES)(self._most_linked)
        self._by_evidence = lru_cache(CACHED_SURFACES)(self._search)
        self._resolved = lru_cache(CACHED_SURFACES)(self._resolve)

    def find(
        self, surfaces: Sequence[str], from_fuller: Callable[[], FromFuller]
    ) -> list[list[CandidateEntity]]:
        """The candidates of a text's mentions, by the recipe's rule."""
        if self._recipe.candidates == "anchors/1":
            return list(map(self._by_entity_prior, surfaces))
        found = {name: self._widely(name, list(own)) for name, own in from_fuller().items()}
        return [found[name] for name in surfaces]

    def listed(self, candidates: Sequence[ListedCandidate]) -> list[CandidateEntity]:
        """Given candidates. Titles that redirect to one entity become one."""
        resolved = sorted(self._resolved(candidate) for candidate in candidates)
        return list({one.title: one for one in resolved}.values())

    def from_fuller_names(self, surfaces: Sequence[str]) -> FromFuller:
        """For "Curie" or "WHO", the likely entities of "Marie Curie" or of the name spelt out."""
        fuller: defaultdict[str, list[str]] = defaultdict(list)
        for surface in surfaces:
            for short in _short_forms(surface):
                fuller[short].append(surface)
        inherited: FromFuller = {}
        for surface in surfaces:
            shares = inherited[surface] = {}
            for name in fuller.get(loose_key(surface), [])[:_FULLER_NAMES]:
                evidence = self.look_up.evidence(name)
                tables = evidence.spelling, evidence.names, evidence.similar
                found = next((table for table in tables if table.of), evidence.names)
                for entity in found.best(_FROM_FULLER):
                    shares[entity] = max(shares.get(entity, 0), found.of[entity], 0.01)
        return inherited

    def _plain_name(self, title: str) -> tuple[str, int]:
        """A title's loose key without its qualifier, and the kind of that qualifier."""
        name, kind = QUALIFIER_RULES[self._recipe.qualifiers](title)
        return loose_key(name), kind

    def _most_linked(self, surface: str) -> list[CandidateEntity]:
        """The entities that the surface has named, cut to the most linked, as in the paper."""
        named = sorted(self._described(list(self.look_up.priors(surface).of)))
        return sorted(sorted(named, key=lambda one: -one.links)[: self._limit])

    def _widely(self, surface: str, from_fuller: list[int]) -> list[CandidateEntity]:
        """Candidates from every table, and from the fuller names that the document uses."""
        own = self._by_evidence(surface)
        if not from_fuller:
            return sorted(own)
        inherited = self._described(from_fuller[: self._limit])
        # The likeliest by each way come first. Version 1 applied the limit to each way apart.
        merged = list(dict.fromkeys([*own[:1], *inherited, *own]))
        return sorted(merged if self._recipe.candidates == "wide/1" else merged[: self._limit])

    def _search(self, surface: str) -> list[CandidateEntity]:
        """The surface's own candidates, the likeliest first."""
        evidence = self.look_up.evidence(surface)
        found = [
            *evidence.anchors.best(_FROM_ANCHORS),
            *evidence.spelling.best(_FROM_SPELLING),
            *evidence.names.best(_FROM_NAMES),
            *evidence.similar.of,
            *evidence.words.best(0 if surface.islower() and evidence.anchors.of else _FROM_WORDS),
        ]
        return self._described(list(dict.fromkeys(found))[: self._limit])

    def _described(self, entities: list[int]) -> list[CandidateEntity]:
        links = self.knowledge.dictionary.entity_counts[entities].tolist()
        return list(map(CandidateEntity, map(self.knowledge.title, entities), entities, links))

    def _resolve(self, candidate: ListedCandidate) -> CandidateEntity:
        entities = self.knowledge.entities
        entity = entities.find(candidate.title)
        links = candidate.links
        if links is None:
            links = int(self.knowledge.dictionary.entity_counts[entity]) if entity >= 0 else 0
        return CandidateEntity(entities.canonical(candidate.title), entity, links)


def _short_forms(surface: str) -> set[str]:
    """The first words, the last words and the initials of a name."""
    words = loose_key(surface).split()
    if not 2 <= len(words) <= MAX_NAME_WORDS:
        return set()
    cuts = range(1, len(words))
    forms = {" ".join(part) for cut in cuts for part in (words[:cut], words[cut:])}
    initials = "".join(word[0] for word in surface.split() if word[0].isupper())
    return forms | {initials.lower()} if len(initials) > 1 else forms
