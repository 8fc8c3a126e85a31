"""Page titles, from the ways in which data sets write them."""

import html
import re

from wikined.wiki.addresses import title_from_url

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NO_ENTITY = re.compile(r"NIL\d*|[<\[]NIL[>\]]|--NME--|https?://\S*notInWiki.*")
_CHARACTER_REFERENCE = re.compile(r"&#?\w+;")


def gold_title(label: str) -> str | None:
    """The title that a label gives or whose address it is, or None if it says "no entity"."""
    if not label or _NO_ENTITY.fullmatch(label):
        return None
    return title_from_url(label) or label


def unescaped(name: str) -> str:
    """A name that was escaped once more than its XML needs: `AT&T` for `AT&amp;T`."""
    return _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), name)


def title_from_yago(name: str) -> str:
    r"""The title for a YAGO name, whose `\uXXXX` escapes are UTF-16 code units."""
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), name)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("_", " ")
