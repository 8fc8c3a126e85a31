"""`wikined link`: documents in, their mentions out, in batches on all cores."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wikined.app.link_input import STANDARD_INPUT, Input, Reading, Source, list_sources, read_inputs
from wikined.app.link_output import choose_format, write_results
from wikined.app.link_rows import Linked
from wikined.app.terminal import warn
from wikined.app.visible_text import VisibleText
from wikined.linking.documents import Span
from wikined.linking.linker import Linker
from wikined.linking.results import Mention
from wikined.store.batches import batched
from wikined.store.errors import InputError

_BATCH_CHARACTERS = 200_000
_BATCH_DOCUMENTS = 2_000
_BATCHES_WORTH_WORKERS = 5  # fewer are done before a worker has started
_MOST_EXPLAINED = 500  # each explanation links the document again


@dataclass(frozen=True)
class _Options:
    model: Path
    ranker: str
    corrections: Path | None
    threshold: float | None
    mentions: str
    unlinked: bool
    types: str | None
    explain: bool


class _Faults:
    """Stops at the first bad document, or with --skip-bad lists each and goes on."""

    def __init__(self, skip: bool) -> None:
        self._skip = skip
        self._count = 0

    def report(self, error: InputError) -> None:
        if not self._skip:
            raise error from None
        self._count += 1
        warn(f"skipped {error}")

    def passed(self, results: Iterable[Linked | InputError]) -> Iterator[Linked]:
        """The results that are no faults. Skipping everything is a failure."""
        linked = 0
        for result in results:
            if isinstance(result, InputError):
                self.report(result)
            else:
                linked += 1
                yield result
        if self._count and not linked:
            raise InputError("nothing was linked, since all of the input was skipped")
        if self._count:
            warn(f"{linked:,} linked, {self._count:,} skipped")


def link(arguments: Namespace) -> None:
    """Link every document of the given files, in order."""
    output_format = choose_format(arguments.format, arguments.out, arguments.explain)
    sources = list_sources(arguments.files or [STANDARD_INPUT])
    _check_out(arguments.out, sources)
    options = _Options(**_values_for(_Options, arguments))
    # Refuse a bad model or type before waiting for input.
    _open_linker(options.model, options.ranker, options.corrections).link(
        "", [], types=options.types
    )
    faults = _Faults(arguments.skip_bad)
    inputs = read_inputs(sources, Reading(**_values_for(Reading, arguments)), faults.report)
    results = faults.passed(_link_all(options, inputs))
    write_results(results, output_format, arguments.out, arguments.keep)


def _values_for(settings: type[_Options | Reading], arguments: Namespace) -> dict[str, Any]:
    return {field.name: getattr(arguments, field.name) for field in fields(settings)}


def _check_out(out: Path | None, sources: list[Source]) -> None:
    files = (source.name for source in sources if source.name != STANDARD_INPUT)
    if out and out.exists() and any(map(out.samefile, files)):
        raise InputError(f"--out {out} would overwrite the input")


def _link_all(options: _Options, inputs: Iterable[Input]) -> Iterator[Linked | InputError]:
    batches = batched(
        inputs, _BATCH_CHARACTERS, lambda one: len(one.document.text), _BATCH_DOCUMENTS
    )
    first = list(islice(batches, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return chain.from_iterable(_link_batch(options, batch) for batch in first)
    from wikined.store.parallel.shards import map_shards

    corrections = options.corrections and options.corrections.absolute()
    in_worker = partial(
        _link_batch, replace(options, model=options.model.absolute(), corrections=corrections)
    )
    return chain.from_iterable(map_shards(in_worker, chain(first, batches)))


def _link_batch(options: _Options, batch: list[Input]) -> list[Linked | InputError]:
    linker = _open_linker(options.model, options.ranker, options.corrections)
    return [_link_document(linker, one, options) for one in batch]


def _link_document(linker: Linker, one: Input, options: _Options) -> Linked | InputError:
    """A fault of the document is returned. One of the model is raised, since no skipping helps."""
    document = one.document
    text, spans = document.text, document.spans
    page = VisibleText(text) if one.is_html else None
    if page:
        try:
            text, spans = page.text, spans and [page.from_source(span) for span in spans]
        except InputError as error:
            return InputError(f"{one.place}: {error}")
    try:
        mentions = linker.link(
            text,
            spans,
            threshold=options.threshold,
            mentions=options.mentions,
            unlinked=options.unlinked,
            types=options.types,
        )
    except InputError as error:
        raise InputError(f"{one.place}: {error}") from None
    if options.explain and len(mentions) > _MOST_EXPLAINED:
        return InputError(
            f"{one.place} has {len(mentions):,} mentions, and --explain takes "
            f"{_MOST_EXPLAINED} a document; give it the passage in question"
        )
    answers = [mention.to_dict() for mention in mentions]
    if options.explain:
        for answer, mention in zip(answers, mentions, strict=True):
            answer["explanation"] = _explanation(linker, text, spans, mention, options)
    if page:
        in_source = document.spans or [page.in_source((m.start, m.end)) for m in mentions]
        for answer, (start, end) in zip(answers, in_source, strict=True):
            answer |= {"start": start, "end": end, "text": document.text[start:end]}
    return Linked(document.id, document.text, answers, one.kept)


def _explanation(
    linker: Linker, text: str, spans: list[Span] | None, mention: Mention, options: _Options
) -> dict[str, Any] | None:
    if not mention.candidates:
        return None
    span = (mention.start, mention.end)
    why = linker.explain(text, span, spans, mentions=options.mentions, types=options.types)
    return {name: value for name, value in why.to_dict().items() if name != "mention"}


@cache
def _open_linker(model: Path, ranker: str, corrections: Path | None) -> Linker:
    """A worker opens the model once, for all of its batches."""
    return Linker(model, ranker=ranker, corrections=corrections)
