"""Whether the terms that are left after pairing make another thing of a name."""

from wikined.linking.catalogue.names import (
    DIRECTION,
    HYPHEN,
    LEGAL_FORM,
    NUMBER,
    SIGN,
    SPACE,
    WORD,
)
from wikined.linking.catalogue.pairing import JOINT, ROLE
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_SHORT_NAME = 2  # terms


@compiled()
def disagrees(said: Array, given: Array, partners: Array, is_reordered: bool) -> bool:
    """Whether a mention and a name differ in what identifies."""
    of_said, of_given = partners[0], partners[1]
    return bool(
        (_leaves(said, of_said, NUMBER, SIGN) and _leaves(given, of_given, NUMBER, SIGN))
        or (
            _leaves(said, of_said, LEGAL_FORM, LEGAL_FORM)
            and _leaves(given, of_given, LEGAL_FORM, LEGAL_FORM)
        )
        or _adds_mark(said, of_said, SPACE)
        or _adds_mark(given, of_given, HYPHEN)
        or (is_reordered and _moves_mark(said, of_said))
    )


@compiled()
def extends(said: Array, partners: Array, name_terms: int) -> bool:
    """Whether a word joins a short name, as in "Ford Foundation", or a number: "Tab 5 Pro"."""
    for i in range(1, len(said)):
        if said[i, JOINT] <= SPACE and (partners[i - 1] < 0) != (partners[i] < 0):
            added = i if partners[i] < 0 else i - 1
            follows_number = added == i and said[i - 1, ROLE] == NUMBER
            if said[added, ROLE] == WORD and (name_terms <= _SHORT_NAME or follows_number):
                return True
    return False


@compiled()
def _leaves(terms: Array, partners: Array, first_role: int, last_role: int) -> bool:
    left = 0
    for i in range(len(terms)):
        left += partners[i] < 0 and first_role <= terms[i, ROLE] <= last_role
    return left > 0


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
