"""Taking what a build needs from a finished model, which is only read."""

from pathlib import Path

import numpy as np
from pydantic import Field

from wikined.embedding.vectors import Vectors
from wikined.linking.catalogue.backend import RANKER_PART
from wikined.linking.catalogue.entries import has_entries
from wikined.linking.catalogue.finder import PART as CATALOGUE_FINDER
from wikined.store.atomic import atomic_folder
from wikined.store.damage import verify_model
from wikined.store.params import Params
from wikined.store.parts import (
    BASE,
    copy_files,
    copy_part,
    has_part,
    open_part,
    part_names,
    write_part,
)

_OF_CATALOGUE = ("entries", "names", "tallies", "ties", CATALOGUE_FINDER, RANKER_PART)
_ORIGIN = "origin"


class BaseParams(Params):
    """The model to build on. `digest` tells DVC when it has changed, unread."""

    section = "base"

    model: str | None = Field(min_length=1)
    digest: str | None
    entities: bool


def copy_base(params: BaseParams, wiki: Path, catalogue: Path) -> None:
    """Copy the base's wiki, or just its words, to `wiki`, and its catalogue to `catalogue`."""
    with atomic_folder(wiki) as wiki_copy, atomic_folder(catalogue) as catalogue_copy:
        for copy in (wiki_copy, catalogue_copy):
            with write_part(copy, _ORIGIN, facts={"digest": params.digest}):
                pass
        if params.model is None:
            return
        base = Path(params.model)
        verify_model(base)
        if not params.entities:
            _copy_language(base, wiki_copy)
            return
        names = {name.removeprefix(f"{BASE}/") for name in part_names(base)} - {_ORIGIN}
        for name in sorted(names):
            copy = catalogue_copy if name in _OF_CATALOGUE else wiki_copy
            copy_files(open_part(base, name).folder, copy / name)


def _copy_language(base: Path, copy: Path) -> None:
    for name in (name for name in ("words", "usage") if has_part(base, name)):
        copy_part(open_part(base, name), copy, name)
    if has_part(base, "vectors"):
        vectors, facts = Vectors(base), open_part(base, "vectors").facts | {"entities": 0}
        facts.pop("packing", None)
        with write_part(copy, "vectors", ["words"], facts) as folder:
            np.save(folder / "vectors.npy", vectors.words[:])
            np.save(folder / "norms.npy", vectors.word_norms)


def language_of(model: Path, earlier: Path) -> str | None:
    """The language of the base, if there is one."""
    if has_entries(earlier):
        return str(open_part(earlier, "entries").facts["language"])
    return str(open_part(model, "words").facts["language"]) if has_part(model, "words") else None
