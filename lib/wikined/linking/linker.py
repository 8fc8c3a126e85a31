"""The public linker."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path

from wikined.linking.documents import Document
from wikined.linking.mentions.by_link_probability import find_mentions
from wikined.linking.mentions.given import checked_candidates, checked_spans
from wikined.linking.passage import Passage
from wikined.linking.passage_reader import PassageReader
from wikined.linking.ranking.explanations import explain
from wikined.linking.ranking.ranker import DEFAULT_RANKER, Ranker, Ranking
from wikined.linking.results import Candidate, Explanation, Mention
from wikined.store.errors import InputError

DEFAULT_THRESHOLD = 0.35
_CACHED_PAGES = 100_000

Spans = Iterable[Sequence[int]]
CandidateLists = Sequence[Sequence[str | tuple[str, int | None]]]


class Linker:
    """Links names in text to entities. One linker can serve many threads.

    `model` is a build's ``model`` folder. `ranker` names a data set that the build trained on.
    """

    def __init__(self, model: str | PathLike[str], *, ranker: str = DEFAULT_RANKER) -> None:
        self._ranker = Ranker(Path(model), ranker)
        self._reader = PassageReader(Path(model), self._ranker.recipe)
        self._knowledge = self._reader.knowledge
        self._page = lru_cache(_CACHED_PAGES)(self._look_up_page)

    def link(
        self,
        text: str,
        spans: Spans | None = None,
        *,
        candidates: CandidateLists | None = None,
        threshold: float | None = None,
    ) -> list[Mention]:
        """Link the given `(start, end)` spans, in their order, or else the mentions found.

        Offsets are code points. A given span whose confidence is below `threshold` has the entity
        None; a found one is left out. `candidates` replaces the dictionary: for each span, a list
        of titles or of `(title, number of links to it)`.
        """
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
        document = self._document(text, spans, candidates)
        ranked: dict[int, tuple[Candidate, ...]] = {}
        for passage in self._reader.passages(document):
            lists = self._candidates(passage, self._ranker.rank(passage))
            ranked.update(zip(passage.members, lists, strict=True))
        mentions = [
            _mention(text, span, ranked.get(position, ()), threshold)
            for position, span in enumerate(document.spans or [])
        ]
        return (
            mentions if spans is not None else [one for one in mentions if one.entity is not None]
        )

    def link_many(
        self, texts: Iterable[str | tuple[str, Spans | None]], *, threshold: float | None = None
    ) -> Iterator[list[Mention]]:
        """Link a stream of texts, or of `(text, spans)`, one at a time."""
        if isinstance(texts, str):
            raise InputError("link_many takes many texts; use link for one")
        for position, item in enumerate(texts):
            text, spans = (
                item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
            )
            try:
                yield self.link(text, spans, threshold=threshold)
            except InputError as error:
                raise InputError(f"document {position}: {error}") from None

    def explain(self, text: str, span: Sequence[int], spans: Spans | None = None) -> Explanation:
        """Explain the decision on `span`, among `spans` or among the mentions found."""
        among = self._document(text, spans, None).spans or []
        [wanted] = checked_spans(text, [span])
        if wanted not in among:
            among.append(wanted)
        position = among.index(wanted)
        for passage in self._reader.passages(Document("", text, among)):
            place = passage.members.index(position) if position in passage.members else None
            if place is not None and passage.candidates[place]:
                ranking = self._ranker.rank(passage)
                ranked = self._candidates(passage, ranking)[place]
                mention = _mention(text, wanted, ranked, DEFAULT_THRESHOLD)
                return explain(self._ranker, passage, ranking, place, mention)
        return Explanation(_mention(text, wanted, (), DEFAULT_THRESHOLD), 0.0, 0.0, (), (), ())

    def _document(self, text: str, spans: Spans | None, lists: CandidateLists | None) -> Document:
        if not isinstance(text, str):
            raise InputError(f"the text must be a str, not {type(text).__name__}")
        if not text.isascii():
            # A lone surrogate has no UTF-8. Its stand-in has the same length, so offsets hold.
            text = text.encode("utf-8", "replace").decode()
        found = (
            find_mentions(self._knowledge, text) if spans is None else checked_spans(text, spans)
        )
        if lists is None:
            return Document("", text, found)
        if spans is None or len(lists) != len(found):
            raise InputError("candidates need spans, and one list of titles for each span")
        return Document("", text, found, candidates=checked_candidates(lists))

    def _candidates(self, passage: Passage, ranking: Ranking) -> list[tuple[Candidate, ...]]:
        """Each mention's candidates, the best first."""
        order = passage.groups.order(ranking.scores)
        pages = [self._page(entity) for entity in passage.entities.tolist()]
        columns = passage.slot, ranking.confidence, passage.prior, passage.links.astype(int)
        ranked = [
            Candidate(passage.titles[slot], confidence, prior, links, *pages[slot])
            for slot, confidence, prior, links in zip(
                *(one[order].tolist() for one in columns), strict=True
            )
        ]
        offsets = passage.groups.offsets.tolist()
        return [tuple(ranked[start:end]) for start, end in pairwise(offsets)]

    def _look_up_page(self, entity: int) -> tuple[int | None, str | None, str | None]:
        if entity < 0:
            return None, None, None
        entities = self._knowledge.entities
        return entities.page_id(entity), entities.url(entity), entities.wikidata_id(entity)


def _mention(
    text: str, span: tuple[int, int], ranked: tuple[Candidate, ...], threshold: float
) -> Mention:
    start, end = span
    surface = text[start:end]
    if not ranked or ranked[0].confidence < threshold:
        confidence = ranked[0].confidence if ranked else 0.0
        return Mention(start, end, surface, None, confidence, None, None, None, ranked)
    best = ranked[0]
    page = best.page_id, best.url, best.wikidata_id
    return Mention(start, end, surface, best.entity, best.confidence, *page, ranked)
