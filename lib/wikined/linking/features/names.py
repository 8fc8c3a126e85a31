"""How well a mention's spelling fits a candidate, by the dictionary and by the title."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.features.space import Space
from wikined.linking.passage import Passage
from wikined.store.arrays import Array


@feature("names")
def surface_anchors(passage: Passage) -> Array:
    """How many links have the mention's words."""
    return passage.of_mentions([one.anchors.total for one in passage.evidence])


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
    entities = passage.entities[passage.slot]
    return np.where(entities >= 0, passage.knowledge.dictionary.entity_counts[entities], np.nan)


@feature("names", gap=True)
def link_share(passage: Passage) -> Array:
    """The candidate's share of the links to any of the mention's candidates."""
    return (passage.links + 1) / passage.groups.total(passage.links + 1)


@feature("names")
def cased_prior(passage: Passage) -> Array:
    """P(e|m) among the links that also have the mention's capitals."""
    return passage.shares([one.cased.of for one in passage.evidence])


@feature("names")
def spelling_prior(passage: Passage) -> Array:
    """P(e|m) when accents, punctuation and spaces are ignored."""
    return passage.shares([one.spelling.of for one in passage.evidence])


@feature("names")
def name_prior(passage: Passage) -> Array:
    """The candidate's share among the entities that have the mention as alias or short title."""
    return passage.shares([one.names.of for one in passage.evidence])


@feature("names")
def word_prior(passage: Passage) -> Array:
    """The candidate's share among those with the mention as first word, last word or initials."""
    return passage.shares([one.words.of for one in passage.evidence])


@feature("names")
def similar_title(passage: Passage) -> Array:
    """For a rare name, how nearly it spells the candidate's."""
    return passage.shares([one.similar.of for one in passage.evidence])


@feature("names")
def surface_length(passage: Passage) -> Array:
    """The mention's length in characters."""
    return passage.of_mentions([len(name) for name in passage.surfaces])


@feature("names")
def surface_words(passage: Passage) -> Array:
    """The mention's length in words."""
    return passage.of_mentions([name.count(" ") + 1 for name in passage.surfaces])


@feature("names")
def surface_capitals(passage: Passage) -> Array:
    """0 for a mention in lower case, 1 if it is capitalised, and 2 if it is all in capitals."""
    return passage.of_mentions([name[0].isupper() + name.isupper() for name in passage.surfaces])


@feature("names")
def respelling(passage: Passage) -> Array:
    """How the mention had to be changed to be found: not at all (0), in its case (1), accents or
    dots (2), by trimming (3), by an ending (4), or by a typing error (5)."""
    return passage.of_mentions([reading.change for reading in passage.readings])


@feature("names")
def link_probability(passage: Passage) -> Array:
    """The share of the pages with the mention's words that link them."""
    return passage.of_mentions(list(map(passage.source.link_probability, passage.surfaces)))


def _plain_titles(passage: Passage) -> list[tuple[str, int]]:
    return list(map(passage.source.plain_name, passage.titles))


def _plain_surfaces(passage: Passage) -> list[str]:
    return [passage.source.plain_name(surface)[0] for surface in passage.surfaces]


def _plain_pairs(passage: Passage) -> list[tuple[str, str]]:
    titles = (name for name, _ in passage.once(_plain_titles))
    return passage.pairs(titles, passage.once(_plain_surfaces))


@feature("names")
def is_plain_title(passage: Passage) -> Array:
    """Whether the mention is the title without its qualifier."""
    return np.array([title == name for title, name in passage.once(_plain_pairs)])


@feature("names")
def ends_title(passage: Passage) -> Array:
    """Whether the mention ends the title without its qualifier, as a surname does."""
    return np.array([title.endswith(name) for title, name in passage.once(_plain_pairs)])


@feature("names")
def qualifier(passage: Passage) -> Array:
    """0 for a title without a qualifier, 1 for one in brackets, and 2 for one after a comma."""
    return np.array([kind for _, kind in passage.once(_plain_titles)])[passage.slot]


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
    return passage.shares([passage.from_fuller[name] for name in passage.surfaces], 0.0)


@feature("fuller names")
def best_fuller_prior(passage: Passage) -> Array:
    """The highest `fuller_prior` among the mention's candidates."""
    return passage.groups.best(passage.once(fuller_prior))


@feature("fuller names")
def title_is_mentioned(passage: Passage) -> Array:
    """Whether any mention of the document is the title without its qualifier."""
    spelt = set(passage.once(_plain_surfaces))
    return np.array([title in spelt for title, _ in passage.once(_plain_titles)])[passage.slot]


@feature("fuller names")
def longer_mention(passage: Passage) -> Array:
    """How many more words the longest mention with this candidate has."""
    words = passage.once(surface_words)
    return passage.highest_by_slot(words)[passage.slot] - words


@feature("fuller names")
def mention_share(passage: Passage) -> Array:
    """How many mentions have this candidate, for each one that is spelt like this mention."""
    return np.bincount(passage.slot)[passage.slot] / passage.of_mentions(passage.repeats)
