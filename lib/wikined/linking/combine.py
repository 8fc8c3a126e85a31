"""A catalogue over a wiki. The user's entry wins over the wiki's, unless the text says no."""

import math
from collections.abc import Sequence
from typing import Protocol

from wikined.linking.backend import Backend
from wikined.linking.choices import Ranked, put_first, scaled
from wikined.linking.documents import Document, Span
from wikined.linking.engine import Engine
from wikined.linking.spans import Found, resolve_spans
from wikined.linking.text import Text
from wikined.store.arrays import Array

_LEAST_CONFIDENCE = 0.6  # of a mention's entries together; below it, they are only near misses
_OWN_LOG_ODDS, _LOG_ODDS_PER_COSINE = 3.0, 15.0


class OwnEntities(Backend, Protocol):
    """What the catalogue adds to a back end here. A direction is a unit vector, or zeros."""

    def direction(self, entity: int) -> Array:
        """That of an entry's describing words."""

    def context_directions(self, text: Text, spans: Sequence[Span]) -> list[Array]:
        """That of the words around each span of one text."""


class PublicEntities(Backend, Protocol):
    """What the wiki adds."""

    def direction(self, entity: int) -> Array:
        """That of an entity's vector."""

    def are_names(self, surfaces: Sequence[str]) -> list[bool]:
        """Which of these the wiki has as a title or an anchor."""


class CatalogueOverWiki:
    """Two engines that answer as one."""

    def __init__(self, catalogue: Engine[OwnEntities], wiki: Engine[PublicEntities]) -> None:
        self._catalogue, self._wiki = catalogue, wiki
        self.engines: Sequence[Engine[Backend]] = [catalogue, wiki]

    def find(self, text: Text, concepts: bool) -> list[Found]:
        """The mentions of each raw text."""
        found = (engine.find(text, concepts) for engine in self.engines)
        return list(map(self._join_found, text.strings, *found))

    def rank(self, text: Text, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The candidates of each span of each document."""
        of_entries, of_wiki = (engine.rank(text, documents) for engine in self.engines)
        return [
            self._join_ranked(text, number, document, of_entries[number], of_wiki[number])
            for number, document in enumerate(documents)
        ]

    def _join_found(self, text: str, of_entries: Found, of_wiki: Found) -> Found:
        """The catalogue's mentions stay, except inside a longer name that the wiki knows."""
        if not of_entries:
            return of_wiki
        yields = [True] * len(of_entries) + [False] * len(of_wiki)
        is_known = self._wiki.backend.are_names([text[start:end] for start, end in of_wiki])
        kept = resolve_spans([*of_entries, *of_wiki], yields, [False] * len(of_entries) + is_known)
        is_name = of_wiki | of_entries
        return {span: is_name[span] for span in kept}

    def _join_ranked(
        self,
        text: Text,
        number: int,
        document: Document,
        of_entries: list[Ranked],
        of_wiki: list[Ranked],
    ) -> list[Ranked]:
        joined = [public or entries for entries, public in zip(of_entries, of_wiki, strict=True)]
        contested = {
            place: span
            for place, span in enumerate(document.spans or ())
            if of_wiki[place] and sum(c.confidence for c in of_entries[place]) >= _LEAST_CONFIDENCE
        }
        if contested:
            alone = text.part([text.whole(number)])
            contexts = self._catalogue.backend.context_directions(alone, list(contested.values()))
            for place, context in zip(contested, contexts, strict=True):
                joined[place] = self._weighed(of_entries[place], of_wiki[place], context)
        return joined

    def _weighed(self, entries: Ranked, public: Ranked, context: Array) -> Ranked:
        """Both lists, where the entries lose what the context gives to the wiki's best."""
        described = self._catalogue.backend.direction(entries[0].entity)
        log_odds = _OWN_LOG_ODDS
        if described.any():  # an entry without a description has no way to lose
            lead = context @ (described - self._wiki.backend.direction(public[0].entity))
            log_odds += _LOG_ODDS_PER_COSINE * float(lead)
        doubt = public[0].confidence / (1 + math.exp(log_odds))
        return put_first(scaled(entries, 1 - doubt), public)
