"""The public linker."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wikined.linking.backend import ENTITY_FIELDS, Backend
from wikined.linking.choices import Ranked, scaled
from wikined.linking.corrections import Corrections
from wikined.linking.documents import Document, Span
from wikined.linking.engine import Engine
from wikined.linking.given import (
    Given,
    checked_batches,
    checked_document,
    checked_spans,
    checked_types,
)
from wikined.linking.loader import open_model
from wikined.linking.matching import MATCH_THRESHOLD, match_names
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.results import Explanation, Match, Mention, deferring
from wikined.linking.reviews import Reviews
from wikined.linking.spans import Found
from wikined.linking.text import Text
from wikined.linking.things import Decided, Thing, things_of
from wikined.linking.traits import Traits
from wikined.store.errors import InputError

DEFAULT_THRESHOLD = 0.35
MENTIONS = ("all", "names")
_LEAST_LEFT = 0.05  # ruling out a sure answer does not make a most unlikely one sure
_BATCH_CHARACTERS = 250_000
_NO_ENTITY = dict.fromkeys(ENTITY_FIELDS)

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
        self._engine = open_model(Path(model), ranker)
        backends = backends_of(self)
        self._base = backends[-1]  # the wiki's, if there is one
        self._type_names = [*dict.fromkeys(name for back in backends for name in back.type_names)]
        self._corrections = table and Corrections(table, backends)
        self._reviews, self._traits = Reviews(Path(model), backends), Traits(Path(model))

    def __reduce__(self) -> tuple[Callable[[], "Linker"], tuple[()]]:
        # Another process maps the model again, rather than receive a copy of it.
        return self._reopen, ()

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

        With `read_ahead` they are linked in batches, which is far faster for short texts.
        By default that holds for whatever has a length, such as a list. A generator is then read
        one text at a time, since its next text may wait for the last answer.
        """
        options = self._options(threshold, mentions, unlinked, types)
        in_batches = isinstance(texts, Sized) if read_ahead is None else read_ahead
        for batch in checked_batches(texts, _BATCH_CHARACTERS if in_batches else 0):
            yield from self._link(batch, options)

    def match(
        self,
        names: Iterable[str | None],
        context: Iterable[str | Sequence[str]] | None = None,
        *,
        threshold: float | None = None,
        types: Types = None,
        limit: int = 3,
    ) -> list[Match]:
        """Match names that stand alone, such as a column's. Each gets one answer, in order.

        - `context` has for each name a string, or several, that help to choose between namesakes.
        - `threshold` is the confidence that the status "match" needs. The default is 0.8.
        - `types` chooses only among entities of these types.
        - `limit` is the most candidates that an answer lists.
        """
        least = MATCH_THRESHOLD if threshold is None else threshold
        options = self._options(least, "all", False, types)
        link_many = partial(self.link_many, threshold=0, types=options.types)
        return match_names(link_many, self._traits, names, context, least, limit)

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
        if not hasattr(threshold, "__float__") or not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold!r}")
        if mentions not in MENTIONS:
            raise InputError(f"mentions must be 'all' or 'names', not {mentions!r}")
        allowed = checked_types(types, self._type_names)
        return _Options(threshold, mentions == "all", unlinked, allowed)

    def _link(self, given: list[Given], options: _Options) -> list[list[Mention]]:
        """The way of every text: analyse, find, look up and score, decide."""
        text = Text([source.text for source in given], self._base.vocabulary)
        found = self._find(text, given, options.concepts)
        documents = list(map(_document, given, found))
        ranked = self._engine.rank(text, documents)
        decided = list(map(partial(self._decide, options), given, found, ranked))
        return self._answers(text, given, decided)

    def _find(self, text: Text, given: list[Given], concepts: bool) -> list[Found]:
        """The mentions of each text that came without spans."""
        found: list[Found] = [{} for _ in given]
        if raw := [number for number, source in enumerate(given) if source.spans is None]:
            text = text.part(list(map(text.whole, raw)))
            in_raw = self._engine.find(text, concepts)
            if self._corrections:
                in_raw = self._corrections.added_to(text, in_raw)
            for number, mentions in zip(raw, in_raw, strict=True):
                found[number] = mentions
        return found

    def _decide(
        self, options: _Options, given: Given, found: Found, ranked: list[Ranked]
    ) -> list[Decided]:
        """A decision for each given span, or else for the found mentions that are wanted."""
        wanted, corrections = [], self._corrections
        for span, choices in zip(given.spans or found, ranked, strict=True):
            decided = self._decided(given, span, choices, options)
            is_wanted = given.spans is not None or decided.is_linked
            if not is_wanted and options.unlinked and found[span]:
                written = given.written[slice(*span)]
                is_wanted = not (corrections and corrections.is_blocked(written, choices))
            if is_wanted:
                wanted.append(decided)
        return wanted

    def _decided(self, given: Given, span: Span, choices: Ranked, options: _Options) -> Decided:
        """One mention, with the candidates that the corrections and the types leave it."""
        kept = choices = self._reviews.applied(given.text, span, choices)
        if self._corrections:
            choices, kept = self._corrections.apply(given.written[slice(*span)], choices)
        before_types = kept
        if options.types is not None:
            kept = _of_types(kept, options.types)
            # To share out what the types ruled out would be a guess at a found name's type.
            choices = choices if given.spans is not None else _of_types(choices, options.types)
        if len(kept) < len(choices):
            freed = sum(c.confidence for c in choices) - sum(c.confidence for c in kept)
            kept = scaled(kept, 1 / max(1 - freed, _LEAST_LEFT))
        is_linked = bool(kept) and kept[0].confidence >= options.threshold
        return Decided(span, kept, is_linked, before_types)

    def _answers(
        self, text: Text, given: list[Given], decided: list[list[Decided]]
    ) -> list[list[Mention]]:
        things = things_of(self._base, text, decided)
        return [
            list(map(partial(_mention, source.written), mentions, their_things))
            for source, mentions, their_things in zip(given, decided, things, strict=True)
        ]


