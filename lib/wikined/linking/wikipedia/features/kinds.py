"""What kind of thing a candidate is, and what kind the words around the mention call for."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.passage import Passage
from wikined.store.arrays import Array
from wikined.text.comparing import Overlaps
from wikined.text.titles import split_title


@feature("types")
def entity_type(passage: Passage) -> Array:
    """The candidate's type: 0 for a person, 1 an organization, 2 a place, and 3 anything else."""
    return np.where(passage.types >= 0, passage.types, np.nan)[passage.slot]


def _type_and_mention(passage: Passage) -> Array:
    return passage.groups.mention * 5 + passage.types[passage.slot] + 1


@feature("types")
def type_prior(passage: Passage) -> Array:
    """The share of the links with this name that lead to an entity of the candidate's type."""
    kinds = passage.once(_type_and_mention)
    return np.bincount(kinds, passage.prior)[kinds]


@feature("types")
def link_share_in_type(passage: Passage) -> Array:
    """The candidate's share of the links to the mention's candidates of its type."""
    kinds = passage.once(_type_and_mention)
    return (passage.links + 1) / np.bincount(kinds, passage.links + 1)[kinds]


@feature("types", gap=True)
def best_known_sense(passage: Passage) -> Array:
    """The logarithm of the candidate's links, counted in full only if P(e|m) is at least 10%."""
    return np.log1p(passage.links * np.minimum(10 * passage.prior, 1))


@feature("types")
def shared_stem(passage: Passage) -> Array:
    """How much of the title the mention starts with: "German" has most of "Germany"."""
    titles = [split_title(title)[0].lower() for title in passage.titles]
    names = list(map(str.lower, passage.names))
    found = Overlaps.of(titles, passage.slot, names, passage.row_names)
    longer = np.maximum(found.title_length, found.name_length)
    return np.asarray(1 - (longer - found.prefix) / longer)
