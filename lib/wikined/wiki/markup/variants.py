"""The markup of wikis that are read in several scripts, as in -{zh-hans:软件; zh-hant:軟體}-."""

import re

_LANGUAGES = ("ban", "crh", "gan", "iu", "kk", "ku", "sh", "shi", "sr", "tg", "uz", "wuu", "zh")
_RULE = re.compile(r"-\{(?:([A-Z;-]{1,9}+)\|)?([^{}]*+)\}-")
_VARIANT = re.compile(rf"(?:^|;)\s*+(?:{'|'.join(_LANGUAGES)})(?:-[A-Za-z]++)?\s*+:")
# Such a rule sets the page's title or its conversions, and shows nothing.
_HIDING_FLAGS = frozenset("HT-")


def first_variants(text: str, language: str) -> str:
    """The text with each rule replaced by the words of its first variant."""
    return _RULE.sub(_words, text) if language.partition("-")[0] in _LANGUAGES else text


def _words(rule: re.Match[str]) -> str:
    if _HIDING_FLAGS.intersection(rule[1] or ""):
        return ""
    before, *variants = _VARIANT.split(rule[2], maxsplit=2)
    return variants[0].strip(" ;") if variants and not before else rule[2]
