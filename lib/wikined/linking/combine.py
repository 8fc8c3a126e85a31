"""A catalogue over a wiki: one decision for each mention, among the entities of both."""

import math
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Protocol

from wikined.linking.backend import Backend
from wikined.linking.choices import Choice, Ranked, put_first, scaled
from wikined.linking.contests import (
    Claim,
    Contest,
    DescribedEntries,
    ReadingWiki,
    log_odds_of_entries,
)
from wikined.linking.documents import Document
from wikined.linking.engine import Engine
from wikined.linking.spans import Found, resolve_spans
from wikined.linking.text import Stretch, Text
from wikined.store.arrays import Array

_LEAST_CONFIDENCE = 0.6  # of a near miss, to take a name that the wiki lacks from its guesses
_LEAST_RIVALRY = 0.05  # the share of a name's links that other entities must have to matter
_CANDIDATES_READ = 3
_NAMED_ELSEWHERE = 3.0  # log-odds, for an entry that its document also names beyond doubt


class OwnEntities(DescribedEntries, Protocol):
    """What the catalogue adds to a back end here."""

    borrowed_fields: Callable[[int], dict[str, Any]]

    def claims(self, surfaces: list[str], entries: list[int]) -> list[Claim]:
        """How each of these mentions names its entry."""


class CatalogueOverWiki:
    """Two engines that answer as one. `tied` has rows of an entry and an entity that it is."""

    def __init__(
        self, catalogue: Engine[OwnEntities], wiki: Engine[ReadingWiki], tied: Array
    ) -> None:
        self._catalogue, self._wiki = catalogue, wiki
        self.engines: Sequence[Engine[Backend]] = [catalogue, wiki]
        self._entry_of = {entity: entry for entry, entity in tied.tolist()}
        self._entity_of = dict(tied[::-1].tolist())
        catalogue.backend.borrowed_fields = self._public_ids

    def find(self, text: Text, concepts: bool) -> list[Found]:
        """The mentions of each raw text."""
        found = (engine.find(text, concepts) for engine in self.engines)
        return list(map(self._join_found, text.strings, *found))

    def rank(self, text: Text, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The candidates of each span of each document."""
        of_entries, of_wiki = (engine.rank(text, documents) for engine in self.engines)
        joined, contests = [], []
        for number, document in enumerate(documents):
            settled, open_ = self._settle(number, document, of_entries[number], of_wiki[number])
            joined.append(settled)
            contests += open_
        if contests:
            self._decide(text, contests, joined)
        return joined

    def _public_ids(self, entry: int) -> dict[str, Any]:
        fields = (
            self._wiki.backend.describe(self._entity_of[entry]) if entry in self._entity_of else {}
        )
        return {name: fields.get(name) for name in ("page_id", "wikidata_id")}

    def _join_found(self, text: str, of_entries: Found, of_wiki: Found) -> Found:
        """The catalogue's mentions stay, except inside a longer name that the wiki knows."""
        if not of_entries:
            return of_wiki
        yields = [True] * len(of_entries) + [False] * len(of_wiki)
        senses = self._wiki.backend.senses([text[start:end] for start, end in of_wiki])
        displaces = [False] * len(of_entries) + list(map(bool, senses))
        is_name = of_wiki | of_entries
        kept = resolve_spans([*of_entries, *of_wiki], yields, displaces)
        return {span: is_name[span] for span in kept}

    def _settle(
        self, number: int, document: Document, of_entries: list[Ranked], of_wiki: list[Ranked]
    ) -> tuple[list[Ranked], list[Contest]]:
        """The answers that the names alone give, and the mentions that the sentence must decide."""
        spans, settled = document.spans or [], list(map(self._as_entries, of_wiki))
        best = {position: entries[0] for position, entries in enumerate(of_entries) if entries}
        names = [choice.name for choice in best.values()]
        claims = self._catalogue.backend.claims(names, [choice.entity for choice in best.values()])
        contests = []
        for (position, entry), claim, senses in zip(
            best.items(), claims, self._wiki.backend.senses(names), strict=True
        ):
            entries, public, (start, end) = of_entries[position], settled[position], spans[position]
            if claim == Claim.NONE:
                is_likely = entry.confidence >= _LEAST_CONFIDENCE or not public
                if is_likely and not senses:
                    settled[position] = put_first(entries, public)
                continue
            rivals = [choice for choice in public if choice.key != entry.key]
            is_cashtag = document.text[start - 1 : start] == "$"
            if is_cashtag or not self._is_in_doubt(entry, claim, senses, rivals):
                settled[position] = put_first(entries, rivals)
                continue
            support = sum(choice.confidence for choice in public if choice.key == entry.key)
            place, settled[position] = Stretch(number, start, end), ()
            contests.append(Contest(place, position, claim, entries, rivals, support))
        return settled, contests

    def _is_in_doubt(
        self, entry: Choice, claim: Claim, senses: dict[int, float], rivals: Ranked
    ) -> bool:
        others = (share for at, share in senses.items() if self._entry_of.get(at) != entry.entity)
        # The wiki may read the mention as another name, as where a surname follows a full name.
        is_read_otherwise = bool(rivals) and len(rivals[0].name) > len(entry.name)
        is_word = claim in (Claim.SHOUT, Claim.WORD)
        return is_word or is_read_otherwise or sum(others) >= _LEAST_RIVALRY

    def _decide(self, text: Text, contests: list[Contest], settled: list[list[Ranked]]) -> None:
        """Fill in the answers of the contested mentions."""
        backends = self._catalogue.backend, self._wiki.backend
        named = {
            (number, choices[0].key)
            for number in {contest.place.number for contest in contests}
            for choices in settled[number]
            if choices and choices[0].confidence >= _LEAST_CONFIDENCE
        }
        weighed = log_odds_of_entries(*backends, self._entity_of, text, contests)
        for contest, log_odds in zip(contests, weighed.tolist(), strict=True):
            if (contest.place.number, contest.entries[0].key) in named:
                log_odds += _NAMED_ELSEWHERE
            entries = scaled(contest.entries, 1 / (1 + math.exp(-log_odds)))
            settled[contest.place.number][contest.position] = put_first(entries, contest.rivals)

    def _as_entries(self, public: Ranked) -> Ranked:
        """The wiki's candidates, with an entry in place of the entity that it is."""
        leading = islice(public, _CANDIDATES_READ if self._entry_of else 0)
        if not any(choice.entity in self._entry_of for choice in leading):
            return public
        backend = self._catalogue.backend
        return [
            choice._replace(backend=backend, entity=self._entry_of[choice.entity])
            if choice.entity in self._entry_of
            else choice
            for choice in public
        ]
