"""The forms in which names are compared, and the 64-bit hashes under which tables hold them."""

import unicodedata
from collections.abc import Callable
from string import ascii_lowercase

from wikined.text.characters import composed
from wikined.text.scripts import LETTER, MARK, pattern

# Stored with hashed names. Any change to a form or to the hash needs a new version.
NAME_FORMS_VERSION = 1
HASH_BASE = 0x9E3779B97F4A7C15
HASH_MASK = 2**64 - 1

_INVISIBLE = pattern(r"[\p{Cf}\p{Variation_Selector}]")
_PLAIN_SIGNS = str.maketrans("‘’ʼ`´“”„‐‑‒–—−", "'''''\"\"\"------")
# Only the marks that writers feel free to leave out: Indic vowel signs are letters in all but name.
_OPTIONAL = pattern(r"[.'\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
_NOT_IN_WORDS = pattern(r"[^\p{L}\p{N}\p{M}]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_IDLE_SPACE = pattern(rf"(?<!{LETTER}|{MARK}) | (?!{LETTER})")


def hash_string(text: str) -> int:
    """A polynomial hash, so that a scan of a text can extend it one character at a time."""
    value = 0
    for code in map(ord, text):
        value = (value + code) * HASH_BASE & HASH_MASK
    return value


class Form(dict[int, str]):
    """What each character becomes: a table for `str.translate` that fills itself.

    If `spaced`, a run of white space counts as one space between two words, and else not at all.
    """

    def __init__(self, fold: Callable[[str], str], spaced: bool = False) -> None:
        self._fold = fold
        self.spaced = spaced

    def __missing__(self, code: int) -> str:
        self[code] = self._fold(chr(code))
        return self[code]

    def spell(self, text: str) -> str:
        """`text` in this form."""
        text = text.translate(self)
        if not self.spaced:
            return text
        text = " ".join(text.split())
        is_plain = text.isascii() and text.replace(" ", "").isalnum()
        return text if is_plain else _IDLE_SPACE.sub("", text)

    def hash(self, text: str) -> int:
        """The same for all strings that this form spells alike, and 0 if nothing is left."""
        return hash_string(self.spell(text))


def _cased(character: str) -> str:
    if character.isspace():
        return " "
    if _INVISIBLE.match(character):
        return ""
    return unicodedata.normalize("NFD", character).translate(_PLAIN_SIGNS)


def _lower(character: str) -> str:
    return "i" if character == "İ" else _cased(character).casefold()


def _loose_words(character: str) -> str:
    plain = unicodedata.normalize("NFKD", _cased(character)).casefold().translate(_PLAIN_SIGNS)
    return str(_NOT_IN_WORDS.sub(" ", _OPTIONAL.sub("", plain))).translate(_PLAIN_LETTERS)


EXACT = Form(str)
CASED = Form(_cased, spaced=True)
LOWER = Form(_lower, spaced=True)
# Without any spaces, so that "J. K. Rowling" is "JK Rowling" and "Coca-Cola" is "CocaCola".
LOOSE = Form(lambda character: _loose_words(character).replace(" ", ""))
_LOOSE_WORDS = Form(_loose_words)
_ASCII_WORDS = bytes(ord(_LOOSE_WORDS[code] or " ") for code in range(128)).ljust(256)
_ASCII_DROPPED = bytes(code for code in range(128) if not _LOOSE_WORDS[code])


def cased_key(surface: str) -> str:
    """With plain quotes and dashes, and spaces only between words: "Smith 's" is "Smith's"."""
    return composed(CASED.spell(surface))


def surface_key(surface: str) -> str:
    """`cased_key` in lower case."""
    return composed(LOWER.spell(surface))


def loose_key(surface: str) -> str:
    """The lower-case words without accents and punctuation: "St. Étienne" is "st etienne"."""
    if surface.isascii():  # the same, several times as fast
        return b" ".join(surface.encode().translate(_ASCII_WORDS, _ASCII_DROPPED).split()).decode()
    return composed(" ".join(surface.translate(_LOOSE_WORDS).split()))


def one_edit_from(text: str) -> list[str]:
    """Each spelling with one letter left out, added or changed, or with two swapped."""
    letters = sorted({*ascii_lowercase, " ", *text})
    edits: list[str] = []
    for cut in range(len(text) + 1):
        head, tail, rest = text[:cut], text[cut:], text[cut + 1 :]
        edits += head + rest, head + rest[:1] + tail[:1] + rest[1:]
        edits += [f"{head}{letter}{end}" for letter in letters for end in (tail, rest)]
    return edits
