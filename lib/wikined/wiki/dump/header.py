"""What the start of a dump says about its wiki."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from wikined.store.errors import InputError
from wikined.wiki.dump.files import read_chunks
from wikined.wiki.site import Site

_HEAD_BYTES = 1 << 18
_ROOT = re.compile(rb"<(?:\w+:)?mediawiki[\s>]")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


@dataclass(frozen=True)
class Header:
    """`xmlns` declares the XML prefixes, for parsing a page apart from its file."""

    site: Site
    namespaces: dict[str, int]
    xmlns: bytes


def read_header(path: Path, language: str | None) -> Header:
    """Read `<siteinfo>`. Without it English names apply, and `language` overrides the dump's."""
    head = b""
    for _, data in read_chunks(path):
        head += data
        if len(head) >= _HEAD_BYTES:
            break
    root_tag = _ROOT.search(head, 0, 4096)
    if root_tag is None:
        raise InputError(f"{path} is not a MediaWiki XML dump: {_what_else(head)}")
    # Lenient, since the head ends in mid-page. Leaving out the prolog leaves out any DTD.
    root = etree.fromstring(head[root_tag.start() : _HEAD_BYTES], etree.XMLParser(recover=True))
    if root is None:
        raise InputError(f"{path} is not a MediaWiki XML dump: its first tag is broken")
    site = Site(
        language=language or _language(root.get(_XML_LANG) or "en"),
        name=root.findtext("{*}siteinfo/{*}dbname") or root.findtext("{*}siteinfo/{*}sitename", ""),
        case_sensitive=root.findtext("{*}siteinfo/{*}case") == "case-sensitive",
        article_url=_article_url(root.findtext("{*}siteinfo/{*}base", "").strip()),
    )
    namespaces = {
        namespace.text: int(namespace.get("key"))
        for namespace in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
        if namespace.text and re.fullmatch("-?[0-9]{1,9}", namespace.get("key", ""))
    }
    xmlns = "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in root.nsmap if prefix)
    return Header(site, namespaces, xmlns.encode())


def _language(code: str) -> str:
    code = code.lower()
    return "en" if code == "simple" or code.startswith("en-") else code


def _article_url(main_page: str) -> str | None:
    if not main_page.startswith(("http://", "https://")):
        return None
    for mark in ("?title=", "/wiki/", "/index.php/"):
        if mark in main_page:
            return main_page.partition(mark)[0] + mark
    return main_page.rpartition("/")[0] + "/" if main_page.count("/") > 2 else None


def _what_else(head: bytes) -> str:
    if not head.strip():
        return "it is empty, or cut off at its very start"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "it is UTF-16 text; save it as UTF-8"
    if b"<html" in head[:4096].lower():
        return "it is a web page, perhaps the error page of a failed download"
    if head.startswith(b"--"):
        return "it holds SQL; take the file named pages-articles"
    return "it has no <mediawiki> element (pages of your own go in a .jsonl or .parquet file)"
