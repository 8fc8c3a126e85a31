"""The spaCy component `wikined`. spaCy finds it through the package's entry point."""

import warnings
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from wikined.linking.linker import Linker
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.results import Mention
from wikined.store.errors import InputError

_NO_ENTITY = "NIL"  # as spaCy's own linker writes it
_FOUND_LABEL = "ENTITY"
_NUMERIC_LABELS = ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]
# What a mention tells beyond its span. Each becomes the attribute `span._.wikined_NAME`.
_FIELDS = [field.name for field in fields(Mention) if field.name not in ("start", "end", "text")]
_ID_FIELDS = [name for name in _FIELDS if name in ("entity", "url") or name.endswith("_id")]

for _field in _FIELDS:
    Span.set_extension(f"wikined_{_field}", default=None, force=True)


class _Settings(NamedTuple):
    model: Path
    ranker: str
    threshold: float | None
    skip_labels: list[str]
    mentions: str
    unlinked: bool
    types: list[str] | None
    kb_id: str
    spans_key: str | None
    corrections: Path | None


class _Component:
    def __init__(self, settings: _Settings) -> None:
        if settings.kb_id not in _ID_FIELDS:
            raise InputError(
                f"kb_id must be one of {', '.join(_ID_FIELDS)}, not {settings.kb_id!r}"
            )
        self._settings = settings
        self._linker = Linker(
            settings.model, ranker=settings.ranker, corrections=settings.corrections
        )
        self._link("", [])  # refuse bad settings now, and not at the first document

    def __call__(self, doc: Doc) -> Doc:
        key = self._settings.spans_key
        if key is not None:
            given = key in doc.spans
            spans = self._link_spans(doc, doc.spans[key]) if given else self._find_spans(doc)
            if given:  # in place, so that the group keeps its own attributes
                for place, span in enumerate(spans):
                    doc.spans[key][place] = span
            else:
                doc.spans[key] = spans
        elif doc.has_annotation("ENT_IOB"):
            for entity in self._link_spans(doc, doc.ents):
                for token in entity:
                    token.ent_kb_id = entity.kb_id
        else:
            # Widened to spaCy's tokens, two mentions can overlap.
            doc.set_ents(filter_spans(self._find_spans(doc)))
        return doc

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """spaCy's `nel_*` figures, for `nlp.evaluate`. Gold without a `kb_id_` is not scored."""
        key = self._settings.spans_key

        def scored(doc: Doc) -> SimpleNamespace:  # the scorer reads nothing but `ents`
            spans = doc.ents if key is None else doc.spans.get(key, ())
            return SimpleNamespace(ents=[span for span in spans if span.kb_id_])

        pairs: list[Any] = [
            SimpleNamespace(reference=scored(one.reference), predicted=scored(one.predicted))
            for one in examples
        ]
        return Scorer.score_links(pairs, negative_labels=[_NO_ENTITY])

    def _link(self, text: str, spans: list[tuple[int, int]] | None) -> list[Mention]:
        settings = self._settings
        return self._linker.link(
            text,
            spans,
            threshold=settings.threshold,
            mentions=settings.mentions,
            unlinked=settings.unlinked,
            types=settings.types,
        )

    def _link_spans(self, doc: Doc, given: Iterable[Span]) -> list[Span]:
        """All of the spans, with answers on those that are not skipped."""
        spans = list(given)
        wanted = [one for one in spans if len(one) and one.label_ not in self._settings.skip_labels]
        mentions = self._link(doc.text, [(one.start_char, one.end_char) for one in wanted])
        for span, mention in zip(wanted, mentions, strict=True):
            self._annotate(span, mention)
        return spans

    def _find_spans(self, doc: Doc) -> list[Span]:
        spans: dict[tuple[int, int], Span] = {}
        for mention in self._link(doc.text, None):
            span = doc.char_span(mention.start, mention.end, _FOUND_LABEL, alignment_mode="expand")
            if span is not None and (span.start, span.end) not in spans:
                self._annotate(span, mention)
                spans[span.start, span.end] = span
        return list(spans.values())

    def _annotate(self, span: Span, mention: Mention) -> None:
        answer = mention.to_dict()  # plain data, since a Doc passes between processes as msgpack
        kb_id = answer[self._settings.kb_id]
        if kb_id is None and mention.entity is not None:
            warnings.warn(
                f"wikined: the model has no {self._settings.kb_id} for some linked entities, "
                f"so their kb_id_ is {_NO_ENTITY}",
                stacklevel=1,
            )
        span.kb_id_ = _NO_ENTITY if kb_id is None else str(kb_id)
        for name in _FIELDS:
            span._.set(f"wikined_{name}", answer[name])


@Language.factory(
    "wikined",
    default_config={
        "model": "model",
        "ranker": DEFAULT_RANKER,
        "threshold": None,
        "skip_labels": _NUMERIC_LABELS,
        "mentions": "all",
        "unlinked": False,
        "types": None,
        "kb_id": "entity",
        "spans_key": None,
        "corrections": None,
    },
    assigns=[
        "doc.ents",
        "doc.spans",
        "token.ent_kb_id",
        *(f"span._.wikined_{name}" for name in _FIELDS),
    ],
    default_score_weights={"nel_micro_f": 1.0, "nel_micro_p": None, "nel_micro_r": None},
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    ranker: str,
    threshold: float | None,
    skip_labels: list[str],
    mentions: str,
    unlinked: bool,
    types: list[str] | None,
    kb_id: str,
    spans_key: str | None,
    corrections: str | None,
) -> _Component:
    """Fill `kb_id_` on `doc.ents` or a span group. Where nothing has marked any, find them."""
    folder, table = Path(model).absolute(), Path(corrections).absolute() if corrections else None
    return _Component(
        _Settings(
            folder,
            ranker,
            threshold,
            skip_labels,
            mentions,
            unlinked,
            types,
            kb_id,
            spans_key,
            table,
        )
    )