def explain_spans(
    linker: Linker,
    text: str,
    wanted: Spans,
    spans: Spans | None,
    mentions: str,
    types: Types,
    threshold: float | None = None,
) -> list[Explanation]:
    """`Linker.explain` for each of the `wanted` spans, in time linear in the text."""
    options = linker._options(threshold, mentions, False, types)
    given, asked = checked_document(text, spans), checked_spans(text, wanted)
    analysed = Text([given.text], linker._base.vocabulary)
    among = list(given.spans or linker._find(analysed, [given], options.concepts)[0])
    known = set(among)
    among += [span for span in dict.fromkeys(asked) if span not in known]
    document = Document("", given.text, among)
    [ranked] = linker._engine.rank(analysed, [document])
    places = {span: place for place, span in reversed(list(enumerate(among)))}
    decided = [linker._decided(given, *pair, options) for pair in zip(among, ranked, strict=True)]
    [every] = linker._answers(analysed, [given], [decided])
    answers = {
        place: (every[place], decided[place].choices) for place in map(places.__getitem__, asked)
    }
    # A short form has only its full form's candidates, so that name tells why it may have none.
    [follows] = linker._base.full_forms(analysed, [document])
    full_names = {place: given.written[start:end] for place, (start, end) in follows.items()}
    explained = {
        place: Explanation(mention, 0.0, 0.0, (), (), (), read_as=full_names.get(place))
        for place, (mention, _) in answers.items()
    }
    for engine in linker._engine.engines:
        explained |= engine.explain(analysed, document, answers)
    return [explained[places[span]] for span in asked]


def engines_of(linker: Linker) -> Sequence[Engine[Backend]]:
    """Those of its catalogue and its wiki."""
    return linker._engine.engines


def backends_of(linker: Linker) -> list[Backend]:
    """Those of its catalogue and its wiki, which describe their entities."""
    return [engine.backend for engine in engines_of(linker)]


def _document(given: Given, found: Found) -> Document:
    return Document("", given.text, list(given.spans or found), None, given.candidates)


def _of_types(choices: Ranked, types: frozenset[str]) -> Ranked:
    return [choice for choice in choices if (choice.fields()["type"] or "").lower() in types]


def _mention(text: str, decided: Decided, thing: Thing) -> Mention:
    (start, end), choices, is_linked, _ = decided
    best = choices[0] if choices else None
    fields = best.fields() if best and is_linked else _NO_ENTITY | {"type": thing.type}
    confidence = best.confidence if best else 0.0
    mention = Mention(
        start,
        end,
        text[start:end],
        confidence=confidence,
        candidates=(),
        group=thing.group,
        **fields,
    )
    return deferring(mention, choices)
