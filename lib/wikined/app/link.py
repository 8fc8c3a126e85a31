"""`wikined link`: documents in, their mentions out, in batches on all cores."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from wikined.app.link_output import Linked, as_record, choose_format, write_results
from wikined.linking.documents import Document
from wikined.linking.linker import Linker
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.textfile import decode, read_text

_STANDARD_INPUT = "-"
_BATCH_CHARACTERS = 200_000
_BATCH_DOCUMENTS = 2_000
_BATCHES_WORTH_WORKERS = 5  # fewer are done before a worker has started
_MOST_EXPLAINED = 500  # each explanation links the document again


@dataclass(frozen=True)
class _Options:
    model: Path
    ranker: str
    threshold: float | None
    mentions: str
    unlinked: bool
    types: str | None
    explain: bool


def link(arguments: Namespace) -> None:
    """Link every document of the given files, in order."""
    files = arguments.files or [_STANDARD_INPUT]
    output_format = choose_format(arguments.format, arguments.out)
    _check_files(files, arguments.out)
    options = _Options(**{field.name: getattr(arguments, field.name) for field in fields(_Options)})
    # Refuse a bad model or type before waiting for input.
    _open_linker(options.model, options.ranker).link("", [], types=options.types)
    documents = (document for file in files for document in _read(file, arguments.input_format))
    write_results(_link_all(options, documents), output_format, arguments.out)


def _check_files(files: list[str], out: Path | None) -> None:
    for path in (Path(file) for file in files if file != _STANDARD_INPUT):
        if not path.exists():
            raise InputError(f"no file {path}; to link text itself, pipe it in")
        if path.is_dir():
            raise InputError(f"{path} is a folder; name the files in it")
        if out and out.exists() and out.samefile(path):
            raise InputError(f"--out {out} would overwrite the input")


def _read(file: str, input_format: str | None) -> Iterator[Document]:
    piped = file == _STANDARD_INPUT
    if piped and sys.stdin.isatty():
        print("Type or paste text, then press Ctrl-D.", file=sys.stderr)
    named_jsonl = Path(file).suffix.lower() in (".jsonl", ".ndjson")
    if input_format == "jsonl" or (input_format is None and named_jsonl):
        from wikined.datasets.jsonl import read_jsonl

        yield from read_jsonl(Path("/dev/stdin" if piped else file))
    elif piped:
        yield Document(file, decode(sys.stdin.buffer.read(), "standard input"))
    else:
        yield Document(file, read_text(Path(file)))


def _link_all(options: _Options, documents: Iterable[Document]) -> Iterator[Linked]:
    batches = batched(documents, _BATCH_CHARACTERS, lambda one: len(one.text), _BATCH_DOCUMENTS)
    first = list(islice(batches, _BATCHES_WORTH_WORKERS))
    if len(first) < _BATCHES_WORTH_WORKERS:
        return chain.from_iterable(_link_batch(options, batch) for batch in first)
    from wikined.store.parallel.shards import map_shards

    in_worker = partial(_link_batch, replace(options, model=options.model.absolute()))
    return chain.from_iterable(map_shards(in_worker, chain(first, batches)))


def _link_batch(options: _Options, batch: list[Document]) -> list[Linked]:
    linker = _open_linker(options.model, options.ranker)
    return [_link_document(linker, document, options) for document in batch]


def _link_document(linker: Linker, document: Document, options: _Options) -> Linked:
    try:
        mentions = linker.link(
            document.text,
            document.spans,
            threshold=options.threshold,
            mentions=options.mentions,
            unlinked=options.unlinked,
            types=options.types,
        )
    except InputError as error:
        raise InputError(f"document {document.id}: {error}") from None
    records = [as_record(mention) for mention in mentions]
    if options.explain:
        if len(mentions) > _MOST_EXPLAINED:
            raise InputError(
                f"document {document.id} has {len(mentions):,} mentions, and --explain takes "
                f"{_MOST_EXPLAINED} a document; give it the passage in question"
            )
        for record, mention in zip(records, mentions, strict=True):
            record["explanation"] = None
            if mention.candidates:
                span = (mention.start, mention.end)
                record["explanation"] = as_record(
                    linker.explain(
                        document.text,
                        span,
                        document.spans,
                        mentions=options.mentions,
                        types=options.types,
                    )
                )
                del record["explanation"]["mention"]
    return Linked(document.id, document.text, records)


@cache
def _open_linker(model: Path, ranker: str) -> Linker:
    """A worker opens the model once, for all of its batches."""
    return Linker(model, ranker=ranker)
