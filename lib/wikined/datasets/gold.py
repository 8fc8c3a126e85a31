"""Bringing a data set's titles, which may be years old, to those of the knowledge base."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from wikined.datasets.known_entities import KnownEntities
from wikined.linking.documents import Document, ListedCandidate
from wikined.store.errors import InputError


def resolve_titles(documents: list[Document], entities: KnownEntities) -> list[Document]:
    """Follow redirects from gold and listed titles. A title that is not found stays."""
    canonical = cache(entities.canonical)
    resolved = []
    for document in documents:
        try:
            gold = [title and canonical(title) for title in document.entities or []]
        except InputError as error:
            raise InputError(f"document {document.id}: {error}") from None
        lists = document.candidates and [_merge(one, canonical) for one in document.candidates]
        resolved.append(replace(document, entities=gold, candidates=lists))
    return resolved


def unresolved_titles(documents: list[Document], entities: KnownEntities) -> dict[str, int]:
    """The gold titles that name no entity, with their numbers of mentions, the commonest first."""
    counts = Counter(title for document in documents for title in document.entities or [] if title)
    unknown = [title for title in counts if title not in entities]
    return {title: counts[title] for title in sorted(unknown, key=lambda t: (-counts[t], t))}


def _merge(listed: list[ListedCandidate], canonical: Callable[[str], str]) -> list[ListedCandidate]:
    """One candidate for each entity, in order of title. Of two, the more linked one stays."""
    by_links = sorted(listed, key=lambda candidate: candidate.links or 0)
    links = {canonical(candidate.title): candidate.links for candidate in by_links}
    return [ListedCandidate(title, links[title]) for title in sorted(links)]
