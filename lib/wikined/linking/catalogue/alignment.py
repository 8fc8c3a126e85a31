"""Pairing the terms of a mention with those of a name, to see what is left and what disagrees."""

from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue.likeness import abbreviates, likeness
from wikined.linking.catalogue.names import (
    CODE,
    DIRECTION,
    FILLER,
    HYPHEN,
    MOST_TERMS,
    NUMBER,
    SIGN,
    SPACE,
    TIGHT,
    WORD,
)
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_FILLER_WEIGHT = 0.1
_ABBREVIATED = 0.8  # the likeness of an abbreviation to its full form
_SHORTEST_JOINED_NUMBER = 5  # digits: "60500" may be "6-0500", but "15" is not "1-5"

# The columns of an array of terms.
ID, ROLE, JOINT = range(3)


class Lexicon(NamedTuple):
    """The terms of one batch. Term i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: Array
    offsets: Array
    weights: Array
    is_real: Array
    vectors: Array


class Aligned(NamedTuple):
    """A value for each pair. Shares weigh a rare term more than a common one.

    A term is *covered* as far as any on the other side is like it. It is *left* unless one there
    is the same term, or spells it in pieces or in short.
    """

    mention_covered: Array
    name_covered: Array
    head_covered: Array
    mention_left: Array
    name_left: Array
    mention_marks_left: Array
    name_marks_left: Array
    lookalike: Array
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
        partners[:], covered[:] = -1, 0
        _pair_equals(said, given, partners, covered)
        _pair_pieces(said, given, partners[0], partners[1], covered[0], covered[1], lexicon, True)
        _pair_pieces(given, said, partners[1], partners[0], covered[1], covered[0], lexicon, False)
        lookalike, bits, is_reordered, latest = 0.0, 0, False, -1
        for j in range(len(given)):
            term = given[j, ID]
            if compared_with[term] != owner:
                compared_with[term] = owner
                for i in range(len(said)):
                    alike[term, i] = _alike(said[i, ID], term, lexicon)
            for i in range(len(said) if given[j, ROLE] == WORD else 0):
                if said[i, ROLE] == WORD:
                    covered[0, i] = max(covered[0, i], alike[term, i])
                    covered[1, j] = max(covered[1, j], alike[term, i])
                    if partners[0, i] < 0 and partners[1, j] < 0:
                        lookalike = max(lookalike, alike[term, i])
        for i in range(len(said)):
            if partners[0, i] >= 0 and said[i, ROLE] != FILLER:
                bits |= 1 << i
                is_reordered |= partners[0, i] < latest
                latest = partners[0, i]
        for side, terms in enumerate((said, given)):
            shares = _shares(terms, partners[side], covered[side], lexicon.weights)
            values[side, pair], values[3 + side, pair], values[5 + side, pair] = shares
        values[2, pair], values[7, pair] = covered[0, len(said) - 1], lookalike
        values[8, pair], values[11, pair] = is_reordered, bits
        values[9, pair] = (
            (values[5, pair] > 0 and values[6, pair] > 0)
            or _adds_mark(said, partners[0], SPACE)
            or _adds_mark(given, partners[1], HYPHEN)
            or (is_reordered and _moves_mark(said, partners[0]))
        )
        if lexicon.vectors.shape[1]:
            values[10, pair] = (_direction(said, lexicon) * _direction(given, lexicon)).sum()
    return values


@compiled(inline="always")
def _letters(term: int, lexicon: Lexicon) -> Array:
    return lexicon.codes[lexicon.offsets[term] : lexicon.offsets[term + 1]]  # type: ignore[no-any-return]


@compiled()
def _alike(said: int, given: int, lexicon: Lexicon) -> float:
    cosine = 0.0
    for column in range(lexicon.vectors.shape[1]):
        cosine += lexicon.vectors[said, column] * lexicon.vectors[given, column]
    by_letters: float = likeness(_letters(said, lexicon), _letters(given, lexicon))
    return max(by_letters, 1.3 * cosine - 0.4)


@compiled()
def _pair_equals(said: Array, given: Array, partners: Array, covered: Array) -> None:
    """Terms whose neighbours agree too come first, so that a repeated number finds its own."""
    for least_neighbours in (2, 1, 0):
        for i in range(len(said)):
            for j in range(len(given)):
                if said[i, ID] != given[j, ID] or partners[0, i] >= 0 or partners[1, j] >= 0:
                    continue
                neighbours = int(i > 0 and j > 0 and said[i - 1, ID] == given[j - 1, ID])
                if i + 1 < len(said) and j + 1 < len(given):
                    neighbours += said[i + 1, ID] == given[j + 1, ID]
                if neighbours >= least_neighbours:
                    partners[0, i], partners[1, j] = j, i
                    covered[0, i] = covered[1, j] = 1


@compiled()
def _pair_pieces(
    wholes: Array,
    pieces: Array,
    of_wholes: Array,
    of_pieces: Array,
    wholes_covered: Array,
    pieces_covered: Array,
    lexicon: Lexicon,
    may_join_numbers: bool,
) -> None:
    """Pair a term with several that it joins or is the initials of, or with its full form."""
    for i in range(len(wholes)):
        whole, role = _letters(wholes[i, ID], lexicon), wholes[i, ROLE]
        if role == NUMBER and not (may_join_numbers and len(whole) >= _SHORTEST_JOINED_NUMBER):
            continue
        is_real = lexicon.is_real[wholes[i, ID]]
        for j in range(len(pieces)):
            if of_wholes[i] >= 0 or of_pieces[j] >= 0:
                continue
            count, credit = _run(whole, pieces[j:], of_pieces[j:], lexicon, False), 1.0
            if not count and role != NUMBER:
                count, credit = _run(whole, pieces[j:], of_pieces[j:], lexicon, True), _ABBREVIATED
            # One letter is short for a word only before a number, as in "G4" for "Gen 4".
            is_short = len(whole) > 1 or (i + 1 < len(wholes) and wholes[i + 1, JOINT] == TIGHT)
            if not count and is_short and role in (WORD, CODE) and pieces[j, ROLE] in (WORD, CODE):
                full = _letters(pieces[j, ID], lexicon)
                is_word = len(full) > 3 or (len(whole) == 1 and pieces[j, JOINT] == SPACE)
                count = int(is_word and abbreviates(whole, full, is_real))
            if count:
                of_wholes[i], of_pieces[j : j + count] = j, i
                wholes_covered[i] = pieces_covered[j : j + count] = credit


@compiled()
def _run(whole: Array, pieces: Array, partners: Array, lexicon: Lexicon, by_initials: bool) -> int:
    """How many of the first pieces spell the whole, if several do; else 0."""
    spelt = 0
    for count in range(len(pieces)):
        piece = _letters(pieces[count, ID], lexicon)
        if partners[count] >= 0 or (by_initials and pieces[count, ROLE] != WORD):
            return 0
        for letter in piece[:1] if by_initials else piece:
            if spelt == len(whole) or whole[spelt] != letter:
                return 0
            spelt += 1
        if spelt == len(whole):
            return count + 1 if count else 0
    return 0


@compiled()
def _shares(terms: Array, partners: Array, covered: Array, weights: Array) -> tuple[float, ...]:
    """The shares that are covered and left, and the number of identifying terms that are left."""
    total = covered_weight = left = marks = 0.0
    for i in range(len(terms)):
        weight = _FILLER_WEIGHT if terms[i, ROLE] == FILLER else weights[terms[i, ID]]
        total += weight
        covered_weight += weight * covered[i]
        if partners[i] < 0:
            left += weight
            marks += terms[i, ROLE] >= NUMBER
    return covered_weight / total, left / total, marks


@compiled()
def _adds_mark(terms: Array, partners: Array, loosest_joint: int) -> bool:
    """Whether a sign or a negation is left, or a number or code that goes on from a paired term."""
    for i in range(len(terms)):
        if partners[i] < 0 and terms[i, ROLE] >= NUMBER:
            follows = i > 0 and partners[i - 1] >= 0 and terms[i, JOINT] <= loosest_joint
            leads = i + 1 < len(terms) and partners[i + 1] >= 0 and terms[i + 1, JOINT] <= HYPHEN
            if follows or leads or terms[i, ROLE] == SIGN:
                return True
    return False


@compiled()
def _moves_mark(terms: Array, partners: Array) -> bool:
    """Whether a term whose place matters has lost both its neighbours, as in "20 x 10"."""
    numbers = 0
    for i in range(len(terms)):
        numbers += terms[i, ROLE] == NUMBER and partners[i] >= 0
    for i in range(len(terms)):
        if partners[i] >= 0 and terms[i, ROLE] >= DIRECTION:
            keeps_left = i > 0 and 0 <= partners[i - 1] == partners[i] - 1
            keeps_right = i + 1 < len(terms) and partners[i + 1] == partners[i] + 1
            if not (keeps_left or keeps_right or (terms[i, ROLE] == NUMBER and numbers == 1)):
                return True
    return False


@compiled()
def _direction(terms: Array, lexicon: Lexicon) -> Array:
    total = np.zeros(lexicon.vectors.shape[1], np.float32)
    for i in range(len(terms)):
        weight = _FILLER_WEIGHT if terms[i, ROLE] == FILLER else lexicon.weights[terms[i, ID]]
        for column in range(len(total)):
            total[column] += weight * lexicon.vectors[terms[i, ID], column]
    return total / np.float32(max(np.sqrt((total * total).sum()), 1e-9))  # type: ignore[no-any-return]
