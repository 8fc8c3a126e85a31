"""Running the saved, public linker over a labelled set."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wikined.datasets.detect import read_dataset
from wikined.datasets.gold import resolve_titles, unresolved_titles
from wikined.datasets.known_entities import KnownEntities
from wikined.datasets.offsets import sign_of_shift
from wikined.embedding.vectors import Vectors
from wikined.evaluation.error_kinds import error_kind, prior_choice
from wikined.evaluation.outcomes import Answer, Outcome, Prediction, RawCounts, SpanCounts
from wikined.evaluation.scores import Scores, at_precision, score
from wikined.linking.documents import SPLITS, Document
from wikined.linking.linker import Linker
from wikined.linking.results import Mention
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.parallel.shards import map_shards

_CONTEXT_CHARACTERS = 120
_BATCH_CHARACTERS = 1_000_000
_MOST_LOWER_CASE_NAMES = 0.2


class Deployment(NamedTuple):
    """How the linker is run. One that `sweeps` also keeps its answers below the threshold."""

    threshold: float | None = None
    corrections: Path | None = None
    sweeps: bool = False


_AS_BUILT = Deployment()


def evaluate_path(
    model: Path,
    path: Path,
    *,
    split: str | None = None,
    ranker: str = "wikipedia",
    mentions: str = "all",
    threshold: float | None = None,
    corrections: Path | None = None,
    precision: float | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Scores:
    """Score one split of a set in any format: by default the last of train, dev and test.

    With `precision`, the scores name the thresholds that reach it.
    `warn` is told of each mention that is left out, and of labels that look wrong.
    """
    entities = KnownEntities(model)
    skipped: list[InputError] = []
    documents = read_dataset(path, skipped.append)
    if split is None:
        split = max((document.split for document in documents), key=SPLITS.index)
        if split != "test":
            warn(f"the set has no test split, so its {split} split is scored")
    chosen = [document for document in documents if document.split == split]
    if not chosen:
        splits = ", ".join(sorted({document.split for document in documents}))
        raise InputError(f"{path} has no {split} split, only: {splits}")
    for fault in skipped:
        warn(f"skipped {fault}")
    if shifted := next(filter(None, map(sign_of_shift, chosen)), None):
        warn(shifted)
    chosen = resolve_titles(chosen, entities)
    unresolved = unresolved_titles(chosen, entities)
    gold = sum(bool(title) for document in chosen for title in document.entities or [])
    if 2 * sum(unresolved.values()) > gold:
        warn(
            f"warning: the model lacks the gold entity of {sum(unresolved.values()):,} of {gold:,} "
            f"mentions, such as {', '.join(map(repr, list(unresolved)[:3]))}"
        )
    deployed = Deployment(threshold, corrections and corrections.absolute(), precision is not None)
    outcomes = link_labelled(model, chosen, ranker, mentions, deployed)
    scores = score(outcomes) | ({} if precision is None else at_precision(outcomes, precision))
    return scores | {"skipped_mentions": len(skipped)}


def marked_mentions(documents: list[Document]) -> str:
    """What a set marks: "all" if it is a wiki's pages or has many lower-case spans, or "names"."""
    if any(document.own_names is not None for document in documents):
        return "all"
    lower_case = [
        one.text[start:end].islower() for one in documents for start, end in one.spans or []
    ]
    return "all" if sum(lower_case) > _MOST_LOWER_CASE_NAMES * len(lower_case) else "names"


def link_labelled(
    model: Path,
    documents: list[Document],
    ranker: str,
    mentions: str = "all",
    deployed: Deployment = _AS_BUILT,
) -> list[Outcome]:
    """Link documents whose titles are resolved, on all cores if there are many."""
    batches = list(batched(documents, _BATCH_CHARACTERS, lambda document: len(document.text)))
    label = "evaluate" if len(batches) > 1 else None
    link = partial(_link_batch, model.absolute(), ranker, mentions, deployed)
    linked = map_shards(link, batches, label)
    return [outcome for batch in linked for outcome in batch]


def _link_batch(
    model: Path, ranker: str, mentions: str, deployed: Deployment, documents: list[Document]
) -> list[Outcome]:
    judge = _Judge(model, ranker, mentions, deployed)
    return [judge.outcome(document) for document in documents]


