"""wikiextractor's cleaner, and the guards that keep it linear and from losing words.

It resolves external links, drops magic words and empty sections, and tidies space and punctuation.
"""

import re

from wikiextractor.extract import Extractor, compact, wgUrlProtocols

from wikined.wiki.markup.markers import GAP, LINK_START, PARAGRAPH, decode_entities, protect
from wikined.wiki.markup.tags import strip_html

_EMPHASIS = re.compile("'''*+")
# In ''Time'''s, the third apostrophe is a real one.
_ITALIC_POSSESSIVE = re.compile(r"''(?<!''')([^'\n]++)'''(?=s\b)")
# So is the first in French l'''Iliade'' and Italian dell'''Iliade''.
_ITALIC_ELISION = re.compile(
    r"(?<![\w'])((?i:[ld]|qu|un|(?:a|da|de|ne|su)ll))'''"
    rf"(?=[\w{LINK_START}])((?:[^'\n]++|'(?!'))++)''(?!')"
)
_MAYBE_ELISION = re.compile(rf"'''(?<=[ldunLDUN]''')[\w{LINK_START}]")
_LIST_MARK = re.compile(r"\n(?:[ *#:;]++|-{4,}+)++")
_HEADING = re.compile(r"\n=(=*+)([^\n]*+)")
_MAGIC_WORD = re.compile(r"__[^\W_]{2,40}+(?:_[A-Z]{2,40}+){0,3}+__")
# Dropped pronunciations leave "( ; born 1950)" and "()".
_BRACKET_DEBRIS = re.compile(r"\([ ,;]++")
_SPACES = re.compile("  +")
_EMPTY_BRACKETS = re.compile(r"\(\)(?<= \(\))")
_NO_EXTERNAL_LINK = re.compile(
    rf'\[(?!(?ai:{"|".join(wgUrlProtocols)})[^\[\]"\s\x7f][^\[\]\x00-\x1f]*+\])'
)

# It searches to the end of the page from each of these that is not closed, and from "[http://".
_UNCLOSED = ("<", ">", "{", "}", "&", '""', "''")
# It would glue " .45" to the word before, and drop or cut lines that begin like this.
_DOT_BEFORE_WORD = re.compile(r" \.(?=\w)")
_LINE_STARTS = ("(", "|")
# All that it could still change within a guarded paragraph.
# It starts with one class of characters, which `re` finds much faster than alternatives.
_UNTIDY = re.compile(
    r"[\[«»_,:.)\](]"
    r"(?: (?<=[\[«»_]) | (?<=[ ][,:.)\]]) | (?<=\()[ ] | (?<=,)[,.] | (?<=\.)\.{3} )",
    re.VERBOSE,
)
_ONLY_TIDY_LINES = re.compile(rf"(?:{PARAGRAPH}[0-9]++|==++\w[^\n]*+|\n)*+")
_EXTRACTOR = Extractor(0, 0, "", "", [], ignored_tag_patterns=[])


def plain_words(text: str) -> str:
    """Text without HTML tags, entities, bold and italics. Literal characters stay protected."""
    text = strip_html(text)
    if "''" in text:
        text = _EMPHASIS.sub(_spare_apostrophe, protect_apostrophes(text))
    return decode_entities(text.replace(GAP, ""))


def protect_apostrophes(text: str) -> str:
    """Tell an apostrophe beside italics from the bold that the three of them look like."""
    if "'''" not in text:
        return text
    text = _ITALIC_POSSESSIVE.sub(r"\1" + protect("'"), text)
    # The search for elisions is slow, and few pages or lines can have any.
    if not _MAYBE_ELISION.search(text):
        return text
    return "\n".join(
        _ITALIC_ELISION.sub(r"\1" + protect("'") + r"\2", line) if "'''" in line else line
        for line in text.split("\n")
    )


def _spare_apostrophe(quotes: re.Match[str]) -> str:
    """Bold takes three quotes and bold italics five, so a fourth or a sixth is text."""
    return protect("'") if len(quotes[0]) in (4, 6) else ""


def clean(text: str) -> str:
    """A paragraph a line, from wikitext that has no templates, tables or internal links left."""
    # It makes a hundred passes over its input, so a tidy paragraph goes through as its number.
    # A page that is all tidy needs only the last pass, which drops empty sections.
    lines = _guard(plain_words(text)).split("\n")
    keys = [f"{PARAGRAPH}{n}" if _is_tidy(line) else line for n, line in enumerate(lines)]
    originals = dict(zip(keys, lines, strict=True))
    outline = "\n".join(keys)
    if _ONLY_TIDY_LINES.fullmatch(outline) and not _UNTIDY.search(outline):
        cleaned = compact(outline, extractor=_EXTRACTOR)
    else:
        cleaned = _EXTRACTOR.clean_text(outline, expand_templates=False, html_safe=False)
    return "\n".join(originals.get(line, line).strip() for line in cleaned)


def _is_tidy(line: str) -> bool:
    is_paragraph = line[:1].isalnum() or line[:1] == LINK_START
    return is_paragraph and not _UNTIDY.search(line)


def _guard(text: str) -> str:
    text = text.replace("\t", " ").replace("\xa0", " ").replace("\r", "")
    text = _MAGIC_WORD.sub(lambda word: "" if word[0].isupper() else word[0], text)
    text = _LIST_MARK.sub("\n", text)
    text = _HEADING.sub(_guard_heading, text)
    text = _EMPTY_BRACKETS.sub("", _BRACKET_DEBRIS.sub("(", text))
    text = _SPACES.sub(" ", text)
    for delimiter in _UNCLOSED:
        text = text.replace(delimiter, protect(delimiter))
    text = _NO_EXTERNAL_LINK.sub(protect("["), text)
    text = _DOT_BEFORE_WORD.sub(protect(" ."), text)
    for start in _LINE_STARTS:
        text = text.replace("\n" + start, "\n" + protect(start))
    # Only headings keep their "=", so that nothing the cleaner uncovers can pass for one.
    return text.replace("=", protect("=")).replace(GAP, "=").replace("\n++", "\n ++")


def _guard_heading(line: re.Match[str]) -> str:
    rest = line[2].rstrip()
    if not rest.strip("= "):  # its words were a template's
        return ""
    if not rest.endswith("="):
        return line[0]
    edge = GAP * min(max(1 + len(line[1]), 2), 6)
    return f"\n{edge}{' '.join(rest.rstrip('=').split())}{edge}"
