"""A name cut into *terms*: words, and the numbers, codes, signs and negations that identify."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from wikined.text import scripts
from wikined.text.conventions import CLEAR_LEGAL_FORMS, GREEK_LETTERS, LEGAL_FORMS, folded
from wikined.text.stems import FILLERS, ROMAN, stem

MOST_TERMS = 48

# A term's role. Those from `NUMBER` on are *identifying*: where they disagree, it is another thing.
FILLER, LEGAL_FORM, LINK, WORD, DIRECTION, NUMBER, CODE, SIGN = range(8)
# What stands before a term.
TIGHT, HYPHEN, SPACE, COMMA, BREAK = range(5)

NEGATIONS = frozenset(("non", "not", "no", "without", "anti"))
_DIRECTIONS = frozenset(("to", "from", "into", "per", "over", "before", "after"))
_LINKING_WORDS = frozenset(("and", "or", "for", "in", "on", "at", "by", "de"))
_GREEK = frozenset(GREEK_LETTERS.values())
_LONGEST_CODE_WORD = 3  # as "mg" and "HX" are, beside a number
LONGEST_DIVISOR = 2  # letters of the unit that makes another quantity of "5 mg", as in "5 mg/kg"

_LETTER = rf"[[\p{{L}}\p{{M}}]--{scripts.UNSPACED}]"
TRAILING_SIGN = r"(?:[+#]++|(?<=(?<!\p{L})\p{L}{1,2}|\d)[-−])(?![\p{L}\p{N}-])"
LEADING_SIGN = r"(?<![^\s(])(?:[-−<>≤≥](?=\d)|\.(?=[\p{L}\d]))"
_TERM = scripts.pattern(
    rf"(?P<number>\d++(?:[.,:/⁄]\d++)*+)|{_LETTER}++(?:'(?!s\b){_LETTER}++)*+"
    rf"|[\p{{L}}\p{{N}}]\p{{M}}*+|&|(?P<sign>(?<=\w){TRAILING_SIGN}|{LEADING_SIGN})"
)
_ATOM = scripts.pattern(rf"\d++|{_LETTER}++|[\p{{L}}\p{{N}}]\p{{M}}*+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})++")
_UNSPACED = scripts.pattern(scripts.UNSPACED)
_DOTTED_FORM = re.compile(r"(?<=[ ,])(?:[a-z]\.){1,3}[a-z]\.?$|(?<= )a/s$")
_QUALIFIER = re.compile(r"(?<=\S)\s++[(\[][^()\[\]]++[)\]]\s*+$")


class Kind(IntEnum):
    """What an entry is, as far as that decides how people vary its name."""

    THING = 0
    TERM = 1  # an ordinary phrase, which text writes in lower case
    PERSON = 2
    COMPANY = 3


class Name(NamedTuple):
    """Each tuple has an entry for each term. `words` are folded, and `stems` have no plural."""

    written: str
    words: tuple[str, ...]
    stems: tuple[str, ...]
    roles: tuple[int, ...]
    joints: tuple[int, ...]

    def first(self, count: int) -> "Name":
        """The name up to a term."""
        return Name(self.written, *(column[:count] for column in self[1:]))  # type: ignore[arg-type]

    @property
    def spelling(self) -> str:
        """The words without spaces. Only two numbers stay apart."""
        return "".join(
            f"-{word}" if word[0].isdigit() and before[-1:].isdigit() else word
            for before, word in zip(("", *self.words), self.words, strict=False)
        )

    @property
    def telling(self) -> list[str]:
        """The stems but for fillers."""
        return [term for term, role in zip(self.stems, self.roles, strict=True) if role != FILLER]

    @property
    def breaks(self) -> set[str]:
        """The stems that punctuation follows."""
        pairs = zip(self.stems, self.joints[1:], strict=False)
        return {term for term, joint in pairs if joint >= COMMA}

    def with_role(self, role: int) -> list[str]:
        """The stems that have a role, in order."""
        return [term for term, its in zip(self.stems, self.roles, strict=True) if its == role]

    def without_legal_form(self) -> tuple["Name", frozenset[str]]:
        """A company's name before "Ltd" or "& Co. KG", and those forms."""
        count = len(self.words)
        while count > 1 and self.words[count - 1] in LEGAL_FORMS:
            count -= 1 + (count > 2 and self.words[count - 2] == "and")
        forms = frozenset(LEGAL_FORMS[word] for word in self.words[count:] if word != "and")
        return self.first(count), forms


