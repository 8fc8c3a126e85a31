"""The paper's 13 features (Section 3.1.3)."""

from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from wikined.linking.features.declared import BOTH, PAPER, feature
from wikined.linking.passage import Passage, Step
from wikined.store.arrays import Array
from wikined.text.comparing import Overlaps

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
    return passage.highest_by_referent(passage.prior)[passage.referent]


@feature("base", BOTH)
def candidate_count(passage: Passage) -> Array:
    """How many candidates the mention has."""
    return passage.groups.sizes[passage.groups.mention]


def _in_lower_case(passage: Passage) -> tuple[list[str], list[str]]:
    return list(map(str.lower, passage.titles)), list(map(str.lower, passage.names))


def _overlaps(passage: Passage) -> Overlaps:
    titles, names = passage.once(_in_lower_case)
    return Overlaps.of(titles, passage.slot, names, passage.row_names)


@feature("string", BOTH)
def edit_distance(passage: Passage) -> Array:
    """The edit distance between the title and the mention, in lower case."""
    titles, names = (np.array(strings, object) for strings in passage.once(_in_lower_case))
    pairs = titles[passage.slot].tolist(), names[passage.row_names].tolist()
    return process.cpdist(*pairs, scorer=Levenshtein.distance)


@feature("string", BOTH)
def title_equals(passage: Passage) -> Array:
    """Whether the title is the mention, but for case."""
    return passage.once(_overlaps).equals


@feature("string", BOTH)
def title_contains(passage: Passage) -> Array:
    """Whether the title contains the mention."""
    return passage.once(_overlaps).contains


@feature("string", BOTH)
def title_starts(passage: Passage) -> Array:
    """Whether the title starts with the mention."""
    return passage.once(_overlaps).starts


@feature("string", BOTH)
def title_ends(passage: Passage) -> Array:
    """Whether the title ends with the mention."""
    return passage.once(_overlaps).ends


@feature("context", PAPER, vectors=True)
def context(passage: Passage) -> Array:
    """The cosine to the mean of the document's nouns, less the mention's own (Eq. 10)."""
    words, (first, last) = passage.knowledge.vectors.words, passage.token_spans
    sums = np.zeros((len(first), passage.knowledge.vectors.dim), np.float32)
    for section, mentions in enumerate(pairwise(passage.first_mentions.tolist())):
        nouns = _context_nouns(passage, section)
        known, total = set(nouns.tolist()), words[nouns].sum(axis=0, dtype=np.float64)
        for mention in range(*mentions):
            own = known.intersection(passage.word_ids[first[mention] : last[mention]].tolist())
            if len(own) < len(known):
                own_words = words[np.array(sorted(own), np.int64)]
                sums[mention] = total - own_words.sum(axis=0, dtype=np.float64)
    contexts = sums[passage.groups.mention]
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
    groups, referent = passage.groups, passage.referent
    vectors = passage.vectors[passage.referent_slots]
    chosen = passage.prior > UNAMBIGUOUS_PRIOR if scores is None else groups.winners(scores)
    own = np.full(len(passage.members), -1)
    own[groups.mention[chosen]] = referent[chosen]
    in_context = np.zeros(len(vectors), bool)
    in_context[referent[chosen]] = True
    in_context &= passage.has_vector[passage.referent_slots]
    sections = [slice(*ends) for ends in pairwise(passage.first_referents.tolist())]
    sums = passage.of_sections(np.array([vectors[s][in_context[s]].sum(axis=0) for s in sections]))
    counts = passage.of_sections(np.array([in_context[section].sum() for section in sections]))

    # The mention's own entity and the candidate itself are left out.
    own = own[groups.mention]
    drop_own = (own >= 0) & in_context[own]
    drop_candidate = in_context[referent] & (referent != own)
    candidates = vectors[referent]
    sums[drop_own] -= vectors[own[drop_own]]
    sums[drop_candidate] -= candidates[drop_candidate]
    sums[counts - drop_own - drop_candidate == 0] = 0
    return _cosines(candidates, sums)


@feature("coherence", PAPER, vectors=True)
def coherence_rank(step: Step[Passage]) -> Array:
    """The candidate's rank by `coherence` among the mention's candidates."""
    return step.passage.groups.rank(step.once(coherence))


def _context_nouns(passage: Passage, section: int) -> Array:
    """The distinct nouns of a section that have a vector."""
    knowledge, firsts = passage.knowledge, passage.first_tokens
    words = np.unique(passage.word_ids[firsts[section] : firsts[section + 1]])
    words = words[words >= 0]
    return words[knowledge.vocabulary.is_noun[words] & (knowledge.vectors.word_norms[words] > 0)]


def _cosines(left: Array, right: Array) -> Array:
    """Row by row. A missing vector, which is zero, gives NaN."""
    lengths = np.sqrt(np.vecdot(left, left)) * np.sqrt(np.vecdot(right, right))
    return np.vecdot(left, right) / np.where(lengths > 0, lengths, np.nan)
