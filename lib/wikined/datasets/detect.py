"""Telling a labelled set's format from its files."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa

from wikined.datasets import aida, pprforned, tac, wned
from wikined.datasets.jsonl import read_jsonl
from wikined.datasets.lines import first_line
from wikined.datasets.nif import read_nif
from wikined.learning.stored_documents import read_documents
from wikined.linking.documents import Document
from wikined.store.errors import InputError

Reader = Callable[[], list[Document]]

_SUFFIXES = (".jsonl", ".ndjson", ".ttl", ".tsv", ".xml")
_SPLIT_NAMES = {
    "train": {"train", "training"},
    "dev": {"dev", "development", "val", "valid", "validation", "testa"},
}
_FORMATS = "AIDA, WNED, NIF, TAC, ZELDA or JSON Lines of {id, text, spans, entities}"


def read_dataset(path: Path) -> list[Document]:
    """The labelled documents of a file or folder in any supported format."""
    documents = _choose_reader(path)()
    if not any(document.spans for document in documents):
        raise InputError(f"{path} has no mention: none of its documents marks a span")
    return documents


def check_dataset(path: Path) -> None:
    """Refuse a malformed set before a build. Of TAC, whose KB is large, only find the files."""
    if (path / tac.KNOWLEDGE_BASE).is_dir():
        tac.release_files(path)
    else:
        read_dataset(path)


def _choose_reader(path: Path) -> Reader:
    if not path.exists():
        raise InputError(f"no data set at {path}")
    return _folder_reader(path) if path.is_dir() else _file_reader(path)


def _folder_reader(folder: Path) -> Reader:
    if (folder / aida.JOINED).exists() or (folder / aida.ANNOTATIONS).exists():
        return partial(_read_aida, folder)
    if (folder / tac.KNOWLEDGE_BASE).is_dir():
        return partial(tac.read_tac, folder)
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _SUFFIXES)
    if not files and any(folder.glob("*.parquet")):
        raise InputError(
            f"{folder} is no labelled set; a build keeps its held-out pages "
            "in artifacts/documents/wikipedia.parquet"
        )
    if not files:
        raise InputError(f"{folder} holds no data set; the formats are {_FORMATS}")
    if len({path.suffix.lower() for path in files}) > 1:
        names = ", ".join(path.name for path in files[:5])
        raise InputError(f"{folder} holds files of several formats ({names}); name one file")
    readers = [_file_reader(path, _split_in_name(path)) for path in files]
    return lambda: [document for read in readers for document in read()]


def _split_in_name(path: Path) -> str:
    words = set(re.split(r"[^a-z]+", path.stem.lower()))
    return next((split for split, names in _SPLIT_NAMES.items() if words & names), "test")


def _file_reader(path: Path, split: str = "test") -> Reader:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return partial(_read_stored, path)
    if path.name == aida.ANNOTATIONS:
        return partial(_read_aida, path.parent)
    opening = first_line(path)
    if suffix in (".jsonl", ".ndjson") or opening.startswith("{"):
        return lambda: list(read_jsonl(path, labelled=True, split=split))
    if suffix == ".ttl" or opening.lower().startswith(("@prefix", "@base", "prefix ", "<http")):
        return partial(read_nif, path, split)
    if suffix == ".xml":
        return partial(wned.read_wned, path, split)
    if suffix == ".tsv" or opening.startswith(aida.DOCUMENT_START):
        return partial(aida.read_joined, path, split)
    raise InputError(f"{path}, line 1: not the start of a known format; those are {_FORMATS}")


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


def _read_stored(path: Path) -> list[Document]:
    try:
        return read_documents(path)
    except (pa.ArrowException, KeyError, TypeError):
        raise InputError(f"{path} is not a file from a build's artifacts/documents") from None
