"""The public linker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from wikined.kb.descriptions import Descriptions
from wikined.linking.documents import Document, Span
from wikined.linking.mentions.by_link_probability import find_mentions
from wikined.linking.mentions.finder import Finder
from wikined.linking.mentions.given import (
    checked_candidates,
    checked_spans,
    checked_text,
    checked_types,
    texts_with_spans,
)
from wikined.linking.passage import Passage
from wikined.linking.passage_reader import PassageReader
from wikined.linking.ranking.explanations import explain
from wikined.linking.ranking.ranker import DEFAULT_RANKER, Ranker, Ranking
from wikined.linking.results import Candidate, Explanation, Mention
from wikined.store.arrays import Array
from wikined.store.damage import DamageGuard, guarded
from wikined.store.errors import InputError

DEFAULT_THRESHOLD = 0.35
MENTIONS = ("all", "names")
_CACHED_ENTITIES = 100_000
# What a candidate and a mention tell of their entity.
_ENTITY_FIELDS = ("page_id", "url", "wikidata_id", "type", "description")

Spans = Iterable[Sequence[int]]
CandidateLists = Sequence[Sequence[str | tuple[str, int | None]]]
Types = str | Iterable[str] | None


class Linker:
    """Links names in text to entities. One linker can serve many threads.

    `model` is a build's ``model`` folder. `ranker` names a data set that the build trained on.
    """

    def __init__(self, model: str | PathLike[str], *, ranker: str = DEFAULT_RANKER) -> None:
        self._reopen = partial(type(self), Path(model).absolute(), ranker=ranker)
        self._guard = DamageGuard(Path(model))
        with self._guard:
            self._ranker = Ranker(Path(model), ranker)
            self._reader = PassageReader(Path(model), self._ranker.recipe)
            self._descriptions = Descriptions(Path(model))
            self._knowledge = self._reader.knowledge
            self._find: Callable[[str, bool], dict[Span, bool]] = (
                Finder(self._knowledge, ranker).find
                if self._ranker.recipe.finder == "learnt"
                else partial(find_mentions, self._knowledge)
            )
        self._fields = lru_cache(_CACHED_ENTITIES)(self._look_up_fields)

    def __reduce__(self) -> tuple[Callable[[], "Linker"], tuple[()]]:
        # Another process maps the model again, rather than receive a copy of it.
        return self._reopen, ()

    @guarded
    def link(
        self,
        text: str,
        spans: Spans | None = None,
        *,
        candidates: CandidateLists | None = None,
        threshold: float | None = None,
        mentions: str = "all",
        unlinked: bool = False,
        types: Types = None,
    ) -> list[Mention]:
        """Link the given `(start, end)` spans, in their order, or else the mentions found.

        Offsets are code points. A given span always gets an answer, whose entity may be None.

        - `candidates` replaces the dictionary: for each span, a list of titles or of
          `(title, number of links to it)`.
        - `threshold` is the confidence that a link needs. The default is 0.35.
        - `mentions` is what to find: "names", or "all", which adds the concepts that editors link.
        - `unlinked` also returns the names that were found and have no entity.
        - `types`, such as `["person", "place"]`, chooses only among entities of these types.
        """
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
        allowed = checked_types(types, self._knowledge.types)
        document, is_name = self._document(text, spans, candidates, mentions)
        ranked: dict[int, tuple[Candidate, ...]] = {}
        for passage in self._reader.passages(document):
            ranking = self._ranker.rank(passage)
            for place, member in enumerate(passage.members):
                rows = self._rows(passage, ranking, place, allowed)
                ranked[member] = self._candidates(passage, ranking, rows, spans is not None)
                ranked |= dict.fromkeys(passage.followers[place], ranked[member])
        answers = [
            _mention(text, span, ranked.get(position, ()), threshold)
            for position, span in enumerate(document.spans or [])
        ]
        if spans is not None:
            return answers
        return [
            answer
            for answer, name in zip(answers, is_name, strict=True)
            if answer.entity is not None or (unlinked and name)
        ]

    def link_many(
        self,
        texts: Iterable[str | tuple[str, Spans | None]],
        *,
        threshold: float | None = None,
        mentions: str = "all",
        unlinked: bool = False,
        types: Types = None,
    ) -> Iterator[list[Mention]]:
        """Link a stream of texts, or of `(text, spans)`, one at a time, with `link`'s options."""
        types = list(types) if isinstance(types, Iterator) else types
        for position, (text, spans) in enumerate(texts_with_spans(texts)):
            try:
                yield self.link(
                    text,
                    spans,
                    threshold=threshold,
                    mentions=mentions,
                    unlinked=unlinked,
                    types=types,
                )
            except InputError as error:
                raise InputError(f"document {position}: {error}") from None

    @guarded
    def explain(
        self,
        text: str,
        span: Sequence[int],
        spans: Spans | None = None,
        *,
        mentions: str = "all",
        types: Types = None,
    ) -> Explanation:
        """Explain the decision on `span`, among `spans` or among the mentions found."""
        allowed = checked_types(types, self._knowledge.types)
        document, _ = self._document(text, spans, None, mentions)
        among = document.spans or []
        [wanted] = checked_spans(text, [span])
        if wanted not in among:
            among.append(wanted)
        position = among.index(wanted)
        for passage in self._reader.passages(Document("", document.text, among)):
            owners = zip(passage.members, passage.followers, strict=True)
            places = [n for n, (one, short) in enumerate(owners) if position in (one, *short)]
            if places:
                ranking = self._ranker.rank(passage)
                rows = self._rows(passage, ranking, places[0], allowed)
                if len(rows):
                    ranked = self._candidates(passage, ranking, rows, spans is not None)
                    mention = _mention(text, wanted, ranked, DEFAULT_THRESHOLD)
                    return explain(self._ranker, passage, ranking, rows, mention)
        return Explanation(_mention(text, wanted, (), DEFAULT_THRESHOLD), 0.0, 0.0, (), (), ())

    def _document(
        self, text: str, spans: Spans | None, lists: CandidateLists | None, mentions: str
    ) -> tuple[Document, list[bool]]:
        """The document with its given or found spans, and which of the found ones are names."""
        text = checked_text(text)
        if mentions not in MENTIONS:
            raise InputError(f"mentions must be 'all' or 'names', not {mentions!r}")
        given = None if spans is None else checked_spans(text, spans)
        if lists is not None and (given is None or len(lists) != len(given)):
            raise InputError("candidates need spans, and one list of titles for each span")
        if given is not None:
            listed = None if lists is None else checked_candidates(lists)
            return Document("", text, given, candidates=listed), []
        found = self._find(text, mentions == "all")
        return Document("", text, list(found)), list(found.values())

    def _rows(
        self, passage: Passage, ranking: Ranking, place: int, allowed: frozenset[int] | None
    ) -> Array:
        """The rows of a mention's candidates that have an allowed type, the best first."""
        offsets = passage.groups.offsets
        rows = ranking.order[offsets[place] : offsets[place + 1]]
        if allowed is None:
            return rows
        return rows[np.isin(passage.types[passage.slot[rows]], list(allowed))]

    def _candidates(
        self, passage: Passage, ranking: Ranking, rows: Array, is_given: bool
    ) -> tuple[Candidate, ...]:
        slots, confidences = passage.slot[rows], ranking.confidence[rows]
        if is_given and len(rows):
            place = passage.groups.mention[rows[0]]
            every = ranking.confidence[slice(*passage.groups.offsets[place : place + 2])]
            if len(rows) < len(every):
                # The caller vouches for the span's type, so what other types had is shared out.
                confidences = confidences / max(1 - every.sum() + confidences.sum(), 1e-9)
        return tuple(
            Candidate(passage.titles[slot], confidence, prior, int(links), **self._fields(entity))
            for slot, entity, confidence, prior, links in zip(
                slots.tolist(),
                passage.entities[slots].tolist(),
                confidences.tolist(),
                passage.prior[rows].tolist(),
                passage.links[rows].tolist(),
                strict=True,
            )
        )

    def _look_up_fields(self, entity: int) -> dict[str, Any]:
        if entity < 0:
            return dict.fromkeys(_ENTITY_FIELDS)
        entities = self._knowledge.entities
        return {
            "page_id": entities.page_id(entity),
            "url": entities.url(entity),
            "wikidata_id": entities.wikidata_id(entity),
            "type": self._knowledge.types.name(entity),
            "description": self._descriptions.get(entity),
        }


def _mention(text: str, span: Span, ranked: tuple[Candidate, ...], threshold: float) -> Mention:
    start, end = span
    confidence = ranked[0].confidence if ranked else 0.0
    best = ranked[0] if ranked and confidence >= threshold else None
    fields: dict[str, Any] = {name: best and getattr(best, name) for name in _ENTITY_FIELDS}
    entity = best.entity if best else None
    return Mention(start, end, text[start:end], entity, confidence, candidates=ranked, **fields)
