"""`wikined link`: documents in, their mentions out, in batches on all cores."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from typing import NamedTuple

from wikined.app.link_input import Input, InputOptions, list_sources, read_inputs
from wikined.app.link_output import Output, Piece, choose_format
from wikined.app.link_rows import Linked, flat_row
from wikined.app.out_file import STANDARD_INPUT, check_out
from wikined.app.terminal import warn
from wikined.app.visible_text import VisibleText
from wikined.app.workers import LinkerSource, map_batches
from wikined.linking.documents import Span
from wikined.linking.linker import Linker, explain_spans
from wikined.linking.results import Mention
from wikined.store.batches import batched
from wikined.store.errors import InputError

_BATCH_CHARACTERS = 200_000
_BATCH_DOCUMENTS = 2_000


@dataclass(frozen=True)
class _Options:
    linker: LinkerSource
    threshold: float | None
    mentions: str
    unlinked: bool
    types: str | None
    explain: bool


class _Batch(NamedTuple):
    """Some documents as a worker leaves them: ready to be written, so the parent keeps up."""

    output: Piece
    linked: int
    without_rows: int
    faults: list[InputError]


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

    def passed(self, batches: Iterable[_Batch]) -> Iterator[Piece]:
        """The output of each batch, after its faults. Skipping everything is a failure."""
        linked = without_rows = 0
        for batch in batches:
            for fault in batch.faults:
                self.report(fault)
            linked += batch.linked
            without_rows += batch.without_rows
            if batch.linked:
                yield batch.output
        if self._count and not linked:
            raise InputError("nothing was linked, since all of the input was skipped")
        if without_rows:
            warn(
                f"{without_rows:,} of {linked:,} documents have no mention, and so no row. "
                "For a column of names, use `wikined match`"
            )
        if self._count:
            warn(f"{linked:,} linked, {self._count:,} skipped")


def link(arguments: Namespace) -> None:
    """Link every document of the given files, in order."""
    output_format = choose_format(arguments.format, arguments.out, arguments.explain)
    sources = list_sources(arguments.files or [STANDARD_INPUT])
    if arguments.per_entity and arguments.explain:
        raise InputError("--explain is about single mentions, so it does not go with --per-entity")
    options = _Options(
        LinkerSource.of(arguments),
        arguments.threshold,
        arguments.mentions,
        arguments.unlinked or arguments.per_entity,
        arguments.types,
        arguments.explain,
    )
    # Refuse a bad model or type before waiting for input.
    options.linker.open().link("", [], types=options.types)
    files_read = [arguments.corrections, *(source.name for source in sources)]
    check_out(arguments.out, output_format, arguments.model, files_read)
    faults = _Faults(arguments.skip_bad)
    reading = InputOptions(*(getattr(arguments, field.name) for field in fields(InputOptions)))
    inputs = read_inputs(sources, reading, faults.report)
    output = Output.to(arguments.out, output_format, arguments.keep, arguments.per_entity)
    output.write(faults.passed(_link_all(options, output, inputs)))


def _link_all(options: _Options, output: Output, inputs: Iterable[Input]) -> Iterator[_Batch]:
    batches = batched(
        inputs, _BATCH_CHARACTERS, lambda one: len(one.document.text), _BATCH_DOCUMENTS
    )
    return map_batches(partial(_link_batch, options, output), batches)


def _link_batch(options: _Options, output: Output, batch: list[Input]) -> _Batch:
    """A fault of a document is returned. One of the model is raised, since no skipping helps."""
    linker = options.linker.open()
    visible, faults = [], []
    for one in batch:
        try:
            visible.append(_Visible.of(one))
        except InputError as error:
            faults.append(InputError(f"{one.place}: {error}"))
    answers = linker.link_many(
        [(one.text, one.spans) for one in visible],
        threshold=options.threshold,
        mentions=options.mentions,
        unlinked=options.unlinked,
        types=options.types,
    )
    results = list(map(partial(_linked, linker, options, output.has_candidates), visible, answers))
    without_rows = sum(not result.mentions for result in results) if output.omits_documents else 0
    return _Batch(output.encode(results), len(visible), without_rows, faults)


class _Visible(NamedTuple):
    """What is linked of an input: its text, or what its HTML `page` shows."""

    source: Input
    page: VisibleText | None
    text: str
    spans: list[Span] | None

    @classmethod
    def of(cls, source: Input) -> "_Visible":
        text, spans = source.document.text, source.document.spans
        if not source.is_html:
            return cls(source, None, text, spans)
        page = VisibleText(text)
        return cls(source, page, page.text, spans and [page.from_source(span) for span in spans])


def _linked(
    linker: Linker, options: _Options, has_candidates: bool, one: _Visible, mentions: list[Mention]
) -> Linked:
    document, spans = one.source.document, [(m.start, m.end) for m in mentions]
    answers = [mention.to_dict() if has_candidates else flat_row(mention) for mention in mentions]
    if options.explain:
        reasons = explain_spans(linker, one.text, spans, one.spans, options.mentions, options.types)
        for answer, why in zip(answers, reasons, strict=True):
            details = {name: value for name, value in why.to_dict().items() if name != "mention"}
            answer["explanation"] = details if answer["candidates"] else None
    if one.page:
        in_source = document.spans or list(map(one.page.in_source, spans))
        for answer, (start, end) in zip(answers, in_source, strict=True):
            answer |= {"start": start, "end": end, "text": document.text[start:end]}
    return Linked(document.id, document.text, answers, one.source.kept)
