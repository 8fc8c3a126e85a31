"""The paper's 13 features (Section 3.1.3)."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from wikined.linking.features.declared import BOTH, PAPER, feature
from wikined.linking.passage import Passage, Step
from wikined.store.arrays import Array

UNAMBIGUOUS_PRIOR = 0.95


@feature("base", BOTH, gap=True)
def prior(passage: Passage) -> Array:
    """P(e|m): the share of the links with this name that lead to the candidate."""
    return passage.prior


@feature("base", BOTH)
def entity_prior(passage: Passage) -> Array:
    """P(e): the share of all links that lead to the candidate."""
    return passage.links / passage.knowledge.anchor_count


@feature("base", BOTH)
def max_prior(passage: Passage) -> Array:
    """The highest P(e|m) that the candidate has for any mention of the document."""
    return passage.highest_by_slot(passage.prior)[passage.slot]


@feature("base", BOTH)
def candidate_count(passage: Passage) -> Array:
    """How many candidates the mention has."""
    return passage.groups.sizes[passage.groups.mention]


def _lower_case_pairs(passage: Passage) -> list[tuple[str, str]]:
    return passage.pairs(map(str.lower, passage.titles), map(str.lower, passage.surfaces))


@feature("string", BOTH)
def edit_distance(passage: Passage) -> Array:
    """The edit distance between the title and the mention, in lower case."""
    return np.array([Levenshtein.distance(*pair) for pair in passage.once(_lower_case_pairs)])


@feature("string", BOTH)
def title_equals(passage: Passage) -> Array:
    """Whether the title is the mention, but for case."""
    return np.array([title == name for title, name in passage.once(_lower_case_pairs)])


@feature("string", BOTH)
def title_contains(passage: Passage) -> Array:
    """Whether the title contains the mention."""
    return np.array([name in title for title, name in passage.once(_lower_case_pairs)])


@feature("string", BOTH)
def title_starts(passage: Passage) -> Array:
    """Whether the title starts with the mention."""
    return np.array([title.startswith(name) for title, name in passage.once(_lower_case_pairs)])


@feature("string", BOTH)
def title_ends(passage: Passage) -> Array:
    """Whether the title ends with the mention."""
    return np.array([title.endswith(name) for title, name in passage.once(_lower_case_pairs)])


@feature("context", PAPER, vectors=True)
def context(passage: Passage) -> Array:
    """The cosine to the mean of the document's nouns, less the mention's own (Eq. 10)."""
    nouns = _context_nouns(passage)
    words = passage.knowledge.vectors.words
    sums = np.tile(words[nouns].sum(axis=0, dtype=np.float64), (len(passage.spans), 1))
    known = set(nouns.tolist())
    for mention, (first, last) in enumerate(zip(*passage.token_spans, strict=True)):
        own = known.intersection(passage.word_ids[first:last].tolist())
        if len(own) == len(known):
            sums[mention] = 0
        elif own:
            sums[mention] -= words[sorted(own)].sum(axis=0, dtype=np.float64)
    contexts = sums.astype(np.float32)[passage.groups.mention]
    return _cosines(passage.vectors[passage.slot], contexts)


@feature("context", PAPER, vectors=True)
def context_rank(passage: Passage) -> Array:
    """The candidate's rank by `context` among the mention's candidates."""
    return passage.groups.rank(passage.once(context))


@feature("coherence", PAPER, vectors=True)
def coherence(step: Step[Passage]) -> Array:
    """The cosine to the mean of the document's other entities (Eq. 11): the unambiguous ones in
    step one, and step one's choices in step two."""
    passage, scores = step.passage, step.scores
    groups, slot = passage.groups, passage.slot
    chosen = passage.prior > UNAMBIGUOUS_PRIOR if scores is None else groups.winners(scores)
    own = np.full(len(passage.spans), -1)
    own[groups.mention[chosen]] = slot[chosen]
    in_context = np.zeros(len(passage.titles), bool)
    in_context[slot[chosen]] = True
    in_context &= passage.has_vector

    # The mention's own entity and the candidate itself are left out.
    own = own[groups.mention]
    drop_own = (own >= 0) & in_context[own]
    drop_candidate = in_context[slot] & (slot != own)
    candidates = passage.vectors[slot]
    sums = np.tile(passage.vectors[in_context].sum(axis=0), (len(slot), 1))
    sums[drop_own] -= passage.vectors[own[drop_own]]
    sums[drop_candidate] -= candidates[drop_candidate]
    sums[in_context.sum() - drop_own - drop_candidate == 0] = 0
    return _cosines(candidates, sums)


@feature("coherence", PAPER, vectors=True)
def coherence_rank(step: Step[Passage]) -> Array:
    """The candidate's rank by `coherence` among the mention's candidates."""
    return step.passage.groups.rank(step.once(coherence))


def _context_nouns(passage: Passage) -> Array:
    """The distinct nouns of the text that have a vector."""
    knowledge = passage.knowledge
    words = np.unique(passage.word_ids[passage.word_ids >= 0])
    return words[knowledge.vocabulary.is_noun[words] & (knowledge.vectors.word_norms[words] > 0)]


def _cosines(left: Array, right: Array) -> Array:
    """Row by row. A missing vector, which is zero, gives NaN."""
    lengths = np.sqrt(np.vecdot(left, left)) * np.sqrt(np.vecdot(right, right))
    return np.vecdot(left, right) / np.where(lengths > 0, lengths, np.nan)
