"""What kind of thing a candidate is, and what kind the words around the mention call for."""

import numpy as np

from wikined.kb.entity_types import TYPES
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.names import fuller_prior
from wikined.linking.wikipedia.features.paper import title_starts
from wikined.store.arrays import Array
from wikined.text.comparing import Overlaps
from wikined.text.titles import split_title


@feature("types")
def entity_type(batch: WikiBatch) -> Array:
    """The candidate's type: 0 for a person, 1 an organization, 2 a place, and 3 anything else."""
    return np.where(batch.types >= 0, batch.types, np.nan)[batch.slot]


def _type_and_mention(batch: WikiBatch) -> Array:
    return batch.groups.mention * 5 + batch.types[batch.slot] + 1


@feature("types")
def type_prior(batch: WikiBatch) -> Array:
    """The share of the links with this name that lead to an entity of the candidate's type."""
    kinds = batch.once(_type_and_mention)
    return np.bincount(kinds, batch.prior)[kinds]


@feature("types")
def link_share_in_type(batch: WikiBatch) -> Array:
    """The candidate's share of the links to the mention's candidates of its type."""
    kinds = batch.once(_type_and_mention)
    return (batch.links + 1) / np.bincount(kinds, batch.links + 1)[kinds]


@feature("types", gap=True)
def best_known_sense(batch: WikiBatch) -> Array:
    """The logarithm of the candidate's links, counted in full only if P(e|m) is at least 10%."""
    return np.log1p(batch.links * np.minimum(10 * batch.prior, 1))


@feature("types")
def shared_stem(batch: WikiBatch) -> Array:
    """How much of the title the mention starts with: "German" has most of "Germany"."""
    titles = [split_title(title)[0].lower() for title in batch.titles]
    names = list(map(str.lower, batch.names))
    found = Overlaps.of(titles, batch.slot, names, batch.row_names)
    longer = np.maximum(found.title_length, found.name_length)
    return np.asarray(1 - (longer - found.prefix) / longer)


@feature("fuller names")
def shortens_organization(batch: WikiBatch) -> Array:
    """`fuller_prior` for an organization of which the mention is the initials, or the first words
    unless those mostly mean a place."""
    kinds = batch.types[batch.slot]
    means_place = batch.groups.total(batch.prior * (kinds == TYPES.index("place"))) > 0.5
    is_short = batch.of_names(list(map(str.isupper, batch.names))) | batch.once(title_starts)
    fits = (kinds == TYPES.index("organization")) & is_short & ~means_place
    return np.where(fits, batch.once(fuller_prior), 0)
