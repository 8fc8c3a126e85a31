"""The public linker."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, SupportsFloat

from wikined.linking.corrections import Corrections
from wikined.linking.documents import Document, Span
from wikined.linking.given import (
    Given,
    checked_batches,
    checked_document,
    checked_spans,
    checked_types,
)
from wikined.linking.layer import Ranked, scaled
from wikined.linking.layers import Layers
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.results import Candidate, Explanation, Mention, deferring
from wikined.store.damage import DamageGuard, guarded
from wikined.store.errors import InputError

DEFAULT_THRESHOLD = 0.35
MENTIONS = ("all", "names")
_LEAST_LEFT = 0.01
_BATCH_CHARACTERS = 250_000
_NO_ENTITY = Candidate(None, 0.0, 0.0, 0, None, None, None)  # type: ignore[arg-type]

Spans = Iterable[Sequence[int]]
CandidateLists = Sequence[Sequence[str | tuple[str, int | None]]]
Types = str | Iterable[str] | None


class _Options(NamedTuple):
    threshold: float
    concepts: bool
    unlinked: bool
    types: frozenset[str] | None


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
        options = self._options(threshold, mentions, unlinked, types)
        return self._link([checked_document(text, spans, candidates)], options)[0]

    def link_many(
        self,
        texts: Iterable[str | tuple[str, Spans | None]],
        *,
        threshold: float | None = None,
        mentions: str = "all",
        unlinked: bool = False,
        types: Types = None,
        read_ahead: bool | None = None,
    ) -> Iterator[list[Mention]]:
        """Link many texts, or pairs `(text, spans)`, with `link`'s options and its very answers.

        With `read_ahead` they are linked in batches, which is many times as fast for short texts.
        By default that holds for whatever has a length, such as a list. A generator is then read
        one text at a time, since its next text may wait for the last answer.
        """
        options = self._options(threshold, mentions, unlinked, types)
        in_batches = isinstance(texts, Sized) if read_ahead is None else read_ahead
        for batch in checked_batches(texts, _BATCH_CHARACTERS if in_batches else 0):
            with self._guard:
                answers = self._link(batch, options)
            yield from answers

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
        return explain_spans(self, text, [span], spans, mentions, types)[0]

    def _options(
        self, threshold: float | None, mentions: str, unlinked: bool, types: Types
    ) -> _Options:
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        if not isinstance(threshold, SupportsFloat) or not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold!r}")
        if mentions not in MENTIONS:
            raise InputError(f"mentions must be 'all' or 'names', not {mentions!r}")
        allowed = checked_types(types, self._layers.type_names)
        return _Options(threshold, mentions == "all", unlinked, allowed)

    def _link(self, given: list[Given], options: _Options) -> list[list[Mention]]:
        documents, names = self._documents(given, options)
        linked = []
        for one, document, ranked, is_name in zip(
            given, documents, self._layers.rank(documents), names, strict=True
        ):
            answers = self._answers(one, document, ranked, options)
            if one.spans is None:
                pairs = zip(answers, is_name, strict=True)
                answers = [
                    a for a, name in pairs if a.entity is not None or (options.unlinked and name)
                ]
            linked.append(answers)
        return linked

    def _documents(
        self, given: list[Given], options: _Options
    ) -> tuple[list[Document], list[list[bool]]]:
        """The documents with their given or found spans, and which of the found ones are names."""
        raw = [one.text for one in given if one.spans is None]
        in_raw = iter(self._layers.find(raw, options.concepts) if raw else ())
        documents, names = [], []
        for one in given:
            is_raw = one.spans is None
            found = self._corrections.correct_found(one.written, next(in_raw)) if is_raw else {}
            documents.append(Document("", one.text, list(one.spans or found), None, one.candidates))
            names.append(list(found.values()))
        return documents, names

    def _answers(
        self, given: Given, document: Document, candidates: list[Ranked], options: _Options
    ) -> list[Mention]:
        answers, text = [], given.written
        for span, ranked in zip(document.spans or [], candidates, strict=True):
            if options.types is not None or not self._corrections.is_empty:
                is_given = given.spans is not None
                ranked = self._allowed(text[slice(*span)], ranked, options.types, is_given)
            answers.append(_mention(text, span, ranked, options.threshold))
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


def explain_spans(
    linker: Linker,
    text: str,
    wanted: Spans,
    spans: Spans | None,
    mentions: str,
    types: Types,
) -> list[Explanation]:
    """`Linker.explain` for each of the `wanted` spans, in time linear in the text."""
    with linker._guard:
        options = linker._options(None, mentions, False, types)
        given = checked_document(text, spans)
        [document], _ = linker._documents([given], options)
        among, asked = document.spans or [], checked_spans(text, wanted)
        known = set(among)
        among += [span for span in dict.fromkeys(asked) if span not in known]
        document = replace(document, spans=among)
        answers = linker._answers(given, document, linker._layers.rank([document])[0], options)
        places = {span: place for place, span in reversed(list(enumerate(among)))}
        explained = linker._layers.explain(document, {places[s]: answers[places[s]] for s in asked})
        return [explained[places[span]] for span in asked]


def _mention(text: str, span: Span, ranked: Ranked, threshold: float) -> Mention:
    start, end = span
    best = ranked[0] if ranked else _NO_ENTITY
    link = best if best.confidence >= threshold else _NO_ENTITY
    mention = Mention(
        start=start,
        end=end,
        text=text[start:end],
        entity=link.entity,
        confidence=best.confidence,
        page_id=link.page_id,
        url=link.url,
        wikidata_id=link.wikidata_id,
        candidates=(),
        type=link.type,
        description=link.description,
        entity_id=link.entity_id,
    )
    return deferring(mention, ranked)
