"""The infoboxes of a page: their names, and their fields that hold links.

Each wiki names these templates in its own way, so they are told by their layout: a template above
the first heading, with a field to a line.
"""

import re
from collections.abc import Iterator

_NAME = re.compile(r"\{\{([^|{}\n]{1,80}+)(?:\n\s{0,20}+\||\|[ \t]{0,20}+\n)")
_FIELD = re.compile(r"\|\s{0,20}+([^\W\d][^|=\[\]{}<>\n]{0,60}+)=")
# A value runs to the end of its line, and on through the items of a list.
_VALUE = re.compile(r"\s*+[^\n]*+(?:\n[ \t]*+[*|][^\n]*+)*+")
_BRACES = re.compile(r"\{\{|\}\}")
_NUMBERING = re.compile(r"[\d_\s-]++")


def lead_of(wikitext: str) -> str:
    """What stands above the first heading."""
    return wikitext.partition("\n==")[0]


def infobox_names(lead: str) -> list[str]:
    """The plain names of the infoboxes."""
    return [_plain(name) for name in _NAME.findall(lead)]


def linking_fields(lead: str) -> Iterator[tuple[str, str]]:
    """The plain name and the wikitext of each field that may hold a link."""
    _, *parts = _FIELD.split(lead)
    for name, rest in zip(parts[::2], parts[1::2], strict=True):
        if "[[" in rest and (value := _VALUE.match(rest)):
            yield _plain(name), _within_template(value[0])


def _within_template(value: str) -> str:
    """Cut a value where its template closes, since prose may follow on the same line."""
    depth = 0
    for braces in _BRACES.finditer(value):
        depth += 1 if braces[0] == "{{" else -1
        if depth < 0:
            return value[: braces.start()]
    return value


def _plain(name: str) -> str:
    """In lower case, without digits and with single spaces: `Leader_name2` is `leader name`."""
    return _NUMBERING.sub(" ", name).strip().lower()
