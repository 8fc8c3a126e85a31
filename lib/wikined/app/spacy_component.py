"""The spaCy component `wikined`. spaCy finds it through the package's entry point."""

from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from wikined.linking.linker import Linker
from wikined.linking.results import Mention

_NO_ENTITY = "NIL"  # as spaCy's own linker writes it
_FOUND_LABEL = "ENTITY"
_NUMERIC_LABELS = ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]

_Answers = dict[tuple[int, int], Mention]  # by the first token and the end of a span

for _extension in ("wikined_type", "wikined_description"):
    Span.set_extension(_extension, default=None, force=True)


class _Settings(NamedTuple):
    model: Path
    threshold: float | None
    skip_labels: list[str]
    mentions: str
    unlinked: bool
    types: list[str] | None


class _Component:
    def __init__(self, settings: _Settings) -> None:
        self._settings = settings
        self._linker = Linker(settings.model)
        self._link("", [])  # refuse bad settings now, and not at the first document

    def __reduce__(self) -> tuple[type, tuple[_Settings]]:
        # The processes of `nlp.pipe` map the model again, rather than receive a copy of it.
        return type(self), (self._settings,)

    def __call__(self, doc: Doc) -> Doc:
        if doc.has_annotation("ENT_IOB"):
            answers = self._link_entities(doc)
        else:
            answers = self._find_entities(doc)
        for entity in doc.ents:
            if mention := answers.get((entity.start, entity.end)):
                entity._.wikined_type = mention.type
                entity._.wikined_description = mention.description
        return doc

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

    def _link_entities(self, doc: Doc) -> _Answers:
        entities = [
            entity for entity in doc.ents if entity.label_ not in self._settings.skip_labels
        ]
        mentions = self._link(doc.text, [(one.start_char, one.end_char) for one in entities])
        answers = {}
        for entity, mention in zip(entities, mentions, strict=True):
            answers[entity.start, entity.end] = mention
            for token in entity:
                token.ent_kb_id_ = mention.entity or _NO_ENTITY
        return answers

    def _find_entities(self, doc: Doc) -> _Answers:
        answers: _Answers = {}
        spans = []
        for mention in self._link(doc.text, None):
            if (span := _as_span(doc, mention)) is not None:
                answers.setdefault((span.start, span.end), mention)
                spans.append(span)
        # Widened to spaCy's tokens, two mentions can overlap.
        doc.set_ents(filter_spans(spans))
        return answers


def _as_span(doc: Doc, mention: Mention) -> Span | None:
    title = mention.entity or _NO_ENTITY
    return doc.char_span(mention.start, mention.end, _FOUND_LABEL, title, alignment_mode="expand")


@Language.factory(
    "wikined",
    default_config={
        "model": "model",
        "threshold": None,
        "skip_labels": _NUMERIC_LABELS,
        "mentions": "all",
        "unlinked": False,
        "types": None,
    },
    assigns=["doc.ents", "token.ent_kb_id", "span._.wikined_type", "span._.wikined_description"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threshold: float | None,
    skip_labels: list[str],
    mentions: str,
    unlinked: bool,
    types: list[str] | None,
) -> _Component:
    """Fill `kb_id_` on `doc.ents` with titles. With no recognizer before it, find the mentions."""
    folder = Path(model).absolute()
    return _Component(_Settings(folder, threshold, skip_labels, mentions, unlinked, types))
