"""From a page's XML to an article or a redirect."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from wikined.store.errors import InputError
from wikined.wiki.articles import Article, Page, Redirect, Skipped
from wikined.wiki.dump.files import read_chunks
from wikined.wiki.dump.header import Header
from wikined.wiki.dump.page_splitter import RawPage, split_pages
from wikined.wiki.limits import LONGEST_TITLE, SkippedPage
from wikined.wiki.markup.parser import Markup

_TITLE = re.compile(rb"title>([^<]{0,1000})")
_OTHER_NAMESPACE = re.compile(rb"<ns>-?[1-9]")


def read_range(path: Path, header: Header, start: int, end: int) -> Iterator[Page]:
    """The pages that begin within a range of a file's bytes."""
    return read_pages(path, header, split_pages(read_chunks(path, start, end), end))


def read_pages(path: Path, header: Header, raw_pages: Iterable[RawPage]) -> Iterator[Page]:
    """One result for each page. A page that fails is reported, and stops nothing."""
    markup = Markup(header.site, header.namespaces)
    parser = etree.XMLParser(huge_tree=True, remove_comments=True)
    for raw in raw_pages:
        try:
            if _OTHER_NAMESPACE.search(raw.head):
                yield None
            elif raw.fault:
                yield _skipped(raw, raw.fault)
            else:
                xml = b"<page%b>%b<revision>%b</revision></page>"
                page = etree.fromstring(xml % (header.xmlns, raw.head, raw.revision), parser)
                yield _read_page(path, page, markup)
        except InputError:
            raise
        except SkippedPage as error:
            yield _skipped(raw, str(error))
        except etree.XMLSyntaxError as error:
            yield _skipped(raw, f"broken XML: {error.msg.partition(', line')[0].strip()}")
        except (ArithmeticError, LookupError, RecursionError, ValueError) as error:
            yield _skipped(raw, f"its markup could not be read: {error!r}")


def _skipped(raw: RawPage, cause: str) -> Skipped:
    title = _TITLE.search(raw.head)
    return Skipped(html.unescape(title[1].decode(errors="replace")) if title else "", cause)


def _read_page(path: Path, page: etree._Element, markup: Markup) -> Page:
    title = markup.site.normalize(page.findtext("{*}title", ""))
    if not title:
        raise SkippedPage("it has no title")
    namespace = page.findtext("{*}ns", "").strip()
    if not (namespace == "0" if namespace else markup.targets.in_main_namespace(title)):
        return None
    text = page.find("{*}revision/{*}text")
    if text is None or page.findtext("{*}revision/{*}model", "wikitext") != "wikitext":
        return None
    wikitext = text.text or ""
    if not wikitext and "deleted" not in text.attrib and _stands_for_text(text):
        raise InputError(
            f"{path} is a stub dump, which lists pages without their text; "
            "take the file named pages-articles"
        )
    flag = page.find("{*}redirect")
    written = None if flag is None else flag.get("title")
    if written := written or markup.redirect(wikitext, flagged=flag is not None):
        target = markup.targets.resolve(written)
        return Redirect(title, target) if isinstance(target, str) else None
    if flag is not None or not wikitext.strip():
        return None
    # Bots and small wikis write the subject's name so.
    wikitext = wikitext.replace("{{PAGENAME}}", title[:LONGEST_TITLE])
    page_id = page.findtext("{*}id", "").strip()
    has_id = page_id.isdecimal() and len(page_id) < 19
    return Article(int(page_id) if has_id else None, title, markup.parse(wikitext))


def _stands_for_text(empty_text: etree._Element) -> bool:
    """Whether an empty <text> points to where its text is stored. Real dumps give no such place."""
    return "id" in empty_text.attrib and empty_text.get("bytes") != "0"
