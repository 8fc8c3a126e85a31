"""What a wiki's template names stand for: a page of the dump, a rule, or a footnote."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from wikined.wiki import languages
from wikined.wiki.articles import Redirect
from wikined.wiki.limits import CACHED_DEFINITIONS, CACHED_TEMPLATES, LONGEST_TITLE
from wikined.wiki.markup.expansion.syntax import Braces, Nodes, parse
from wikined.wiki.markup.expansion.visible import is_block
from wikined.wiki.markup.markers import GAP, strip_controls
from wikined.wiki.markup.tags import strip_extensions
from wikined.wiki.markup.targets import Targets
from wikined.wiki.site import Site

# The wikitext or redirect of the template with this normalised name, if the dump has its page.
TemplateSource = Callable[[str], str | Redirect | None]

_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.DOTALL)
_NOT_INCLUDED = re.compile(
    r"<noinclude\s*+/>|<noinclude\s*+>.*?(?:</noinclude\s*+>|\Z)|</?includeonly\s*+/?>",
    re.DOTALL | re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MOST_REDIRECTS = 2  # that MediaWiki follows to a template
_WRAPPERS = 2  # how many templates may lie between a page and the word __DISAMBIG__


class Template(NamedTuple):
    """All that is known of one name, but for its definition, which most calls do not need."""

    name: str
    defined_by: str | None = None  # a page; None also for an infobox or another block
    rule: "Nodes | None" = None
    rule_name: str | None = None  # if the rule is that of a redirect's target
    is_block: bool = False
    is_footnote: bool = False
    is_flag: bool = False
    is_disambiguation: bool = False  # by its name or its own text
    is_set_index: bool = False
    always_calls: tuple[str, ...] = ()


def included_part(wikitext: str) -> str:
    """What other pages get of a template's page: not its documentation, for instance."""
    wikitext = _COMMENT.sub("", wikitext)
    if "<onlyinclude>" in wikitext:
        wikitext = "".join(_ONLY_INCLUDED.findall(wikitext))
    return _NOT_INCLUDED.sub("", wikitext)


class Library:
    """Looks templates up by their name as written, and remembers the recent ones."""

    def __init__(self, site: Site, targets: Targets, source: TemplateSource) -> None:
        self._targets, self._source = targets, source
        sections = languages.template_rules(site.language)
        self._disambiguation_names = languages.disambiguation_templates(site.language)
        self._set_index_names = languages.name_list_words(site.language, "set_indexes")
        self.disambiguation_words = languages.conventions_of(site).spellings("disambiguation")
        self.months: list[str] = sections[0].get("months", "").split()
        self._patterns = [
            (re.compile(names, re.IGNORECASE), words)
            for section in sections
            for names, words in [
                *([(section["footnotes"], None)] if "footnotes" in section else []),
                *section.get("words", {}).items(),
            ]
        ]
        self._any_pattern = re.compile(
            "|".join(names.pattern for names, _ in self._patterns), re.IGNORECASE
        )
        self._silenced = {
            names for names, words in sections[0].get("words", {}).items() if not words
        }
        self._flags = re.compile("|".join(filter(None, (s.get("flags") for s in sections))))
        self._modules = [pair for s in sections for pair in s.get("modules", {}).items()]
        self._by_name = lru_cache(CACHED_TEMPLATES)(self._read)
        self.definition = lru_cache(CACHED_DEFINITIONS)(self._definition)
        self.find = lru_cache(CACHED_TEMPLATES)(self._find)
        self.marks_disambiguation = lru_cache(CACHED_TEMPLATES)(self._marks_disambiguation)
        self.module_rule = lru_cache(CACHED_TEMPLATES)(self._module_rule)

    def may_exist(self, title: str) -> bool:
        """Whether a page exists. That is known only of templates; others are taken to."""
        if self._targets.namespace_of(title) != "template":
            return bool(title)
        return self._source(self._targets.template_name(title)) is not None

    def _find(self, written: str) -> Template:
        return self._by_name(self._targets.template_name(written[:LONGEST_TITLE]))

    def _module_rule(self, module: str, function: str) -> "Nodes | None":
        """The rule that stands in for a function of a Lua module."""
        called = f"{module}/{function}".replace("_", " ").lower()
        names = (name for pattern, name in self._modules if re.fullmatch(pattern, called))
        return next((self._by_rules(name)[0].rule for name in names), None)

    def _definition(self, name: str) -> Nodes:
        page = strip_extensions(strip_controls(str(self._source(name))), [])
        # A template's own bold is layout, and must not pass for a name of the page's subject.
        return parse(page.replace("'''", GAP))

    def _read(self, name: str) -> Template:
        template, is_final = self._by_rules(name)
        if is_final:
            return template
        page = self._source(name)
        if isinstance(page, Redirect):
            return self._redirected(template, page)
        if page is None:
            return template
        nodes = self.definition(name)
        texts = [node for node in nodes if isinstance(node, str)]
        calls = (node for node in nodes if isinstance(node, Braces) and not node.is_parameter)
        titles = (title for call in calls for title in call.title[:1] if isinstance(title, str))
        block = any(map(is_block, texts))
        has_word = any(word in text for text in texts for word in self.disambiguation_words)
        return template._replace(
            defined_by=None if block else name,
            is_block=block,
            is_disambiguation=template.is_disambiguation or has_word,
            always_calls=tuple(dict.fromkeys(titles)),
        )

    def _by_rules(self, name: str) -> tuple[Template, bool]:
        """What the language's data says of a name, and whether that holds against its page."""
        lower = name.lower()
        template = Template(
            name,
            is_flag=bool(self._flags.fullmatch(lower)),
            is_disambiguation=bool(self._disambiguation_names.fullmatch(lower)),
            is_set_index=bool(self._set_index_names.fullmatch(lower)),
        )
        if not self._any_pattern.fullmatch(lower):
            return template, False
        names, words = next(pair for pair in self._patterns if pair[0].fullmatch(lower))
        if words is None:
            return template._replace(is_footnote=True), True
        return template._replace(rule=_parse_rule(words)), names.pattern in self._silenced

    def _redirected(self, template: Template, redirect: Redirect) -> Template:
        """A redirect is its target, with the target's rule unless its own name has one."""
        if not self._chain_ends(redirect):
            return template
        target = self._by_name(redirect.target)
        has_rule = template.rule is not None
        return target._replace(
            name=template.name,
            rule=template.rule if has_rule else target.rule,
            rule_name=None if has_rule else target.rule_name or target.name,
            is_flag=template.is_flag or target.is_flag,
            is_disambiguation=template.is_disambiguation or target.is_disambiguation,
            is_set_index=template.is_set_index or target.is_set_index,
        )

    def _chain_ends(self, redirect: Redirect) -> bool:
        for _ in range(_MOST_REDIRECTS):
            page = self._source(redirect.target)
            if not isinstance(page, Redirect):
                return True
            redirect = page
        return False

    def _marks_disambiguation(self, written: str, wrappers: int = _WRAPPERS) -> bool:
        """Whether it is listed, or always writes `__DISAMBIG__`, itself or through another."""
        template = self.find(written)
        if template.is_disambiguation or not wrappers:
            return template.is_disambiguation
        return any(self.marks_disambiguation(t, wrappers - 1) for t in template.always_calls)


_parse_rule = lru_cache(None)(parse)
