"""Conventions by which one name has several spellings, whoever's name it is."""

import re
import unicodedata

from wikined.text.scripts import pattern
from wikined.text.surfaces import CASED, LOOSE, Form

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron
    pi rho sigma sigma tau upsilon phi chi psi omega"""
GREEK_LETTERS = dict(enumerate(_GREEK_NAMES.split(), ord("α")))
_LONE_GREEK_LETTER = pattern(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
# After a short word a raised digit is a power, as in "m²".
REFERENCE_MARKS = pattern(r"[™®©℠†‡]|(?<=\p{L}{3})[⁰¹²³⁴-⁹]++")
_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_BRITISH = {"ph": "f", "ae": "e", "oe": "e", "our": "or", "is": "iz", "ys": "yz", "re": "er"}
_BRITISH_LETTERS = re.compile(r"ph|[ao]e(?=..)|(?<=...)(?:our|[iy]s(?=e|ing|ation)|(?<=[bt])re$)")
_AGENT_ENDING = re.compile(r"(?<=.....)or$")  # "adaptor", "advisor"

# Each legal form of a company, and what it is short for. The second lot are other things too.
CLEAR_LEGAL_FORMS = {
    form: form
    for form in "inc ltd corp llc llp plc pty pte gmbh kgaa ag sa nv bv oy oyj sarl srl".split()  # noqa: SIM905
} | {"incorporated": "inc", "corporation": "corp"}
LEGAL_FORMS = (
    CLEAR_LEGAL_FORMS
    | {
        form: form
        for form in ("co", "ab", "as", "asa", "aps", "se", "kg", "ug", "lp", "sas", "spa")
    }
    | {"limited": "ltd", "company": "co"}
)


def _plain(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character)
    return "".join(
        LOOSE.spell(part) if unicodedata.category(part)[0] in "LM" else part.translate(CASED)
        for part in parts
    )


_PLAIN = Form(lambda character: character if character in "\t\n" else _plain(character))


def folded(text: str) -> str:
    """The text in lower case, without accents and reference marks, with "β" as "_beta_".

    Unlike the loose form it keeps all punctuation, so that "2.5" and "C#" stay what they are.
    """
    if text.isascii():
        return text.lower()
    text = REFERENCE_MARKS.sub("", text).translate(_PLAIN)
    return str(_LONE_GREEK_LETTER.sub(lambda letter: f"_{GREEK_LETTERS[ord(letter[0])]}_", text))


def transcribed(text: str) -> str:
    """The text in lower case, with "ue" for "ü" and "aa" for "å"."""
    return unicodedata.normalize("NFC", text).lower().translate(_TRANSCRIBED)


def without_british_spelling(word: str) -> str:
    """A key that "sulphate" shares with "sulfate", and "tumour" with "tumor"."""
    word = _BRITISH_LETTERS.sub(lambda letters: _BRITISH[letters[0]], word)
    return _AGENT_ENDING.sub("er", word)
