"""The model as it is served: its linker, its vectors and what a client may know of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wikined.app.server.limits import check_candidates, check_documents, check_spans
from wikined.app.server.messages import Document, ExplainRequest, LinkOptions, ModelFacts, Neighbors
from wikined.embedding.lookup import Embeddings, Entity
from wikined.kb.entities import EntityTable
from wikined.linking.catalogue.entries import Entries, has_entries
from wikined.linking.given import checked_document
from wikined.linking.linker import DEFAULT_THRESHOLD, Linker, explain_spans
from wikined.linking.results import Explanation, Mention
from wikined.store.errors import InputError
from wikined.store.parts import has_part, model_digest, open_part


class UnknownTitleError(InputError):
    """No entity has a title. `suggestions` are those that may have been meant."""

    def __init__(self, message: str, suggestions: list[str]) -> None:
        super().__init__(message)
        self.suggestions = suggestions


class ServedModel:
    """A linker behind the server's limits. `threshold` is for the requests that name none."""

    def __init__(
        self, model: Path, ranker: str, threshold: float | None, corrections: Path | None = None
    ) -> None:
        self.linker = Linker(model, ranker=ranker, corrections=corrections)
        wiki = EntityTable(model) if has_part(model, "entities") else None
        entries = Entries(model) if has_entries(model) else None
        self.wiki, self.entries = wiki, entries
        self._embeddings = Embeddings(model) if wiki else None
        self._first_titles = [table.title(0) for table in (wiki, entries) if table]
        vectors = open_part(model, "vectors").facts if wiki else {}
        self.facts = ModelFacts(
            id=model_digest(model),
            wiki=wiki.site.name if wiki else None,
            language=wiki.site.language if wiki else Entries(model).language,
            entities=len(wiki or ()) + len(entries or ()),
            words=vectors.get("words", 0),
            dim=vectors.get("dim", 0),
            ranker=ranker,
            threshold=DEFAULT_THRESHOLD if threshold is None else threshold,
            corrections=corrections is not None,
        )

    def warm_up(self) -> None:
        """Load or compile the code that a request needs, and prove that the model answers."""
        for title in self._first_titles:
            self.linker.explain(f"{title}, 1", (0, len(title)))

    def link(self, documents: Sequence[Document], options: LinkOptions) -> list[list[Mention]]:
        """The mentions of each document."""
        check_documents(len(documents))
        _check_spans(documents)
        texts = [(document.text, document.spans) for document in documents]
        if len(texts) == 1:  # so that its fault names no position
            checked_document(*texts[0])
        answers, listed = [], 0
        for mentions in self.linker.link_many(
            texts,
            threshold=self._threshold(options.threshold),
            mentions=options.mentions,
            unlinked=options.unlinked,
            types=options.types,
        ):
            answers.append([_cut(mention, options.max_candidates) for mention in mentions])
            listed += sum(len(mention.candidates) for mention in answers[-1])
            check_candidates(listed)
        return answers

    def explain(self, request: ExplainRequest) -> Explanation:
        """One decision, as `link` makes it with the same options."""
        _check_spans([request])
        [explanation] = explain_spans(
            self.linker,
            request.text,
            [request.span],
            request.spans,
            request.mentions,
            request.types,
            self._threshold(request.threshold),
        )
        return replace(explanation, mention=_cut(explanation.mention, request.max_candidates))

    def neighbors(self, title: str | None, word: str | None, count: int) -> Neighbors:
        """The nearest entities and words to either an entity or a word."""
        query = Entity(title) if title else word
        if not query or (title and word):
            raise InputError("give either entity or word")
        if (vectors := self._embeddings) is None or self.wiki is None:
            raise InputError("this model is a catalogue, whose entries have no neighbors")
        try:
            entities = vectors.nearest_entities(query, count)
        except InputError as error:
            if not title or self.wiki.find_loosely(title) >= 0:
                raise
            usable = [near for near in self.wiki.suggest(title) if Entity(near) in vectors]
            raise UnknownTitleError(str(error), usable) from None
        return Neighbors(entities=entities, words=vectors.nearest_words(query, count))

    def _threshold(self, asked: float | None) -> float:
        return self.facts.threshold if asked is None else asked


def _check_spans(documents: Sequence[Document]) -> None:
    spans = (span for document in documents for span in document.spans or ())
    check_spans(spans, max((len(document.text) for document in documents), default=0))


def _cut(mention: Mention, most: int | None) -> Mention:
    return mention if most is None else replace(mention, candidates=mention.candidates[:most])
