"""TAC KBP 2010 entity linking (Ji et al. 2010), written from the description of its format."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wikined.datasets.titles import unescaped
from wikined.datasets.xmlfile import elements, required
from wikined.linking.documents import SPLITS, Document, Span
from wikined.store.errors import InputError
from wikined.store.lines import fault, numbered_lines
from wikined.store.textfile import read_text

KNOWLEDGE_BASE = "kb"

_QUERIES = "*quer*.xml"
_SPLIT_OF_FOLDER = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "test": "test",
    "eval": "test",
}
_SOURCES = "source_documents"
_METADATA = re.compile(r"<(DOCID|DOCTYPE|DATETIME|POSTER|POSTDATE)\b[^<>]*>[^<]*</\1>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


class Release(NamedTuple):
    """The files of one split."""

    split: str
    folder: Path
    queries: Path
    links: Path


def read_tac(folder: Path) -> list[Document]:
    """One document for each query of the releases beside the knowledge base."""
    releases = release_files(folder)
    titles = {
        required(path, entity, "id"): unescaped(required(path, entity, "wiki_title"))
        for path in sorted((folder / KNOWLEDGE_BASE).rglob("*.xml"))
        for entity in elements(path, "entity")
    }
    return [
        document
        for release in releases
        for document in _read_queries(release, _read_links(release.links, titles))
    ]


def release_files(folder: Path) -> list[Release]:
    """The release in each folder. One of no known split is refused, lest it go unscored."""
    releases = []
    for inner in sorted(path for path in folder.glob("[!.]*") if path.is_dir()):
        if split := _SPLIT_OF_FOLDER.get(inner.name.lower()):
            releases.append(Release(split, inner, _only(inner, _QUERIES), _only(inner, "*.tab")))
        elif inner.name != KNOWLEDGE_BASE and any(inner.rglob(_QUERIES)):
            names = ", ".join(_SPLIT_OF_FOLDER)
            raise InputError(f"{inner} holds queries, so its name must be one of: {names}")
    if not releases:
        raise InputError(f"{folder} has {KNOWLEDGE_BASE}/, as TAC does, but no train/ or test/")
    return sorted(releases, key=lambda release: SPLITS.index(release.split))


def _only(release: Path, pattern: str) -> Path:
    found = sorted(release.rglob(pattern))
    if len(found) != 1:
        raise InputError(f"{release} must hold one file named {pattern}, and has {len(found)}")
    return found[0]


def _read_links(path: Path, titles: dict[str, str]) -> dict[str, str | None]:
    links: dict[str, str | None] = {}
    for number, line in numbered_lines(path):
        if not (columns := line.split()):
            continue
        if len(columns) < 2:
            raise fault(path, number, "expected a query id, a tab, and a KB id or NIL")
        query, entity = columns[:2]
        if entity not in titles and not entity.startswith("NIL"):
            raise fault(path, number, f"no file in {KNOWLEDGE_BASE}/ has the entity {entity}")
        links[query] = titles.get(entity)
    return links


def _read_queries(release: Release, links: dict[str, str | None]) -> Iterator[Document]:
    path = release.queries
    sources = {
        file.stem: file for folder in release.folder.rglob(_SOURCES) for file in folder.rglob("*.*")
    }
    for query in elements(path, "query"):
        query_id, name, source = (required(path, query, key) for key in ("id", "name", "docid"))
        if query_id not in links:
            raise fault(path, query.sourceline, f"the link file has no line for {query_id}")
        if source not in sources:
            raise fault(path, query.sourceline, f"{_SOURCES}/ has no document {source}")
        text, span = _locate(unescaped(name), _plain_text(read_text(sources[source])))
        yield Document(query_id, text, [span], [links[query_id]], split=release.split)


def _plain_text(sgml: str) -> str:
    return unescaped(html.unescape(_TAG.sub("", _METADATA.sub("", sgml)))).strip()


def _locate(name: str, text: str) -> tuple[str, Span]:
    """Queries have no offsets. Take the name's first occurrence, or else put it before the text."""
    words = r"\s+".join(map(re.escape, name.split()))
    for flags in (re.NOFLAG, re.IGNORECASE):
        if match := re.search(rf"(?<!\w){words}(?!\w)", text, flags):
            return text, match.span()
    return f"{name}\n{text}", (0, len(name))
