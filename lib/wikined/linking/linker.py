"""The public linker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from wikined.linking.corrections import Corrections
from wikined.linking.documents import Document, Span
from wikined.linking.layer import ENTITY_FIELDS, Ranked, identity, scaled
from wikined.linking.layers import Layers
from wikined.linking.mentions.given import (
    checked_candidates,
    checked_spans,
    checked_text,
    checked_types,
    texts_with_spans,
)
from wikined.linking.ranking.explanations import explain
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.results import Explanation, Mention
from wikined.store.damage import DamageGuard, guarded
from wikined.store.errors import InputError

DEFAULT_THRESHOLD = 0.35
MENTIONS = ("all", "names")
_LEAST_LEFT = 0.01

Spans = Iterable[Sequence[int]]
CandidateLists = Sequence[Sequence[str | tuple[str, int | None]]]
Types = str | Iterable[str] | None


class Linker:
    """Links names in text to entities. One linker can serve many threads.

    `model` is a build's ``model`` folder. `ranker` names a data set that the build trained on.
    `corrections` is a CSV file that blocks, forces or limits links; by default there is none.
    """

    def __init__(
        self,
        model: str | PathLike[str],
        *,
        ranker: str = DEFAULT_RANKER,
        corrections: str | PathLike[str] | None = None,
    ) -> None:
        table = None if corrections is None else Path(corrections)
        self._reopen = partial(
            type(self),
            Path(model).absolute(),
            ranker=ranker,
            corrections=table and table.absolute(),
        )
        self._guard = DamageGuard(Path(model))
        with self._guard:
            self._layers = Layers(Path(model), ranker)
            self._corrections = Corrections(table, self._layers.look_up)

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
        allowed = checked_types(types, self._layers.type_names)
        document, is_name = self._document(text, spans, candidates, mentions)
        answers = self._answers(text, document, allowed, spans is not None, threshold)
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
        allowed = checked_types(types, self._layers.type_names)
        document, _ = self._document(text, spans, None, mentions)
        among = document.spans or []
        [wanted] = checked_spans(text, [span])
        if wanted not in among:
            among.append(wanted)
        position = among.index(wanted)
        document = Document("", document.text, among)
        mention = self._answers(text, document, allowed, spans is not None)[position]
        rivals = [identity(candidate) for candidate in mention.candidates]
        for layer in self._layers.each:
            for decision in layer.decisions(document) if rivals else ():
                own = (
                    list(map(identity, decision.candidates))
                    if position in decision.positions
                    else []
                )
                if rivals[0] in own:
                    rows = decision.rows[[own.index(one) for one in rivals if one in own]]
                    return explain(layer.ranker, decision.passage, decision.ranking, rows, mention)
        return Explanation(mention, 0.0, 0.0, (), (), ())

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
        found = self._corrections.correct_found(text, self._layers.find(text, mentions == "all"))
        return Document("", text, list(found)), list(found.values())

    def _answers(
        self,
        text: str,
        document: Document,
        types: frozenset[str] | None,
        is_given: bool,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> list[Mention]:
        answers = []
        for span, ranked in zip(document.spans or [], self._layers.rank(document), strict=True):
            if types is not None or not self._corrections.is_empty:
                ranked = self._allowed(text[slice(*span)], ranked, types, is_given)
            answers.append(_mention(text, span, ranked, threshold))
        return answers

    def _allowed(
        self, name: str, ranked: Ranked, types: frozenset[str] | None, is_given: bool
    ) -> Ranked:
        """The candidates that the types and the corrections leave."""
        ranked = self._corrections.forced(name, ranked)
        typed = tuple(one for one in ranked if types is None or (one.type or "").lower() in types)
        kept = tuple(one for one in typed if self._corrections.allows(name, one))
        # What was ruled out is shared among the rest, unless that would only be a guess at the type
        # of a name that was found.
        before = ranked if is_given else typed
        freed = sum(one.confidence for one in before) - sum(one.confidence for one in kept)
        return scaled(kept, 1 / max(1 - freed, _LEAST_LEFT)) if len(kept) < len(before) else kept


def _mention(text: str, span: Span, ranked: Ranked, threshold: float) -> Mention:
    start, end = span
    confidence = ranked[0].confidence if ranked else 0.0
    best = ranked[0] if ranked and confidence >= threshold else None
    fields: dict[str, Any] = {name: best and getattr(best, name) for name in ENTITY_FIELDS}
    entity = best.entity if best else None
    return Mention(start, end, text[start:end], entity, confidence, candidates=ranked, **fields)
