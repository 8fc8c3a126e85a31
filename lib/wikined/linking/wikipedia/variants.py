"""Other ways to write the same name, for a mention that the dictionary lacks as it stands."""

import re

from wikined.text.conventions import LEGAL_FORMS
from wikined.text.surfaces import loose_key

_TRANSCRIBED_VOWEL = re.compile("(?<=[aouAOU])[eE]|(?<=[aA])[aA]")
_NUMERAL = re.compile(r"(?<= )(?:[1-9][0-9]?|[IVX]{1,6})\b")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {str(number): "X" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)}
OTHER_NUMERAL = _ROMAN | {roman: arabic for arabic, roman in _ROMAN.items()}
_USUAL_FORMS = ("Inc.", "Corporation", "Company", "plc", "AG")


def spellings(name: str) -> list[str]:
    """The name, and as it would be with "ü" for "ue", with "II" for "2", or not inverted."""
    variants = [name, _NUMERAL.sub(lambda match: OTHER_NUMERAL.get(match[0], match[0]), name)]
    surname, comma, given = name.partition(", ")
    if comma:
        variants.append(f"{given} {surname}")
    # In "Manuel Goettsching", only one of the two stands for an umlaut.
    variants += [
        name[: vowel.start()] + name[vowel.end() :] for vowel in _TRANSCRIBED_VOWEL.finditer(name)
    ]
    return list(dict.fromkeys([*variants, _TRANSCRIBED_VOWEL.sub("", name)]))


def without_legal_form(name: str) -> list[str]:
    """The bare names of a company, or none if this name ends in no legal form."""
    words = name.split()
    while len(words) > 1 and (loose_key(words[-1]) in LEGAL_FORMS or words[-1] == "&"):
        words.pop()
    bare = " ".join(words).rstrip(",")
    return [bare, f"The {bare}"] if bare != name else []


def with_other_legal_forms(name: str) -> list[str]:
    """Of "Target Corp.", the wiki may know "Target Corporation", which is surer than "Target"."""
    return [f"{bare} {form}" for bare in without_legal_form(name)[:1] for form in _USUAL_FORMS]
