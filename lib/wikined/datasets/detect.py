"""Telling a labelled set's format from its files."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wikined.datasets import aida, pprforned, tac, wned
from wikined.datasets.from_records import marks_spans, read_labelled
from wikined.datasets.nif import read_nif
from wikined.datasets.reviewed import NEEDED, is_reviewed, read_reviewed
from wikined.learning.stored_documents import read_documents
from wikined.linking.documents import Document
from wikined.store.errors import InputError
from wikined.store.lines import first_line, open_bytes, suffix
from wikined.store.records import FORMATS, OnFault, read_records, refuse

# In a folder, a file with one of these endings is part of the set. Any other file of records is
# part of it only if it marks spans, since it may as well hold notes about the set.
_SUFFIXES = (".jsonl", ".ndjson", ".ttl", ".tsv", ".xml")
_SPLIT_NAMES = {
    "train": {"train", "training"},
    "dev": {"dev", "development", "val", "valid", "validation", "testa"},
    "test": {"test"},
}
_STORED = {"spans", "candidates"}  # of the columns of a build's own file
_KNOWN = (
    "AIDA, WNED, NIF, TAC, ZELDA, the output of match or link, "
    "or records of {id, text, spans, entities}"
)


def read_dataset(path: Path, on_bad_mention: OnFault = refuse) -> list[Document]:
    """The labelled documents of a file or folder in any supported format.

    A mention with faulty offsets goes to `on_bad_mention`, and is left out if that returns.
    Where most are faulty, the cause lies in the whole set, which is refused.
    """
    if not path.exists():
        raise InputError(f"no data set at {path}")
    faults: list[InputError] = []
    read = _read_folder if path.is_dir() else _read_file
    documents = read(path, faults.append)
    usable = sum(len(document.spans or []) for document in documents)
    if len(faults) > usable:
        raise InputError(
            f"{faults[0]}; {len(faults):,} of {len(faults) + usable:,} mentions are bad"
        )
    if not usable:
        raise InputError(f"{path} has no mention: none of its documents marks a span")
    for fault in faults:
        on_bad_mention(fault)
    return documents


def check_dataset(path: Path) -> None:
    """Refuse a malformed set before a build. Of TAC, whose KB is large, only find the files."""
    if (path / tac.KNOWLEDGE_BASE).is_dir():
        tac.release_files(path)
    else:
        read_dataset(path, lambda _: None)  # the stage lists the bad mentions


def _read_folder(folder: Path, on_bad_mention: OnFault) -> list[Document]:
    if (folder / aida.JOINED).exists() or (folder / aida.ANNOTATIONS).exists():
        return _read_aida(folder)
    if (folder / tac.KNOWLEDGE_BASE).is_dir():
        return tac.read_tac(folder)
    files = [path for path in sorted(folder.glob("[!.]*")) if _is_part_of_set(path)]
    if (folder / wned.TEXTS).is_dir():
        files = [path for path in files if suffix(path) == ".xml"] or files
    if not files and any(folder.glob("*.parquet")):
        raise InputError(
            f"{folder} is no labelled set; a build keeps its held-out pages "
            "in artifacts/documents/wikipedia.parquet"
        )
    if not files:
        raise InputError(f"{folder} holds no data set; the formats are {_KNOWN}")
    if len({FORMATS.get(suffix(path), suffix(path)) for path in files}) > 1:
        names = ", ".join(path.name for path in files[:5])
        raise InputError(f"{folder} holds files of several formats ({names}); name one file")
    return [
        document
        for path in files
        if not _is_packed_copy(path)
        for document in _read_file(path, on_bad_mention, _split_in_name(path))
    ]


def _is_part_of_set(path: Path) -> bool:
    if suffix(path) in _SUFFIXES:
        return True
    return suffix(path) in FORMATS and _has_labelled_records(path) and not _is_stored(path)


def _has_labelled_records(path: Path) -> bool:
    fields = _first_fields(path, FORMATS[suffix(path)])
    return marks_spans(fields) or is_reviewed(fields)


def _first_fields(path: Path, file_format: str) -> dict[str, object]:
    with suppress(InputError, StopIteration):
        return next(read_records(path, NEEDED, file_format=file_format)).fields
    return {}


def _is_packed_copy(path: Path) -> bool:
    """Whether `gunzip --keep` has left this file beside its content, which must count once."""
    unpacked = path.with_suffix("")
    if path.suffix.lower() != ".gz" or not unpacked.is_file():
        return False
    if _digest(path) != _digest(unpacked):
        raise InputError(f"{path} and {unpacked.name} differ; remove or rename one of them")
    return True


def _digest(path: Path) -> bytes:
    with open_bytes(path) as file:
        return hashlib.file_digest(file, "sha256").digest()  # type: ignore[call-overload]


def _split_in_name(path: Path) -> str | None:
    words = set(re.split(r"[^a-z]+", path.name.lower()))
    return next((split for split, names in _SPLIT_NAMES.items() if words & names), None)


def _read_file(path: Path, on_bad_mention: OnFault, named: str | None = None) -> list[Document]:
    """Where no split is `named`, a review is there to teach, and any other set to test."""
    split = named or "test"
    if path.name == aida.ANNOTATIONS:
        return _read_aida(path.parent)
    if _is_stored(path):
        return _read_stored(path)
    match _file_format(path):
        case "wned":
            return wned.read_wned(path, split, on_bad_mention)
        case "nif":
            return read_nif(path, split, on_bad_mention)
        case "aida":
            return aida.read_joined(path, split)
        case records if is_reviewed(_first_fields(path, records)):
            return read_reviewed(path, records, named or "train")
        case records:
            return list(read_labelled(path, records, split, on_bad_mention))


def _file_format(path: Path) -> str:
    ending = suffix(path)
    if ending == ".xml":  # which declares its own encoding
        return "wned"
    if FORMATS.get(ending) in ("jsonl", "parquet", "xlsx"):
        return FORMATS[ending]
    opening = first_line(path)
    if opening.startswith("{"):
        return "jsonl"
    if ending == ".ttl" or opening.lower().startswith(("@prefix", "@base", "prefix ", "<http")):
        return "nif"
    if opening.startswith(aida.DOCUMENT_START):
        return "aida"
    if ending == ".tsv" and not _has_labelled_records(path):
        return "aida"  # whose reader says what the file lacks
    if ending in FORMATS:
        return FORMATS[ending]
    raise InputError(f"{path}, line 1: not the start of a known format; those are {_KNOWN}")


def _read_aida(folder: Path) -> list[Document]:
    if (folder / aida.JOINED).exists():
        documents = aida.read_joined(folder / aida.JOINED)
    elif missing := [name for name in aida.CONLL_FILES if not (folder / name).exists()]:
        raise InputError(
            f"{folder} has AIDA's annotations but not their text: "
            f"add CoNLL-2003's {', '.join(missing)}"
        )
    else:
        documents = aida.read_annotated(folder)
    lists = folder / pprforned.FOLDER
    return pprforned.with_candidates(documents, lists) if lists.is_dir() else documents


def _is_stored(path: Path) -> bool:
    """Whether a build wrote this file, which then also holds candidate lists."""
    with suppress(pa.ArrowException, OSError):
        return suffix(path) == ".parquet" and _STORED.issubset(pq.read_schema(path).names)
    return False


def _read_stored(path: Path) -> list[Document]:
    try:
        return read_documents(path)
    except (pa.ArrowException, KeyError, TypeError):
        raise InputError(f"{path} is not a file from a build's artifacts/documents") from None
