"""Noticing that a model's folder has changed, without reading its files."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from wikined.store.manifest import MANIFEST

_DEEPEST_PART = 3  # base/rankers/NAME


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified: int


@dataclass(frozen=True)
class ModelFiles:
    """The folder that a model's path leads to at one moment, and the state of its files."""

    folder: Path
    stamps: dict[str, _Stamp]

    @classmethod
    def of(cls, model: Path) -> Self:
        """Look at each file of the model."""
        folder = model.resolve()
        depths = ("[!.]*/" * depth for depth in range(1, _DEEPEST_PART + 1))
        manifests = (path for depth in depths for path in folder.glob(depth + MANIFEST))
        paths = [
            str(Path(parent, name))
            for manifest in manifests
            for parent, _, names in os.walk(manifest.parent)
            for name in names
            if not name.startswith(".")
        ]
        return cls(folder, {path: stamp for path in paths if (stamp := _stamp(path))})

    def are_overwritten(self) -> bool:
        """Whether an array was written to since. Whoever has it mapped then reads another model.

        A file that was deleted or renamed, or has a new one in its place, stays as it was mapped.
        """
        pairs = (
            (then, _stamp(path)) for path, then in self.stamps.items() if path.endswith(".npy")
        )
        return any(now and now.inode == then.inode and now != then for then, now in pairs)


def _stamp(path: str) -> _Stamp | None:
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116 (quicker, and it runs for every request)
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
    return None
