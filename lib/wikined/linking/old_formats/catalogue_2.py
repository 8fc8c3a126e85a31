"""A catalogue of format 2, whose index took "2.5" for "25". A new one is made from its names.

The model's folder may be read-only, so the index is kept in the user's cache.
"""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path

from wikined.linking.catalogue import untrained
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.entry_names import EntryNames
from wikined.linking.catalogue.features import FEATURES, match_score
from wikined.linking.catalogue.index import INDEX, INDEX_VERSION, NameIndex
from wikined.linking.catalogue.indexing import write_index
from wikined.linking.catalogue.kinds import entry_kinds
from wikined.linking.catalogue.levels import Level
from wikined.store.arrays import Array
from wikined.store.atomic import remove
from wikined.store.errors import InputError
from wikined.store.parts import open_part, write_part


def _match_score(batch: CatalogueBatch) -> Array:
    """Its trees add to a score that ranked near misses by their similarity alone."""
    matches = batch.matches
    by_similarity = 20 * matches["similarity"] - 2 * matches["disagrees"]
    change = by_similarity - untrained.name_scores(matches, batch.catalogue.index.kinds)
    return np.asarray(batch.once(match_score) + change * (matches["level"] == Level.NEAR))


_FEATURES = copy(FEATURES)
_FEATURES["match_score"] = replace(FEATURES["match_score"], compute=_match_score)
FEATURE_SETS = {"catalogue/1": _FEATURES}


def index_of(model: Path) -> NameIndex | None:
    """The index for a model's names, or None if it has its own."""
    names = EntryNames(model)
    if INDEX in names.part.facts:
        return None
    name = f"{names.part.id}-{INDEX_VERSION}"
    with suppress(OSError, RuntimeError, InputError):  # the user has no cache to write to
        cache = user_cache_path("wikined") / "indexes"
        with suppress(InputError):  # it is not there yet, or damaged
            return NameIndex(open_part(cache, name).folder)
        cache.mkdir(parents=True, exist_ok=True)
        # Each process has a folder of its own, since several may open the model at once.
        with TemporaryDirectory(dir=cache, prefix=".") as work:
            index = _indexed(model, names, Path(work), name)
            with suppress(OSError):
                remove(cache / name)
                Path(work, name).rename(cache / name)
            return index
    with TemporaryDirectory(ignore_cleanup_errors=True) as work:  # mapped files outlast it
        return _indexed(model, names, Path(work), name)


def _indexed(model: Path, names: EntryNames, work: Path, name: str) -> NameIndex:
    entries = Entries(model)
    kinds = entry_kinds(entries, names.are_terms, may_have_terms=True)
    with write_part(work, name) as folder:
        write_index(folder, names.written, names.entries, kinds, entries.language == "en")
    return NameIndex(work / name)
