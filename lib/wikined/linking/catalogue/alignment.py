"""Measuring how far the terms of a mention and those of a name cover each other."""

from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue.disagreement import disagrees, extends
from wikined.linking.catalogue.likeness import likeness
from wikined.linking.catalogue.names import (
    BREAK,
    FILLER,
    LEGAL_FORM,
    MOST_TERMS,
    NUMBER,
    WORD,
)
from wikined.linking.catalogue.pairing import ID, JOINT, ROLE, Lexicon, letters_of, pair_terms
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_FILLER_WEIGHT = 0.1
_AFTERTHOUGHT = 0.4  # the weight of what follows a bracket or a dash


class Aligned(NamedTuple):
    """A value for each pair. Shares weigh a rare term more than a common one.

    A term is *covered* as far as any on the other side is like it. It is *left* unless one there
    is the same term, or spells it in pieces or in short.
    """

    mention_covered: Array
    name_covered: Array
    mention_left: Array
    name_left: Array
    mention_marks_left: Array
    name_marks_left: Array
    mention_telling_left: Array  # the sum of how often each such term tells siblings apart
    name_telling_left: Array
    mention_terms_left: Array
    name_terms_left: Array
    name_first_left: Array
    head_covered: Array
    lookalike: Array
    is_extended: Array  # the mention is the name with a word that may make another of it
    is_reordered: Array
    disagrees: Array
    vector_cosine: Array
    paired_terms: Array  # a bit for each of the mention's terms that is not left


_COLUMNS = len(Aligned._fields)


@compiled()
def align(
    mentions: Array,
    mention_offsets: Array,
    names: Array,
    name_offsets: Array,
    owners: Array,
    lexicon: Lexicon,
) -> Array:
    """The columns of `Aligned`, for name i with the mention `owners[i]`, which must be sorted."""
    values = np.zeros((_COLUMNS, len(owners)))
    alike = np.zeros((len(lexicon.weights), MOST_TERMS), np.float32)
    compared_with = np.full(len(lexicon.weights), -1)
    partners, covered = np.empty((2, MOST_TERMS), np.int64), np.empty((2, MOST_TERMS))
    for pair, owner in enumerate(owners):
        said = mentions[mention_offsets[owner] : mention_offsets[owner + 1]]
        given = names[name_offsets[pair] : name_offsets[pair + 1]]
        pair_terms(said, given, partners, covered, lexicon)
        lookalike, bits, is_reordered, latest = 0.0, 0, False, -1
        for j in range(len(given)):
            term = given[j, ID]
            if compared_with[term] != owner:
                compared_with[term] = owner
                for i in range(len(said)):
                    alike[term, i] = _alike(said[i, ID], term, lexicon)
            for i in range(len(said) if given[j, ROLE] == WORD and partners[1, j] < 0 else 0):
                if said[i, ROLE] == WORD and partners[0, i] < 0:
                    covered[0, i] = max(covered[0, i], alike[term, i])
                    covered[1, j] = max(covered[1, j], alike[term, i])
                    lookalike = max(lookalike, alike[term, i])
        for i in range(len(said)):
            if partners[0, i] >= 0 and said[i, ROLE] != FILLER:
                bits |= 1 << i
                is_reordered |= partners[0, i] < latest
                latest = partners[0, i]
        of_said = _leftovers(said, partners[0], covered[0], lexicon)
        of_given = _leftovers(given, partners[1], covered[1], lexicon)
        is_other = disagrees(said, given, partners, is_reordered)
        cosine = 0.0
        if lexicon.vectors.shape[1]:
            cosine = (_direction(said, lexicon) * _direction(given, lexicon)).sum()
        values[0:10:2, pair], values[1:10:2, pair] = of_said, of_given
        values[10:13, pair] = 1 - covered[1, 0], covered[0, len(said) - 1], lookalike
        values[13, pair] = of_given[4] == 0 and extends(said, partners[0], len(given))
        values[14:, pair] = 1.0 * is_reordered, 1.0 * is_other, cosine, 1.0 * bits
    return values


@compiled()
def _alike(said: int, given: int, lexicon: Lexicon) -> float:
    cosine = 0.0
    for column in range(lexicon.vectors.shape[1]):
        cosine += lexicon.vectors[said, column] * lexicon.vectors[given, column]
    by_letters: float = likeness(letters_of(said, lexicon), letters_of(given, lexicon))
    return max(by_letters, 1.3 * cosine - 0.4)


@compiled()
def _leftovers(
    terms: Array, partners: Array, covered: Array, lexicon: Lexicon
) -> tuple[float, ...]:
    """For one side, the first five kinds of value of `Aligned`."""
    total = covered_weight = left = marks = telling = count = 0.0
    part = 1.0
    for i in range(len(terms)):
        if terms[i, JOINT] == BREAK:
            part = _AFTERTHOUGHT
        weight = part * _weight(terms[i], lexicon)
        total += weight
        covered_weight += weight * covered[i]
        if partners[i] < 0 and terms[i, ROLE] > LEGAL_FORM:
            left += weight
            marks += terms[i, ROLE] >= NUMBER
            telling += part * lexicon.telling[terms[i, ID]]
            count += 1
    return covered_weight / total, left / total, marks, telling, count


@compiled(inline="always")
def _weight(term: Array, lexicon: Lexicon) -> float:
    return _FILLER_WEIGHT if term[ROLE] <= LEGAL_FORM else float(lexicon.weights[term[ID]])


@compiled()
def _direction(terms: Array, lexicon: Lexicon) -> Array:
    total = np.zeros(lexicon.vectors.shape[1], np.float32)
    for i in range(len(terms)):
        weight = _weight(terms[i], lexicon)
        for column in range(len(total)):
            total[column] += weight * lexicon.vectors[terms[i, ID], column]
    return total / np.float32(max(np.sqrt((total * total).sum()), 1e-9))  # type: ignore[no-any-return]
