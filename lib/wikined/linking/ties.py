"""Which entries of a catalogue are entities of its base: by `same_as`, or by a name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from wikined.linking.backend import Backend
from wikined.store.arrays import Array

PART = "ties"
# The cosine between a description and an entity that it must have to be that entity's.
_LEAST_FIT_OF_COMPANY, _LEAST_FIT = 0.1, 0.4
_MOST_OTHER_SENSES = 0.3  # the share of the links with a name that may lead elsewhere


class NamedEntries(Backend, Protocol):
    """What a catalogue tells of its entries. A direction is a unit vector, or zeros."""

    def direction(self, entity: int) -> Array:
        """That of an entry's describing words."""

    def public_names(self, entity: int) -> list[tuple[str, bool]]:
        """The names under which a wiki may have an entry, and whether each has a legal form."""

    def public_type(self, entity: int) -> str | None:
        """The type that a wiki would give an entry, if that is known."""


class PublicEntities(Backend, Protocol):
    """What the wiki tells."""

    def direction(self, entity: int) -> Array:
        """That of an entity's vector."""

    def senses(self, surfaces: Sequence[str]) -> list[dict[int, float]]:
        """For each name, the share of its links that each of its usual entities has."""


def tied_by_name(catalogue: NamedEntries, wiki: PublicEntities, entries: Iterable[int]) -> Array:
    """Rows of an entry and an entity that a name of it unmistakably is, its usual one first.

    A wiki may have one thing under two titles. An entity that two entries claim is neither's.
    """
    pairs = [
        (entry, entity) for entry in entries for entity in _entities_of(catalogue, wiki, entry)
    ]
    claims = Counter(entity for _, entity in pairs)
    return np.array([pair for pair in pairs if claims[pair[1]] == 1], np.int32).reshape(-1, 2)


def _entities_of(catalogue: NamedEntries, wiki: PublicEntities, entry: int) -> list[int]:
    """A namesake is no proof: the firm's accountant is not the painter whose name she has."""
    shares: dict[int, float] = {}
    for name, has_legal_form in catalogue.public_names(entry):
        if (entity := wiki.find_entity(name)) < 0:
            continue
        [senses] = wiki.senses([name])
        expected, actual = catalogue.public_type(entry), wiki.describe(entity)["type"]
        is_company = expected == actual == "organization"
        fit = catalogue.direction(entry) @ wiki.direction(entity)
        is_unmistakable = (
            (expected == actual or not (expected and actual))
            and sum(senses.values()) - senses.get(entity, 0) <= _MOST_OTHER_SENSES
            and fit >= (_LEAST_FIT_OF_COMPANY if is_company else _LEAST_FIT)
        )
        if is_unmistakable or (has_legal_form and actual not in ("person", "place")):
            shares[entity] = max(shares.get(entity, 0), senses.get(entity, 0))
    return sorted(shares, key=shares.__getitem__, reverse=True)
