"""The title in an article's address."""

import re
from urllib.parse import unquote

_ARTICLE_URL = re.compile(
    r"https?://(?:[\w-]+\.)*(?:dbpedia\.org/(?:resource|page)|wiki\w+\.org/wiki)/([^#]+)"
)


def title_from_url(url: str) -> str | None:
    """The title in a Wikipedia or DBpedia address, or None for any other."""
    match = _ARTICLE_URL.match(url)
    return unquote(match[1]).replace("_", " ") if match else None
