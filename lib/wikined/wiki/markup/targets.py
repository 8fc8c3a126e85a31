"""Where a link leads: to an article, a file, a category or somewhere else."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from urllib.parse import unquote

from wikined.wiki import languages
from wikined.wiki.limits import LONGEST_TITLE
from wikined.wiki.markup.markers import decode_entities, restore
from wikined.wiki.site import Site

_FILE, _CATEGORY = 6, 14  # MediaWiki's namespace numbers
_ILLEGAL = re.compile(r"[\[\]{}<>|\x00-\x1f\x7f-\x9f\ufffd]")
# Most targets hold none of these, and are titles as they stand.
_NEEDS_CARE = re.compile(rf"[&%#:/]|{_ILLEGAL.pattern}")
_FILE_NAME = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|mp3|wav|pdf|djvu)$", re.I)


class NoArticle(Enum):
    """What becomes of a link that does not lead to an article."""

    WORDS = auto()  # its words stay in the text
    CAPTION = auto()  # an image, whose caption may hold links
    NOTHING = auto()  # a category or a language link, which the text does not show


class Targets:
    """Reads link targets by the namespaces of one wiki."""

    def __init__(self, site: Site, namespaces: Mapping[str, int]) -> None:
        self._site = site
        local = {name.lower(): number for name, number in namespaces.items() if number != 0}
        others = languages.OTHER_NAMESPACES | languages.OTHER_ALIASES.get(site.language, set())
        categories = languages.CATEGORY_ALIASES.get(site.language, frozenset())
        self._namespaces = (
            dict.fromkeys(others, -1)
            | dict.fromkeys(languages.FILE_NAMESPACES, _FILE)
            | dict.fromkeys(languages.CATEGORY_NAMESPACES | categories, _CATEGORY)
            | local
        )

    def in_main_namespace(self, title: str) -> bool:
        """Whether a page's title lacks the prefix of a namespace."""
        prefix, colon, _ = title.partition(":")
        return not colon or prefix.lower() not in self._namespaces

    def resolve(self, written: str) -> str | NoArticle:
        """The normalised title of the article that `[[written]]` leads to."""
        if len(written) <= LONGEST_TITLE and not _NEEDS_CARE.search(written):
            return self._site.normalize(written) or NoArticle.WORDS
        target = restore(decode_entities(written))
        target = unquote(target).partition("#")[0].strip()
        shown = target.startswith(":")
        target = target.removeprefix(":").removeprefix(f"{self._site.language}:")
        if ":" in target and (kind := self._by_prefix(target)):
            return NoArticle.WORDS if shown else kind
        title = self._site.normalize(target)
        if not 0 < len(title) <= LONGEST_TITLE or _ILLEGAL.search(title):
            return NoArticle.WORDS
        return NoArticle.WORDS if title.startswith(("../", ":")) else title

    def _by_prefix(self, target: str) -> NoArticle | None:
        written, _, rest = target.partition(":")
        prefix = " ".join(written.replace("_", " ").lower().split())
        namespace = self._namespaces.get(prefix)
        if namespace == _CATEGORY:
            return NoArticle.NOTHING
        if namespace == _FILE or (namespace is None and _FILE_NAME.search(rest)):
            return NoArticle.CAPTION
        if namespace is not None or prefix in languages.SISTER_PROJECTS or rest.startswith("//"):
            return NoArticle.WORDS
        if languages.LANGUAGE_PREFIX.fullmatch(written.strip()):
            return NoArticle.NOTHING
        return None
