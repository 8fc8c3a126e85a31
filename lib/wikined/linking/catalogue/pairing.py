"""Pairing the terms of a mention with those of a name: the same, in pieces, or in short."""

from typing import NamedTuple

from wikined.linking.catalogue.likeness import abbreviates
from wikined.linking.catalogue.names import (
    CODE,
    HYPHEN,
    NUMBER,
    SPACE,
    TIGHT,
    WORD,
)
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_ABBREVIATED = 0.8  # the likeness of an abbreviation to its full form
_SHORTEST_JOINED_NUMBER = 5  # digits: "60500" may be "6-0500", but "15" is not "1-5"

# The columns of an array of terms.
ID, ROLE, JOINT = range(3)


class Lexicon(NamedTuple):
    """The terms of one batch. Term i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: Array
    offsets: Array
    weights: Array
    telling: Array
    is_real: Array
    vectors: Array


@compiled()
def pair_terms(
    said: Array, given: Array, partners: Array, covered: Array, lexicon: Lexicon
) -> None:
    """Fill in each term's partner or -1, and their likeness. Row 0 is for `said`, 1 for `given`."""
    partners[:], covered[:] = -1, 0
    _pair_equals(said, given, partners, covered)
    _pair_pieces(said, given, partners[0], partners[1], covered[0], covered[1], lexicon, True)
    _pair_pieces(given, said, partners[1], partners[0], covered[1], covered[0], lexicon, False)


@compiled(inline="always")
def letters_of(term: int, lexicon: Lexicon) -> Array:
    """A term's code points."""
    return lexicon.codes[lexicon.offsets[term] : lexicon.offsets[term + 1]]  # type: ignore[no-any-return]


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
                # The 2 of "2x" is not that of "A2".
                is_part = said[i, ROLE] == NUMBER and _is_bound(said, i) and _is_bound(given, j)
                if neighbours >= max(least_neighbours, is_part):
                    partners[0, i], partners[1, j] = j, i
                    covered[0, i] = covered[1, j] = 1


@compiled(inline="always")
def _is_bound(terms: Array, i: int) -> bool:
    return bool(terms[i, JOINT] == TIGHT or (i + 1 < len(terms) and terms[i + 1, JOINT] == TIGHT))


@compiled()
def _pair_pieces(
    wholes: Array,
    pieces: Array,
    of_wholes: Array,
    of_pieces: Array,
    wholes_covered: Array,
    pieces_covered: Array,
    lexicon: Lexicon,
    are_said: bool,
) -> None:
    """Pair a term with several that it joins or is the initials of, or with its full form."""
    for i in range(len(wholes)):
        whole, role = letters_of(wholes[i, ID], lexicon), wholes[i, ROLE]
        if role == NUMBER and not (are_said and len(whole) >= _SHORTEST_JOINED_NUMBER):
            continue
        for j in range(len(pieces)):
            if of_wholes[i] >= 0 or of_pieces[j] >= 0:
                continue
            count, credit = _run(whole, pieces[j:], of_pieces[j:], lexicon, False), 1.0
            if not count and role != NUMBER:
                count, credit = _run(whole, pieces[j:], of_pieces[j:], lexicon, True), _ABBREVIATED
            if not count and _abbreviates(wholes[i:], pieces[j], lexicon, are_said):
                count = 1
            if count:
                of_wholes[i], of_pieces[j : j + count] = j, i
                wholes_covered[i] = pieces_covered[j : j + count] = credit


@compiled()
def _abbreviates(terms: Array, full: Array, lexicon: Lexicon, is_said: bool) -> bool:
    """Whether the first of some terms is short for another. A catalogue seldom shortens."""
    short, letters = letters_of(terms[0, ID], lexicon), letters_of(full[ID], lexicon)
    if terms[0, ROLE] not in (WORD, CODE) or full[ROLE] not in (WORD, CODE):
        return False
    if len(short) == 1:  # only before a number, as in "G4" for "Gen 4"
        is_numbered = len(terms) > 1 and terms[1, ROLE] == NUMBER and terms[1, JOINT] <= HYPHEN
        return is_numbered and len(letters) > 2 and full[JOINT] >= SPACE and short[0] == letters[0]
    if len(letters) <= 3 or (len(short) > 2 and not is_said):
        return False
    return bool(abbreviates(short, letters, lexicon.is_real[terms[0, ID]]))


@compiled()
def _run(whole: Array, pieces: Array, partners: Array, lexicon: Lexicon, by_initials: bool) -> int:
    """How many of the first pieces spell the whole, if several do; else 0."""
    spelt = 0
    for count in range(len(pieces)):
        piece = letters_of(pieces[count, ID], lexicon)
        if partners[count] >= 0 or (by_initials and pieces[count, ROLE] != WORD):
            return 0
        for letter in piece[:1] if by_initials else piece:
            if spelt == len(whole) or whole[spelt] != letter:
                return 0
            spelt += 1
        if spelt == len(whole):
            return count + 1 if count else 0
    return 0