@lru_cache(100_000)
def read_name(written: str, is_english: bool) -> Name:
    """The terms of a name or a mention. Of a very long one, the last holds all the rest."""
    text = _DOTTED_FORM.sub(_undotted, folded(written).strip())
    words: list[str] = []
    joints, signs, end = [], set(), 0
    for term in _TERM.finditer(text):
        word = "and" if term[0] == "&" else term[0].replace("'", "")
        if term.lastgroup == "number":
            word = word.replace(",", "" if _THOUSANDS.fullmatch(word) else ".").replace("⁄", "/")
        elif term.lastgroup == "sign":
            signs.add(len(words))
        joints.append(_joint(text[end : term.start()], words[-1]) if words else SPACE)
        words.append(word)
        end = term.end()
    if len(words) > MOST_TERMS:
        words[MOST_TERMS - 1 :], joints[MOST_TERMS:] = ["".join(words[MOST_TERMS - 1 :])], []
    is_code = " " not in text and any(word[0].isdigit() for word in words) and text.isascii()
    roles = [
        SIGN if place in signs else _role(words, joints, place, is_code)
        for place in range(len(words))
    ]
    stems = [_stem(word, role, is_english) for word, role in zip(words, roles, strict=True)]
    return Name(written, tuple(words), tuple(stems), tuple(roles), tuple(joints))


def without_qualifier(written: str) -> str:
    """A name such as "Zephyr (discontinued)" before its brackets."""
    return _QUALIFIER.sub("", written)


def atoms(text: str) -> list[str]:
    """The runs of letters and of digits. Those of a phrase are those of its words, joined."""
    return list(_ATOM.findall(folded(text)))


def is_unspaced(word: str) -> bool:
    """Whether a word is of a script without spaces, in which each character is a term."""
    return not word.isascii() and bool(_UNSPACED.match(word))


def _undotted(form: re.Match[str]) -> str:
    letters = "".join(filter(str.isalpha, form[0]))
    return letters if letters in LEGAL_FORMS else form[0]


def _joint(gap: str, before: str) -> int:
    if gap in ("", "'"):
        return TIGHT
    if not gap.strip("-_") or gap in (".", "/"):
        return HYPHEN
    marks = gap.strip(" \n_'\"·・").removeprefix("." if len(before) <= _LONGEST_CODE_WORD else "")
    return COMMA if marks == "," else BREAK if marks and gap != "- " else SPACE


def _role(words: list[str], joints: list[int], place: int, is_code: bool) -> int:
    word = words[place]
    if word[0].isdigit():
        return NUMBER
    follows_number = place > 0 and words[place - 1][0].isdigit() and joints[place] <= SPACE
    leads_number = place + 1 < len(words) and words[place + 1][0].isdigit()
    leads_number = leads_number and joints[place + 1] <= HYPHEN
    if word == "s":  # of "Parkinson's", or else of "T14s" and "Model S"
        is_possessive = joints[place] == TIGHT and not follows_number
        return FILLER if is_possessive else CODE
    if word in FILLERS or (word == "v" and leads_number and place > 0 and not follows_number):
        return FILLER
    if word in NEGATIONS and not (word == "no" and "".join(words[place + 1 : place + 2]).isdigit()):
        return SIGN
    if word in ("jr", "sr") and place > 1:
        return SIGN
    if word in ROMAN and not (len(word) == 1 and (follows_number or leads_number)):
        return NUMBER
    if word in _DIRECTIONS:
        return DIRECTION
    if is_unspaced(word):
        return WORD
    if word in _LINKING_WORDS and not is_code:
        return LINK
    if word in CLEAR_LEGAL_FORMS and place > 0 and not (follows_number or leads_number):
        return LEGAL_FORM
    is_beside_number = (follows_number or leads_number) and len(word) <= _LONGEST_CODE_WORD
    is_mark = len(word) == 1 or word in _GREEK or _goes_on_from_unit(words, joints, place)
    return CODE if is_code or is_beside_number or is_mark else WORD


def _goes_on_from_unit(words: list[str], joints: list[int], place: int) -> bool:
    """As the last term of "5 mg/ml" does."""
    return (
        place > 1
        and joints[place] == HYPHEN
        and len(words[place]) <= LONGEST_DIVISOR
        and len(words[place - 1]) <= _LONGEST_CODE_WORD
        and words[place - 2][0].isdigit()
    )


def _stem(word: str, role: int, is_english: bool) -> str:
    if role == NUMBER:
        return ROMAN.get(word, word)
    if role == LEGAL_FORM:
        return CLEAR_LEGAL_FORMS[word]
    is_inflected = role == WORD or (role == CODE and len(word) > _LONGEST_CODE_WORD)
    return stem(word, is_english) or word if is_inflected else word
