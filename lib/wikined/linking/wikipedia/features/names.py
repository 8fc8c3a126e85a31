"""How well a mention's spelling fits a candidate, by the dictionary and by the title."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.passage import Passage
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array
from wikined.text.comparing import Overlaps


@feature("names")
def surface_anchors(passage: Passage) -> Array:
    """How many links have the mention's words."""
    return passage.of_names(passage.evidence.anchors.totals)


@feature("names")
def pair_anchors(passage: Passage) -> Array:
    """How many links have the mention's words and lead to the candidate."""
    return passage.prior * passage.once(surface_anchors)


@feature("names")
def surface_given_entity(passage: Passage) -> Array:
    """P(m|e): the share of the links to the candidate that have the mention's words."""
    return passage.once(pair_anchors) / (passage.once(known_links) + 1)


@feature("names")
def known_links(passage: Passage) -> Array:
    """How many links of the knowledge base lead to the candidate."""
    entities = passage.row_entities
    return np.where(entities >= 0, passage.knowledge.dictionary.entity_counts[entities], np.nan)


@feature("names", gap=True)
def link_share(passage: Passage) -> Array:
    """The candidate's share of the links to any of the mention's candidates."""
    return (passage.links + 1) / passage.groups.total(passage.links + 1)


@feature("names")
def cased_prior(passage: Passage) -> Array:
    """P(e|m) among the links that also have the mention's capitals."""
    return passage.shares(passage.evidence.cased)


@feature("names")
def spelling_prior(passage: Passage) -> Array:
    """P(e|m) when accents, punctuation and spaces are ignored."""
    return passage.shares(passage.evidence.spelling)


@feature("names")
def name_prior(passage: Passage) -> Array:
    """The candidate's share among the entities that have the mention as alias or short title."""
    return passage.shares(passage.evidence.names)


@feature("names")
def word_prior(passage: Passage) -> Array:
    """The candidate's share among those with the mention as first word, last word or initials."""
    return passage.shares(passage.evidence.words)


@feature("names")
def similar_title(passage: Passage) -> Array:
    """For a rare name, how nearly it spells the candidate's."""
    return passage.shares(passage.evidence.similar)


@feature("names")
def surface_length(passage: Passage) -> Array:
    """The mention's length in characters."""
    return passage.of_names([len(name) for name in passage.names])


@feature("names")
def surface_words(passage: Passage) -> Array:
    """The mention's length in words."""
    return passage.of_names([name.count(" ") + 1 for name in passage.names])


@feature("names")
def surface_capitals(passage: Passage) -> Array:
    """0 for a mention in lower case, 1 if it is capitalised, and 2 if it is all in capitals."""
    return passage.of_names([name[0].isupper() + name.isupper() for name in passage.names])


@feature("names")
def respelling(passage: Passage) -> Array:
    """How the mention had to be changed to be found: not at all (0), in its case (1), accents or
    dots (2), by trimming (3), by an ending (4), or by a typing error (5)."""
    return passage.of_mentions([reading.change for reading in passage.readings])


@feature("names")
def link_probability(passage: Passage) -> Array:
    """The share of the pages with the mention's words that link them."""
    return passage.of_names(passage.knowledge.dictionary.link_probabilities(passage.names))


def _plain_titles(passage: Passage) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The titles' loose keys without their qualifiers, and the kinds of those."""
    names, kinds = zip(*passage.source.plain_names(passage.titles), strict=True)
    return names, kinds


def _plain_surfaces(passage: Passage) -> list[str]:
    return [name for name, _ in passage.source.plain_names(passage.names)]


def _plain_overlaps(passage: Passage) -> Overlaps:
    titles, names = passage.once(_plain_titles)[0], passage.once(_plain_surfaces)
    return Overlaps.of(titles, passage.slot, names, passage.row_names)


@feature("names")
def is_plain_title(passage: Passage) -> Array:
    """Whether the mention is the title without its qualifier."""
    return passage.once(_plain_overlaps).equals


@feature("names")
def ends_title(passage: Passage) -> Array:
    """Whether the mention ends the title without its qualifier, as a surname does."""
    return passage.once(_plain_overlaps).ends


@feature("names")
def qualifier(passage: Passage) -> Array:
    """0 for a title without a qualifier, 1 for one in brackets, and 2 for one after a comma."""
    return np.array(passage.once(_plain_titles)[1])[passage.slot]


@feature("names")
def title_length(passage: Passage) -> Array:
    """The title's length in words."""
    return np.diff(passage.once(Space).title_offsets)[passage.slot]


@feature("names")
def words_in_title(passage: Passage) -> Array:
    """The share of the mention's words that the title has."""
    first, last = passage.token_spans
    shared = passage.once(title_length) - np.diff(passage.once(Space).other_words.offsets)
    return shared / passage.of_mentions(np.maximum(last - first, 1))


@feature("fuller names")
def short_forms(passage: Passage) -> Array:
    """How many surnames or abbreviations in the document stand for this mention."""
    return passage.of_mentions(list(map(len, passage.followers)))


@feature("fuller names")
def fuller_prior(passage: Passage) -> Array:
    """The candidate's prior for a fuller form of the mention that the document uses."""
    return passage.from_fuller.get(passage.groups.mention, passage.row_entities, 0.0)


@feature("fuller names")
def best_fuller_prior(passage: Passage) -> Array:
    """The highest `fuller_prior` among the mention's candidates."""
    return passage.groups.best(passage.once(fuller_prior))


@feature("fuller names")
def title_is_mentioned(passage: Passage) -> Array:
    """Whether any mention of the document is the title without its qualifier."""
    numbers = {name: number for number, name in enumerate(passage.once(_plain_surfaces))}
    of_names = np.array([numbers[name] for name in passage.once(_plain_surfaces)])
    of_titles = np.array([numbers.get(title, -1) for title in passage.once(_plain_titles)[0]])
    spelt = np.sort(passage.section << 32 | of_names[passage.name])
    wanted = passage.of_mentions(passage.section) << 32 | of_titles[passage.slot]
    return np.asarray(spelt[np.minimum(spelt.searchsorted(wanted), len(spelt) - 1)] == wanted)


@feature("fuller names")
def longer_mention(passage: Passage) -> Array:
    """How many more words the longest mention with this candidate has."""
    words = passage.once(surface_words)
    return passage.highest_by_referent(words)[passage.referent] - words


@feature("fuller names")
def mention_share(passage: Passage) -> Array:
    """How many mentions have this candidate, for each one that is spelt like this mention."""
    return np.bincount(passage.referent)[passage.referent] / passage.of_mentions(passage.repeats)
