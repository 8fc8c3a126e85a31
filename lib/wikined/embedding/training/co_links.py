"""Moving each entity with few anchors towards the entities that are linked from the same pages.

An anchor teaches only the words next to it, and a link in an infobox or a table no words at all.
What else the linking page links to tells the topic. Entities with many anchors are left nearly as
they are: the mean of many pages is bland, and would make them all alike.
"""

import numpy as np

from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.word_sums import unit
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_WEIGHT = 0.5  # beside the entity's own vector, which counts 1
_HALF_WEIGHT_ANCHORS = 10
_ADDED_LINKS = 5  # to each page's count, so that no stub outweighs all other pages
_BLOCK_ROWS = 4096


def add_co_links(vectors: Array, data: TrainingData) -> None:
    """Change the entities' rows of V in place. They end with the length 1, or stay zero."""
    entities, offsets, links = vectors[len(data.word_counts) :], data.link_offsets, data.links
    _to_unit_length(entities)
    anchors = np.bincount(data.corpus.anchor_entities, minlength=len(entities))
    weights = _WEIGHT * _HALF_WEIGHT_ANCHORS / (_HALF_WEIGHT_ANCHORS + anchors)
    votes = 1 / np.sqrt(np.diff(offsets) + _ADDED_LINKS)  # a long list says little of each item
    total_votes, mean_topic = _totals(entities, offsets, links, votes)
    per_vote = np.divide(weights, total_votes, out=np.zeros_like(weights), where=total_votes > 0)
    _add_topics(entities, offsets, links, votes, per_vote, mean_topic)
    _to_unit_length(entities)


def _to_unit_length(rows: Array) -> None:
    for first in range(0, len(rows), _BLOCK_ROWS):
        rows[first : first + _BLOCK_ROWS] = unit(rows[first : first + _BLOCK_ROWS])


@compiled()
def _topic(entities: Array, targets: Array) -> Array:
    """The direction of the entities that a page links to."""
    topic = np.zeros(entities.shape[1], np.float32)
    for target in targets:
        topic += entities[target]
    topic /= np.float32(max(np.sqrt((topic * topic).sum()), 1e-20))
    return topic


@compiled()
def _totals(entities: Array, offsets: Array, links: Array, votes: Array) -> tuple[Array, Array]:
    """The votes of the pages that link to each entity, and the mean of all pages' topics."""
    total_votes, topics = np.zeros(len(entities)), np.zeros(entities.shape[1])
    pages = np.flatnonzero(np.diff(offsets))
    for page in pages:
        targets = links[offsets[page] : offsets[page + 1]]
        total_votes[targets] += votes[page]
        topics += _topic(entities, targets)
    return total_votes, (topics / max(len(pages), 1)).astype(np.float32)


@compiled()
def _add_topics(
    entities: Array, offsets: Array, links: Array, votes: Array, per_vote: Array, mean_topic: Array
) -> None:
    """Later pages see what earlier ones added. Avoiding that would take a second matrix."""
    for page in np.flatnonzero(np.diff(offsets)):
        targets = links[offsets[page] : offsets[page + 1]]
        topic = _topic(entities, targets)
        if not topic.any():  # none of its links has a vector
            continue
        topic -= mean_topic  # what all pages share would make all entities alike
        for target in targets:
            share = np.float32(votes[page] * per_vote[target])
            for k in range(len(topic)):
                entities[target, k] += share * topic[k]