class _Judge:
    """Holds the linker's answers against the labels, which the linker never sees."""

    def __init__(self, model: Path, ranker: str, mentions: str, deployed: Deployment) -> None:
        self.mentions, self.deployed = mentions, deployed
        self.linker = Linker(model, ranker=ranker, corrections=deployed.corrections)
        self.entities = KnownEntities(model)
        self.vectors = Vectors(model) if self.entities.wiki else None

    def outcome(self, document: Document) -> Outcome:
        link = partial(self.linker.link, document.text, threshold=self.deployed.threshold)
        try:
            mentions = link(document.spans or [], candidates=document.candidates)
        except InputError as error:
            raise InputError(f"document {document.id}: {error}") from None
        mentions = [_by_keys(mention, self.entities) for mention in mentions]
        labelled = zip(mentions, document.entities or [], strict=True)
        predictions = [self._prediction(document, one, gold) for one, gold in labelled if gold]
        typed = zip(mentions, document.types or [None] * len(mentions), strict=True)
        right_types = tuple(m.type == gold if m.type else None for m, gold in typed if gold)
        given = tuple(_answers(mentions, document))
        if document.candidates is not None or document.shown:
            return Outcome(predictions, None, None, right_types, given)
        found = link(mentions=self.mentions, unlinked=True)
        found = [_by_keys(mention, self.entities) for mention in found]
        raw, spans = _raw_counts(found, predictions), _span_counts(found, document)
        every = link(mentions=self.mentions, threshold=0) if self.deployed.sweeps else []
        in_raw = _answers([_by_keys(mention, self.entities) for mention in every], document)
        return Outcome(predictions, raw, spans, right_types, given, tuple(in_raw))

    def _prediction(self, document: Document, mention: Mention, gold: str) -> Prediction:
        titles = [candidate.entity for candidate in mention.candidates]
        baseline = prior_choice(mention.candidates) if titles else None
        in_kb, entity = (
            gold in self.entities,
            self.entities.wiki.find(gold) if self.entities.wiki else -1,
        )
        # An entry of a catalogue is matched without a vector, so it never fails for want of one.
        has_vector = entity < 0 or self.vectors is None or self.vectors.entity_norms[entity] > 0
        return Prediction(
            document=str(document.id),
            split=document.split,
            start=mention.start,
            end=mention.end,
            before=document.text[max(mention.start - _CONTEXT_CHARACTERS, 0) : mention.start],
            text=mention.text,
            after=document.text[mention.end : mention.end + _CONTEXT_CHARACTERS],
            gold=gold,
            gold_in_kb=in_kb,
            gold_rank=titles.index(gold) + 1 if gold in titles else None,
            candidates=len(titles),
            entity=titles[0] if titles else None,
            confidence=mention.confidence,
            prior_entity=baseline.entity if baseline else None,
            prior=baseline.prior if baseline else 0.0,
            error=error_kind(mention, gold, in_kb=in_kb, has_vector=has_vector),
        )


def _by_keys(mention: Mention, entities: KnownEntities) -> Mention:
    """With each entry named as resolved gold names it, which tells namesakes apart."""
    if not any(one.entity_id for one in mention.candidates):
        return mention
    keyed = tuple(
        replace(one, entity=entities.key(one.entity, one.entity_id)) for one in mention.candidates
    )
    return replace(mention, entity=mention.entity and keyed[0].entity, candidates=keyed)


def _answers(mentions: list[Mention], document: Document) -> Iterator[Answer]:
    """The best candidate of each mention. One for a span that has no gold entity is wrong."""
    gold = set(zip(document.spans or [], document.entities or [], strict=True))
    for mention in mentions:
        if mention.candidates:
            span = mention.start, mention.end
            is_right = (span, mention.candidates[0].entity) in gold
            is_prior_right = (span, prior_choice(mention.candidates).entity) in gold
            yield Answer(mention.confidence, is_right, mention.entity is not None, is_prior_right)


def _raw_counts(found: list[Mention], predictions: list[Prediction]) -> RawCounts:
    """A link is right if its span and entity are. The prior answers for the same spans."""
    gold = {(one.start, one.end, one.gold) for one in predictions}
    linked = [one for one in found if one.entity is not None]
    ours = {(one.start, one.end, one.entity) for one in linked}
    priors = {(one.start, one.end, prior_choice(one.candidates).entity) for one in linked}
    return RawCounts(len(linked), len(ours & gold), len(priors & gold))


def _span_counts(found: list[Mention], document: Document) -> SpanCounts:
    ours, marked = {(one.start, one.end) for one in found}, set(document.spans or [])
    return SpanCounts(found=len(ours), marked=len(marked), right=len(ours & marked))
