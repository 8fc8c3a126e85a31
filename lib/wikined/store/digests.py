"""Digests of files. That of a large file is remembered, so a machine reads it only once.

The notes lie in the user's cache, since a model's folder may be read-only, and since a note that
was copied with a model would say nothing about the copy.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from wikined.store.atomic import atomic_file

_ALWAYS_READ_BYTES = 1 << 20  # about a millisecond's work


class _Note(NamedTuple):
    """A file's digest, and the file's state when it was read."""

    digest: str
    size: int
    modified: int
    changed: int

    def holds_for(self, status: os.stat_result) -> bool:
        # A copy may get a deleted file's inode and keep its time, but never its change time. That
        # also moves with each hard link, so it cannot count for the files that DVC has linked.
        is_same_file = status.st_nlink > 1 or status.st_ctime_ns == self.changed
        return is_same_file and (status.st_size, status.st_mtime_ns) == (self.size, self.modified)


_unsaved_notes: dict[str, _Note] = {}  # those that the cache did not take


def file_digest(path: Path, *, reread: bool = False) -> str:
    """A file's SHA-1. Unless `reread`, a large file is read only if it is new here or changed."""
    status = path.stat()
    if status.st_size <= _ALWAYS_READ_BYTES:
        return _read_digest(path)
    key = f"{status.st_dev}-{status.st_ino}"  # hard links share it
    if not reread and (note := _load(key)) and note.holds_for(status):
        return note.digest
    digest = _read_digest(path)
    _save(key, _Note(digest, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return digest


def _read_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _load(key: str) -> _Note | None:
    with suppress(OSError, RuntimeError, ValueError, TypeError):
        return _unsaved_notes.get(key) or _Note(*json.loads(_note_path(key).read_bytes()))
    return None


def _save(key: str, note: _Note) -> None:
    _unsaved_notes[key] = note
    with suppress(OSError, RuntimeError):
        with atomic_file(_note_path(key), durable=False) as partial:
            partial.write_text(json.dumps(note))
        _unsaved_notes.pop(key, None)


def _note_path(key: str) -> Path:
    """Raises RuntimeError for a user without a home folder."""
    return user_cache_path("wikined") / "digests" / key
