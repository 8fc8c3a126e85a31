"""How well a mention's spelling fits a candidate, by the dictionary and by the title."""

import numpy as np

from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array
from wikined.text.comparing import Overlaps


@feature("names")
def surface_anchors(batch: WikiBatch) -> Array:
    """How many links have the mention's words."""
    return batch.of_names(batch.evidence.anchors.totals)


@feature("names")
def pair_anchors(batch: WikiBatch) -> Array:
    """How many links have the mention's words and lead to the candidate."""
    return batch.prior * batch.once(surface_anchors)


@feature("names")
def surface_given_entity(batch: WikiBatch) -> Array:
    """P(m|e): the share of the links to the candidate that have the mention's words."""
    return batch.once(pair_anchors) / (batch.once(known_links) + 1)


@feature("names")
def known_links(batch: WikiBatch) -> Array:
    """How many links of the knowledge base lead to the candidate."""
    entities = batch.row_entities
    return np.where(entities >= 0, batch.knowledge.dictionary.entity_counts[entities], np.nan)


@feature("names", gap=True)
def link_share(batch: WikiBatch) -> Array:
    """The candidate's share of the links to any of the mention's candidates."""
    return (batch.links + 1) / batch.groups.total(batch.links + 1)


@feature("names")
def cased_prior(batch: WikiBatch) -> Array:
    """P(e|m) among the links that also have the mention's capitals."""
    return batch.shares(batch.evidence.cased)


@feature("names")
def spelling_prior(batch: WikiBatch) -> Array:
    """P(e|m) when accents, punctuation and spaces are ignored."""
    return batch.shares(batch.evidence.spelling)


@feature("names")
def name_prior(batch: WikiBatch) -> Array:
    """The candidate's share among the entities that have the mention as alias or short title."""
    return batch.shares(batch.evidence.names)


@feature("names")
def word_prior(batch: WikiBatch) -> Array:
    """The candidate's share among those with the mention as first word, last word or initials."""
    return batch.shares(batch.evidence.words)


@feature("names")
def similar_title(batch: WikiBatch) -> Array:
    """For a rare name, how nearly it spells the candidate's."""
    return batch.shares(batch.evidence.similar)


@feature("names")
def surface_length(batch: WikiBatch) -> Array:
    """The mention's length in characters."""
    return batch.of_names([len(name) for name in batch.names])


@feature("names")
def surface_words(batch: WikiBatch) -> Array:
    """The mention's length in words."""
    return batch.of_names([name.count(" ") + 1 for name in batch.names])


@feature("names")
def surface_capitals(batch: WikiBatch) -> Array:
    """0 for a mention in lower case, 1 if it is capitalised, and 2 if it is all in capitals."""
    return batch.of_names([name[0].isupper() + name.isupper() for name in batch.names])


@feature("names")
def respelling(batch: WikiBatch) -> Array:
    """How the mention had to be changed to be found: not at all (0), in its case (1), accents or
    dots (2), by trimming (3), by an ending (4), a typing error (5) or a legal form (6)."""
    return batch.of_mentions([reading.change for reading in batch.readings])


@feature("names")
def link_probability(batch: WikiBatch) -> Array:
    """The share of the pages with the mention's words that link them."""
    return batch.of_names(batch.knowledge.dictionary.link_probabilities(batch.names))


def _plain_titles(batch: WikiBatch) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The titles' loose keys without their qualifiers, and the kinds of those."""
    names, kinds = zip(*batch.source.plain_names(batch.titles), strict=True)
    return names, kinds


def _plain_surfaces(batch: WikiBatch) -> list[str]:
    return [name for name, _ in batch.source.plain_names(batch.names)]


def _plain_overlaps(batch: WikiBatch) -> Overlaps:
    titles, names = batch.once(_plain_titles)[0], batch.once(_plain_surfaces)
    return Overlaps.of(titles, batch.slot, names, batch.row_names)


@feature("names")
def is_plain_title(batch: WikiBatch) -> Array:
    """Whether the mention is the title without its qualifier."""
    return batch.once(_plain_overlaps).equals


@feature("names")
def ends_title(batch: WikiBatch) -> Array:
    """Whether the mention ends the title without its qualifier, as a surname does."""
    return batch.once(_plain_overlaps).ends


@feature("names")
def qualifier(batch: WikiBatch) -> Array:
    """0 for a title without a qualifier, 1 for one in brackets, and 2 for one after a comma."""
    return np.array(batch.once(_plain_titles)[1])[batch.slot]


@feature("names")
def title_length(batch: WikiBatch) -> Array:
    """The title's length in words."""
    return np.diff(batch.once(Space).title_offsets)[batch.slot]


@feature("names")
def words_in_title(batch: WikiBatch) -> Array:
    """The share of the mention's words that the title has."""
    first, last = batch.token_spans
    shared = batch.once(title_length) - np.diff(batch.once(Space).other_words.offsets)
    return shared / batch.of_mentions(np.maximum(last - first, 1))


@feature("fuller names")
def short_forms(batch: WikiBatch) -> Array:
    """How many surnames or abbreviations in the document stand for this mention."""
    return batch.of_mentions(list(map(len, batch.followers)))


@feature("fuller names")
def fuller_prior(batch: WikiBatch) -> Array:
    """The candidate's prior for a fuller form of the mention that the document uses."""
    return batch.from_fuller.get(batch.groups.mention, batch.row_entities, 0.0)


@feature("fuller names")
def best_fuller_prior(batch: WikiBatch) -> Array:
    """The highest `fuller_prior` among the mention's candidates."""
    return batch.groups.best(batch.once(fuller_prior))


@feature("fuller names")
def title_is_mentioned(batch: WikiBatch) -> Array:
    """Whether any mention of the document is the title without its qualifier."""
    numbers = {name: number for number, name in enumerate(batch.once(_plain_surfaces))}
    of_names = np.array([numbers[name] for name in batch.once(_plain_surfaces)])
    of_titles = np.array([numbers.get(title, -1) for title in batch.once(_plain_titles)[0]])
    spelt = np.sort(batch.section << 32 | of_names[batch.name])
    wanted = batch.of_mentions(batch.section) << 32 | of_titles[batch.slot]
    return np.asarray(spelt[np.minimum(spelt.searchsorted(wanted), len(spelt) - 1)] == wanted)


@feature("fuller names")
def longer_mention(batch: WikiBatch) -> Array:
    """How many more words the longest mention with this candidate has."""
    words = batch.once(surface_words)
    return batch.highest_by_referent(words)[batch.referent] - words


@feature("fuller names")
def mention_share(batch: WikiBatch) -> Array:
    """How many mentions have this candidate, for each one that is spelt like this mention."""
    return np.bincount(batch.referent)[batch.referent] / batch.of_mentions(batch.repeats)


@feature("fuller names", gap=True)
def region_follows(batch: WikiBatch) -> Array:
    """Whether the region after the comma in the title follows the mention: in full (2), or as an
    abbreviation (1)."""
    return batch.with_region.get(batch.groups.mention, batch.row_entities, 0.0)
