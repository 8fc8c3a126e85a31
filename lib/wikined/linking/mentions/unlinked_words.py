"""Capitalised words that news is full of and a wiki hardly links: titles, weekdays and months.

The wiki has too few of them in the places where news puts them for the finder to learn from.
"""

import numpy as np

from wikined.kb.entity_types import TYPES
from wikined.linking.mentions.people import are_given_names
from wikined.linking.mentions.proposals import Proposals
from wikined.linking.mentions.words import Words
from wikined.store.arrays import Array
from wikined.text import typography

_FEWEST_USES = 200
_RARELY_A_LINK = 0.02


def are_calendar_words(words: Words, spans: Proposals) -> Array:
    """Which spans are one frequent word like "Tuesday": the title of a thing, yet seldom a link."""
    knowledge, first = words.knowledge, spans.first
    fits = (first == spans.last) & (spans.entity >= 0) & (words.counts[first] >= _FEWEST_USES)
    fits &= words.rates["fills_name"][first] < _RARELY_A_LINK
    fits &= knowledge.types.codes[spans.entity] == TYPES.index("other")
    for row in np.flatnonzero(fits).tolist():
        fits[row] = knowledge.title(int(spans.entity[row])).lower() == words.spelt[first[row]]
    return fits


def after_titles(words: Words, spans: Proposals) -> Array:
    """Where each span starts, without the "Mr" or "Sunday" before a person's name.

    A wiki has such words before a name almost only within titles like "Mr. Bean".
    """
    in_name, capitalised = words.rates["in_name"], words.rates["capitalised"]
    stands_apart = np.where(
        words.rates["abbreviated"] >= 0.4, in_name < 0.35, (in_name < 0.25) & (capitalised > 0.9)
    )
    stands_apart &= (words.counts >= _FEWEST_USES) & (words.shapes != typography.INITIAL)
    starts = spans.starts.copy()
    is_unknown = (spans.entity < 0) & (spans.first < spans.last)
    rows = np.flatnonzero(is_unknown & stands_apart[spans.first])
    rows = rows[words.has_capital[spans.first[rows] + 1]]
    seconds = [words.spelt[first + 1] for first in spans.first[rows].tolist()]
    rows = rows[are_given_names(words.knowledge, seconds)]
    starts[rows] = words.starts[spans.first[rows] + 1]
    return starts
