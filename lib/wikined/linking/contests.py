"""Letting the sentence decide between an entry of a catalogue and the other senses of its name."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

import numpy as np

from wikined.linking.choices import Ranked
from wikined.linking.text import Stretch, Text
from wikined.linking.ties import NamedEntries, PublicEntities
from wikined.store.arrays import Array


class Claim(Enum):
    """How a mention is a name of an entry."""

    NONE = auto()  # a near miss, or the common word that a name is spelt like
    SHOUT = auto()  # an alias that is a common word in capitals, such as "IT"
    WORD = auto()  # an alias or a shortened title that is a common word
    ALIAS = auto()  # any other such
    TITLE = auto()


_LOG_ODDS = {Claim.SHOUT: -3.0, Claim.WORD: -2.0, Claim.ALIAS: -0.5, Claim.TITLE: 5.5}
_WELL_LINKED = 8  # a rival with fewer links is hardly known, and may be the entry itself
_MOST_FIT = 4.0  # beyond it, the context model says no more


class DescribedEntries(NamedEntries, Protocol):
    """What a catalogue adds here."""

    def context_directions(self, text: Text, places: Sequence[Stretch]) -> list[Array]:
        """That of the words around each mention."""


class ReadingWiki(PublicEntities, Protocol):
    """What the wiki adds."""

    def sentence_fits(self, text: Text, places: list[Stretch], entities: Array) -> Array:
        """How much likelier each sentence is beside its entity than beside any, as a logarithm.

        It is 0 for the entity -1, and in a model that cannot tell.
        """


class Contest(NamedTuple):
    """A mention that may be an entry. `rivals` are the wiki's other candidates."""

    place: Stretch
    position: int  # among its document's spans
    claim: Claim
    entries: Ranked
    rivals: Ranked
    support: float  # the wiki's confidence in the entity that the best entry is


def log_odds_of_entries(
    catalogue: DescribedEntries,
    wiki: ReadingWiki,
    entity_of: Mapping[int, int],
    text: Text,
    contests: list[Contest],
) -> Array:
    """For each mention, that it means an entry.

    The weights are from a logistic regression on model-written sentences about listed companies.
    """
    places = [contest.place for contest in contests]
    entries = [contest.entries[0].entity for contest in contests]
    tied = np.array([entity_of.get(entry, -1) for entry in entries])
    best = [contest.rivals[0] if contest.rivals else None for contest in contests]
    rivals = [choice.entity if choice and choice.backend is wiki else -1 for choice in best]

    standing = np.array([min(choice.links / _WELL_LINKED, 1) if choice else 0 for choice in best])

    contexts = np.array(catalogue.context_directions(text, places))
    described = np.array(list(map(catalogue.direction, entries)))
    of_description = np.vecdot(contexts, described)
    of_tied = np.vecdot(contexts, np.array(list(map(wiki.direction, tied.tolist()))))
    fits = np.clip(wiki.sentence_fits(text, places, tied), -_MOST_FIT, _MOST_FIT)
    # The confidence of a wiki that reads no sentences is little more than the name's usual sense.
    trust = np.where(fits == 0, 0.5, 2)
    log_odds = (
        np.array([_LOG_ODDS[contest.claim] for contest in contests])
        + trust * np.array([contest.support for contest in contests])
        + 12 * np.where(described.any(axis=1), of_description, of_tied)
        + 9 * np.where(tied >= 0, of_tied, of_description)
        + 0.5 * fits
        - standing * 7 * np.vecdot(contexts, np.array(list(map(wiki.direction, rivals))))
        - standing * 3 * np.array([choice.confidence if choice else 0 for choice in best])
    )
    # An entry of which nothing is known has no way to lose its title.
    is_title = np.array([contest.claim == Claim.TITLE for contest in contests])
    return np.where(is_title & ~described.any(axis=1) & (tied < 0), np.inf, log_odds)
