"""Writes that either finish or leave nothing under the final name."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wikined.store.errors import writing_to


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic_file(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a hidden path beside `path`, and rename it once the block has written it.

    A file that no later run reads need not be `durable`, which saves waiting for the disk.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    # The process id keeps a retried task apart from a lost worker that is still writing.
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with writing_to(path):
            yield partial
            if durable:
                _sync(partial)
        partial.replace(path)
        if durable:
            _sync_folder(path.parent)
    finally:
        remove(partial)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty hidden folder that takes the place of `path` once the block ends well.

    No rename replaces a folder, so the earlier one steps aside, and is deleted only when the new
    one is on the disk under its name. After a kill between the two renames, the next call puts the
    earlier one back.
    """
    partial, earlier = (path.with_name(f".{path.name}.{role}") for role in ("partial", "earlier"))
    _settle(path, earlier)
    remove(partial)
    partial.mkdir(parents=True)
    try:
        with writing_to(path):
            yield partial
            for leftover in list(partial.rglob(".*.partial")):
                remove(leftover)
            _sync_tree(partial)
        if os.path.lexists(path):
            path.rename(earlier)
        partial.rename(path)
        _sync_folder(path.parent)
    finally:
        _settle(path, earlier)
        remove(partial)


def write_json(path: Path, value: object) -> None:
    """Write indented UTF-8 JSON atomically."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    with atomic_file(path) as partial:
        partial.write_text(text + "\n", encoding="utf-8")


def _settle(path: Path, earlier: Path) -> None:
    """Delete a folder that stepped aside if another took its place, and else put it back."""
    if os.path.lexists(path):
        remove(earlier)
    elif os.path.lexists(earlier):
        earlier.rename(path)


def _sync_tree(folder: Path) -> None:
    for path in folder.iterdir():
        if not path.is_symlink():
            (_sync_tree if path.is_dir() else _sync)(path)
    _sync_folder(folder)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # some network file systems cannot
        _sync(folder)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
