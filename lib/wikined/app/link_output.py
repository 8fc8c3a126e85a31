"""The three outputs of `wikined link`: text for people, JSON Lines and Parquet."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from wikined.app.terminal import one_line, printable, styled, table
from wikined.store.atomic import atomic_file
from wikined.store.batches import batched
from wikined.store.errors import InputError

Record = dict[str, Any]

_FORMAT_OF_SUFFIX = {".parquet": "parquet", ".txt": "text"}
_ROWS_PER_GROUP = 20_000
_REASONS_SHOWN = 5


class Linked(NamedTuple):
    """A document and its mentions, as plain data, which passes quickly between processes."""

    id: str | int
    text: str
    mentions: list[Record]


def as_record(result: Any) -> Record:
    """One of the linker's results as a dict. `dataclasses.asdict` would copy every value."""
    record = {name: getattr(result, name) for name in result.__slots__}
    for name, value in record.items():
        if isinstance(value, tuple):
            record[name] = [as_record(item) for item in value]
    return record


def choose_format(chosen: str | None, out: Path | None) -> str:
    """The format that was asked for, or the one that suits where the output goes."""
    if out is None:
        if chosen == "parquet":
            raise InputError("--format parquet needs --out FILE")
        return chosen or ("text" if sys.stdout.isatty() else "jsonl")
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out} is not a plain file")
    return chosen or _FORMAT_OF_SUFFIX.get(out.suffix.lower(), "jsonl")


def write_results(results: Iterable[Linked], output_format: str, out: Path | None) -> None:
    """Write to standard output, or to a file that appears only once it is whole."""
    show = _print_text if output_format == "text" else _print_jsonl
    if out is None:
        show(results)
        return
    with atomic_file(out) as partial:
        if output_format == "parquet":
            _write_parquet(results, partial)
            return
        file = partial.open("w", encoding="utf-8", errors="backslashreplace")
        with file, redirect_stdout(file):
            show(results)


def _print_jsonl(results: Iterable[Linked]) -> None:
    # Escaped to ASCII, so that no reader takes U+2028 for a line end, or U+009B for a command.
    for result in results:
        print(json.dumps({"id": result.id, "mentions": result.mentions}))


def _print_text(results: Iterable[Linked]) -> None:
    for number, result in enumerate(results):
        if number:
            print()
        if result.id != "-":
            print(styled(one_line(str(result.id)), "bold"))
        print("".join(_marked_text(result)).rstrip(), end="\n\n")
        if not result.mentions:
            print("  no mentions")
        lines = table(map(_summary, result.mentions), indent="  ").splitlines()
        described: set[str] = set()
        for line, mention in zip(lines, result.mentions, strict=True):
            print(line)
            if mention["description"] and mention["entity"] not in described:
                described.add(mention["entity"])
                print(styled(f"      {one_line(mention['description'])}", "dim"))
            if mention.get("explanation"):
                print(styled(table(_reasons(mention), indent="      "), "dim"))


def _marked_text(result: Linked) -> Iterator[str]:
    """The text with each linked mention in brackets. Of two that overlap, the first is marked."""
    position = 0
    for mention in sorted(result.mentions, key=lambda mention: mention["start"]):
        if mention["entity"] is not None and mention["start"] >= position:
            yield printable(result.text[position : mention["start"]])
            yield styled(f"[{printable(mention['text'])}]", "blue")
            position = mention["end"]
    yield printable(result.text[position:])


def _summary(mention: Record) -> tuple[str, ...]:
    return (
        f"{mention['start']}-{mention['end']}",
        mention["text"],
        f"→ {mention['entity'] or '(no match)'}",
        f"{mention['confidence']:.2f}",
        mention["type"] or "",
        mention["url"] or "",
    )


def _reasons(mention: Record) -> Iterator[tuple[str, str]]:
    explanation = mention["explanation"]
    features = sorted(explanation["features"], key=lambda feature: -abs(feature["added"]))
    reasons = {
        "candidates": [f"{c['entity']} {c['confidence']:.2f}" for c in mention["candidates"]],
        "features": [f"{feature['feature']} {feature['added']:+.2f}" for feature in features],
        "words": [f"{word['name']} {word['pull']:+.2f}" for word in explanation["words"]],
        "entities": [f"{other['name']} {other['pull']:+.2f}" for other in explanation["entities"]],
    }
    for label, items in reasons.items():
        yield f"{label}:", "; ".join(items[:_REASONS_SHOWN]) or "none"


def _write_parquet(results: Iterable[Linked], path: Path) -> None:
    """One row a mention. The explanation is null without --explain."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    text, number, whole = pa.string(), pa.float64(), pa.int64()
    answer = {"entity": text, "confidence": number, "page_id": whole, "url": text}
    answer["wikidata_id"] = text
    about = {
        "type": text,
        "description": text,
    }  # last, so that the earlier columns keep their places
    pulls = pa.list_(pa.struct({"name": text, "pull": number}))
    features = pa.list_(pa.struct({"feature": text, "value": number, "added": number}))
    reasons = {"features": features, "words": pulls, "entities": pulls}
    schema = pa.schema(
        {"id": text, "start": whole, "end": whole, "text": text}
        | answer
        | {"candidates": pa.list_(pa.struct(answer | {"prior": number, "links": whole} | about))}
        | {"explanation": pa.struct({"score": number, "baseline": number} | reasons)}
        | about
    )
    rows = (mention | {"id": str(result.id)} for result in results for mention in result.mentions)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for group in batched(rows, _ROWS_PER_GROUP):
            writer.write_table(pa.Table.from_pylist(group, schema=schema))
