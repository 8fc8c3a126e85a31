"""Capitalised words that news is full of and a wiki hardly links: titles, weekdays and months.

The wiki has too few of them in the places where news puts them for the finder to learn from.
"""

import numpy as np

from wikined.kb.entity_types import TYPES
from wikined.linking.wikipedia.finding.proposals import Proposals
from wikined.linking.wikipedia.finding.words import Words
from wikined.linking.wikipedia.people import are_given_names
from wikined.store.arrays import Array
from wikined.text import typography

_FEWEST_USES = 200
_RARELY_A_LINK = 0.02
_NEGLIGIBLE = 0.01


def are_calendar_words(words: Words, spans: Proposals) -> Array:
    """Which spans are one frequent word like "Tuesday": the title of a thing, yet seldom a link."""
    knowledge, first = words.knowledge, spans.first
    fits = (first == spans.last) & (spans.entity >= 0) & (words.counts[first] >= _FEWEST_USES)
    fits &= words.rates["fills_name"][first] < _RARELY_A_LINK
    # The few links to such a word often mean a band or a paper, so its type may be theirs.
    kinds = knowledge.types.codes[spans.entity]
    is_mistyped = (kinds == TYPES.index("organization")) & (words.rates["in_name"][first] < 0.2)
    fits &= (kinds == TYPES.index("other")) | is_mistyped
    for row in np.flatnonzero(fits).tolist():
        fits[row] = knowledge.title(int(spans.entity[row])).lower() == words.text.spelt[first[row]]
    return fits


def without_titles(words: Words, spans: Proposals, likely: Array) -> Array:
    """The spans' probabilities, after "Mr Smith" or "Sunday Ann Lee" has given its own to the name.

    A wiki has such words before a name almost only within titles like "Mr. Bean".
    """
    knowledge = words.knowledge
    in_name, capitalised = words.rates["in_name"], words.rates["capitalised"]
    is_short = words.rates["abbreviated"] >= 0.4
    stands_apart = np.where(is_short, in_name < 0.35, (in_name < 0.25) & (capitalised > 0.9))
    stands_apart &= (words.counts >= _FEWEST_USES) & (words.shapes != typography.INITIAL)
    is_unknown = (spans.entity < 0) & (spans.first < spans.last)
    rows = np.flatnonzero(is_unknown & stands_apart[spans.first] & (likely > _NEGLIGIBLE))
    rests = spans.rows_of(spans.first[rows] + 1, spans.last[rows])
    kept = (rests >= 0) & words.has_capital[spans.first[rows] + 1]
    rows, rests = rows[kept], rests[kept]
    seconds = [words.text.spelt[first] for first in spans.first[rests].tolist()]
    entities = spans.entity[rests]
    is_person = (entities >= 0) & (knowledge.types.codes[entities] == TYPES.index("person"))
    is_person &= is_short[spans.first[rows]]  # any other word may be a rare given name
    is_person |= are_given_names(knowledge, seconds)
    likely = likely.copy()
    likely[rests[is_person]] += likely[rows[is_person]]
    likely[rows[is_person]] = 0
    return likely
