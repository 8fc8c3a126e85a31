"""`part.json`, which says what a part holds, and the digests that show whether it still does."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from wikined.store.atomic import write_json
from wikined.store.digests import file_digest
from wikined.store.errors import InputError, damaged

# Version 2 added each file's digest, sources that are one folder of a part, and facts that give
# the version of a rule. A reader of version 1 would overlook those, so it must refuse the part.
# Version 3 added the context model, and changed the recipes and a catalogue's index.
FORMAT_VERSION = 3
MANIFEST = "part.json"


@dataclass(frozen=True)
class Manifest:
    """`files` gives each file's size. `id` is a digest of the sources, the facts and the files."""

    format_version: int
    id: str
    made_from: dict[str, str]
    facts: dict[str, Any]
    files: dict[str, int]
    digests: dict[str, str] | None  # version 1 has none

    @classmethod
    def of(cls, folder: Path, made_from: dict[str, str], facts: Mapping[str, Any]) -> Self:
        """Describe the files that are in a folder now."""
        paths = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
        digests = {file: file_digest(folder / file, reread=True) for file in files}
        unsealed = cls(FORMAT_VERSION, "", made_from, dict(facts), files, digests)
        return replace(unsealed, id=unsealed._id_with(digests))

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Refuse a manifest that is newer, malformed or, from version 2 on, altered."""
        path = folder / MANIFEST
        try:
            stored = json.loads(path.read_bytes())
            version = stored["format_version"]
            if version <= FORMAT_VERSION:
                tables = [{**stored[key]} for key in ("made_from", "facts", "files")]
                made_from, facts, files = tables
                digests = None if version == 1 else stored["digests"]
                manifest = cls(version, stored["id"], made_from, facts, files, digests)
                if version == 1 or manifest.id == manifest._id_with(stored["digests"]):
                    return manifest
                raise damaged(path)
        except (ValueError, KeyError, TypeError):
            raise damaged(path) from None
        raise InputError(
            f"the part {folder} has format version {version}, newer than version "
            f"{FORMAT_VERSION}, which this wikined reads; upgrade wikined"
        )

    def write(self, folder: Path) -> None:
        """Seal the folder."""
        write_json(folder / MANIFEST, vars(self))

    def check_sizes(self, folder: Path) -> None:
        """Refuse a file that is missing or cut off. This reads none of them."""
        for file, size in self.files.items():
            if not (folder / file).is_file() or (folder / file).stat().st_size != size:
                raise damaged(folder / file, "missing or damaged")

    def check_digests(self, folder: Path, *, reread: bool) -> None:
        """Refuse any change. With `reread`, no digest that this machine remembers is trusted."""
        digests = {file: file_digest(folder / file, reread=reread) for file in self.files}
        if self._id_with(digests) != self.id:
            changed = (file for file, old in (self.digests or {}).items() if digests[file] != old)
            raise damaged(folder / next(changed, ""))

    def digest_under(self, folder: Path, inner: str) -> str:
        """A digest of the files in one inner folder of the part."""
        digest = hashlib.sha1(usedforsecurity=False)
        for file in self.files:
            if file.startswith(f"{inner}/"):
                own = self.digests[file] if self.digests else file_digest(folder / file)
                digest.update(f"{file} {own}\n".encode())
        return digest.hexdigest()

    def _id_with(self, digests: Mapping[str, str]) -> str:
        described = {"made_from": self.made_from, "facts": self.facts, "files": self.files}
        digest = hashlib.sha1(json.dumps(described).encode(), usedforsecurity=False)
        for file in self.files:
            digest.update(bytes.fromhex(digests[file]))
        return digest.hexdigest()
