"""Where a link leads: to an article, a file, a category or somewhere else."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from urllib.parse import unquote

from wikined.wiki.languages import conventions_of
from wikined.wiki.limits import LONGEST_TITLE
from wikined.wiki.markup.markers import decode_entities, restore
from wikined.wiki.site import Site

_KINDS = {6: "file", 10: "template", 14: "category"}  # by MediaWiki's namespace numbers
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
    """Reads link targets by the namespaces and interwiki prefixes of one wiki."""

    def __init__(self, site: Site, namespaces: Mapping[str, int]) -> None:
        self._site, self._conventions = site, conventions_of(site)
        local = {_plain(name): _KINDS.get(n, "other") for name, n in namespaces.items() if n != 0}
        self._namespaces = self._conventions.namespaces | local

    def namespace_of(self, title: str) -> str | None:
        """The kind of a title's namespace: file, template, category or other. None for the main."""
        prefix, colon, _ = title.partition(":")
        return self._namespaces.get(_plain(prefix)) if colon else None

    def template_name(self, written: str) -> str:
        """The normalised name of a template, without its namespace."""
        is_prefixed = self.namespace_of(written) == "template"
        return self._site.normalize(written.partition(":")[2] if is_prefixed else written)

    def resolve(self, written: str) -> str | NoArticle:
        """The normalised title of the article that `[[written]]` leads to."""
        if len(written) <= LONGEST_TITLE and not _NEEDS_CARE.search(written):
            return self._site.normalize(written) or NoArticle.WORDS
        target = restore(decode_entities(written))
        target = unquote(target).partition("#")[0].strip()
        shown = target.startswith(":")
        target = target.removeprefix(":")
        while self._has_own_prefix(target):  # which works like a colon in front
            shown, target = True, target.partition(":")[2]
        if ":" in target and (kind := self._by_prefix(target)):
            return NoArticle.WORDS if shown else kind
        title = self._site.normalize(target)
        if not 0 < len(title) <= LONGEST_TITLE or _ILLEGAL.search(title):
            return NoArticle.WORDS
        return NoArticle.WORDS if title.startswith(("../", ":")) else title

    def _has_own_prefix(self, target: str) -> bool:
        prefix, colon, _ = target.partition(":")
        is_own = bool(colon) and _plain(prefix) in self._conventions.own_prefixes
        return is_own and self.namespace_of(target) is None

    def _by_prefix(self, target: str) -> NoArticle | None:
        """As in MediaWiki, a namespace comes before an interwiki prefix, and case never counts."""
        written, _, rest = target.partition(":")
        prefix = _plain(written)
        if namespace := self._namespaces.get(prefix):
            return _BY_NAMESPACE.get(namespace, NoArticle.WORDS)
        if prefix in self._conventions.hidden_prefixes:
            return NoArticle.NOTHING
        if prefix in self._conventions.interwiki_prefixes or rest.startswith("//"):
            return NoArticle.WORDS
        # A wiki may have names of its own for the file namespace.
        return NoArticle.CAPTION if _FILE_NAME.search(rest) else None


_BY_NAMESPACE = {"file": NoArticle.CAPTION, "category": NoArticle.NOTHING}


def _plain(prefix: str) -> str:
    return " ".join(prefix.replace("_", " ").lower().split())
