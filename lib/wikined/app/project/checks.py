"""What can be known to fail is refused before a build changes anything.

Later versions call a project's copy of this file (``preflight.py``), so its public functions keep
their names and arguments.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wikined.app.project.dumps import link_files
from wikined.app.project.files import NO_CATALOGUE
from wikined.context.training.params import ContextParams
from wikined.datasets.detect import check_dataset
from wikined.datasets.related_entities import read_rankings
from wikined.datasets.word_pairs import read_word_pairs
from wikined.embedding.training.cost import check_dim
from wikined.embedding.training.params import EmbedParams
from wikined.kb.building.params import DictionaryParams, EntitiesParams, SplitParams, VocabParams
from wikined.learning.catalogue.base import BaseParams
from wikined.learning.catalogue.inherited import inherited_rows, replaced_rows
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.rows import check_catalogue, read_entries
from wikined.learning.feature_params import FeatureParams
from wikined.learning.rank_params import RankParams, WikiRankParams
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.store.errors import InputError
from wikined.store.parallel.threads import thread_count
from wikined.store.params import Params
from wikined.wiki.dump.page_props import read_wikidata_ids
from wikined.wiki.params import ExtractParams
from wikined.wiki.sources import check_dump, source_files

SECTIONS: tuple[type[Params], ...] = (
    ExtractParams,
    EntitiesParams,
    SplitParams,
    VocabParams,
    DictionaryParams,
    EmbedParams,
    ContextParams,
    FeatureParams,
    WikiRankParams,
)

_READERS: dict[str, Callable[[Path], object]] = {
    "datasets": check_dataset,
    "wordsim": read_word_pairs,
    "relatedness": read_rankings,
    "page_props": lambda path: next(read_wikidata_ids(path)),
}
# A name becomes part of a stage's name, its command and its files.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def check_params(params: dict[str, Any], project: Path) -> None:
    """Refuse an unknown or out-of-range parameter."""
    thread_count()
    if not isinstance(params.get("dump"), str):
        raise InputError("parameter dump must be the path of one file or folder")
    if "catalogue" in params:
        _check_catalogue_params(params)
        return
    for section in SECTIONS:
        section.load(params)
    check_dim(EmbedParams.load(params), project)
    for section_name in _READERS:
        _check_mapping(section_name, params.get(section_name))
    if params["datasets"].get("wikipedia") != "artifacts/articles":
        raise InputError("datasets.wikipedia must stay artifacts/articles: it trains the ranker")
    if "extract" in params["datasets"]:
        raise InputError("the name datasets.extract is taken by metrics/extract.json")
    if len(params["page_props"]) > 1:
        raise InputError("parameter page_props takes one file; set it with --page-props")


def check_inputs(params: dict[str, Any], project: Path) -> None:
    """Refuse a missing or malformed evaluation set, which a stage would meet only hours later."""
    for section, read in _READERS.items():
        for name, path in params.get(section, {}).items():
            if is_made_by_a_stage(path):
                continue
            if not (project / path).exists():
                raise InputError(f"{section}.{name}: {project / path} does not exist")
            read(project / path)


def check_dumps(dumps: Sequence[Path], params: dict[str, Any]) -> None:
    """Refuse files that are cut off, no dumps, or dumps of different wikis."""
    if "catalogue" in params:
        paths = [
            path
            for dump in dumps
            if dump.exists() or dump.name != NO_CATALOGUE
            for path in source_files(dump)
        ]
        base, headers = BaseParams.load(params), CatalogueParams.load(params).columns
        check_catalogue(paths, base.model is not None and base.entities, headers)
        if base.model is not None and base.entities:
            rows = read_entries(paths, headers=headers)
            replaced_rows(inherited_rows(Path(base.model)), rows)
        return
    settings = ExtractParams.load(params)
    for dump in dumps:
        check_dump(dump, settings)
    if len(dumps) > 1:
        with TemporaryDirectory() as scratch:
            check_dump(Path(scratch) / link_files(Path(scratch), dumps), settings)


def is_made_by_a_stage(path: str) -> bool:
    """Whether an input's path is the output of an earlier stage, as the defaults are."""
    return path.startswith("artifacts/")


def _check_catalogue_params(params: dict[str, Any]) -> None:
    for section in (BaseParams, CatalogueParams, RankParams):
        section.load(params)
    _check_mapping("datasets", params.get("datasets"))
    if DEFAULT_RANKER in params["datasets"]:
        raise InputError(f"the name datasets.{DEFAULT_RANKER} is taken by the ranker of a wiki")


def _check_mapping(section: str, entries: object) -> None:
    if not isinstance(entries, dict):
        raise InputError(f"parameter {section} maps names to paths, as in ++{section}.NAME=PATH")
    for name, path in entries.items():
        if not _NAME.fullmatch(str(name)):
            raise InputError(f"{section}.{name}: a name holds only letters, digits, _ and -")
        if not isinstance(path, str) or not path:
            raise InputError(f"{section}.{name} must be a path, and its name must have no dot")
