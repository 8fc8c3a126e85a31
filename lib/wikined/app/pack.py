"""`wikined pack`: a copy of a model whose vectors take a sixth of the room."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from wikined.datasets.known_entities import KnownEntities
from wikined.embedding.packed import PACKING_VERSION, code_columns, pack_rows
from wikined.embedding.vectors import Vectors
from wikined.store.arrays import ArrayWriter
from wikined.store.atomic import atomic_folder
from wikined.store.damage import verify_model
from wikined.store.errors import InputError
from wikined.store.manifest import MANIFEST, Manifest
from wikined.store.parts import BASE, Part, copy_files, write_part
from wikined.store.progress import progress_bar

_VECTORS = "vectors"
_BLOCK_ROWS = 1024


def pack(arguments: Namespace) -> None:
    """Write the packed model, and print both sizes."""
    model, out = arguments.model, arguments.out
    if out.is_symlink() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise InputError(f"{out} exists already; name a new folder for the packed model")
    if out.resolve().is_relative_to(model.resolve()):
        raise InputError(f"{out} lies inside the model; name a folder beside it")
    KnownEntities(model)  # refuses a folder that is no model
    parts = verify_model(model)
    with atomic_folder(out.resolve()) as copy:
        done: set[str] = set()
        for name in parts:
            _copy(name, parts, copy, done)
    print(f"{_megabytes(model):,.1f} MB packed into {_megabytes(out):,.1f} MB at {out}")


def _copy(name: str, parts: dict[str, Part], copy: Path, done: set[str]) -> None:
    """Copy a part after its sources, and seal it anew, since their digests may have changed."""
    if name in done:
        return
    done.add(name)
    part, own_name = parts[name], name.removeprefix(f"{BASE}/")
    home = name.removesuffix(own_name)
    sources = list(Manifest.read(part.folder).made_from)
    for source in (home + source.partition(":")[0] for source in sources):
        _copy(source if source in parts else f"{BASE}/{source}", parts, copy, done)
    if own_name == _VECTORS and "packing" not in part.facts:
        _pack_vectors(part, copy / home, sources)
    else:
        # No model reads a table, but a catalogue of format 2 holds one with its private text.
        with write_part(copy / home, own_name, sources, part.facts) as folder:
            copy_files(part.folder, folder, skipped=(MANIFEST, "*.parquet"))


def _pack_vectors(part: Part, model: Path, sources: list[str]) -> None:
    vectors = Vectors(part.folder.parent)
    facts = part.facts | {"packing": PACKING_VERSION}
    with (
        write_part(model, _VECTORS, sources, facts) as folder,
        ArrayWriter(folder / "codes.npy", np.uint16, (code_columns(vectors.dim),)) as codes,
        ArrayWriter(folder / "steps.npy", np.float32) as steps,
        progress_bar("pack", len(vectors.words) + len(vectors.entities), "vector") as bar,
    ):
        copy_files(part.folder, folder, skipped=(MANIFEST, "vectors.npy"))
        for matrix in (vectors.words, vectors.entities):
            for first in range(0, len(matrix), _BLOCK_ROWS):
                own_codes, own_steps = pack_rows(matrix[first : first + _BLOCK_ROWS])
                codes.append(own_codes)
                steps.append(own_steps)
                bar.update(len(own_steps))


def _megabytes(model: Path) -> float:
    return sum(path.stat().st_size for path in model.rglob("*") if path.is_file()) / 1e6
