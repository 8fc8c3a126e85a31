"""What a finished build holds, in a few sentences. `wikined build` and `make run` end with them."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wikined.app.project.files import PARAMS
from wikined.app.project.whole_model import MODEL
from wikined.kb.descriptions import Descriptions
from wikined.kb.entity_types import UNKNOWN, EntityTypes
from wikined.linking.catalogue.entries import has_entries
from wikined.store.params import read_params
from wikined.store.parts import has_part, open_part

_EXCERPT = "artifacts/sample/enwiki.xml.bz2"  # the default dump
_REPORT = "report.html"


def what_was_built(project: Path) -> Iterator[str]:
    """A sentence for each line. Paths are shown as `project` is written."""
    model, contents = project / MODEL, []
    if has_entries(model):
        contents.append(_counted(open_part(model, "entries").facts["entries"], "catalogue row"))
    if has_wiki := has_part(model, "entities"):
        entities = open_part(model, "entities").facts
        articles = _counted(sum(entities["pages"].values()), "article")
        contents.append(f"{entities['entities']:,} entities from {articles}")
    yield f"The model in {model}/ is ready. It knows {', and '.join(contents)}."

    if read_params(project / PARAMS).get("dump") == _EXCERPT:
        yield "So few articles make a toy: it shows the pipeline, but does not know most names."
    learns_types = has_wiki and not Descriptions(model).type_names  # own pages may bring theirs
    if learns_types and (untyped := np.count_nonzero(EntityTypes(model).codes == UNKNOWN)):
        yield f"For lack of evidence, {untyped:,} of the entities have no type."
    if reports := list(map(str, _reports(project))):
        yield f"Its scores are in {', '.join(reports)}."


def _reports(project: Path) -> Iterator[Path]:
    """A wiki has one. A catalogue has one for each set, but one that only teaches has no scores."""
    if (project / _REPORT).is_file():
        yield project / _REPORT
    for name in read_params(project / PARAMS).get("datasets", ()):
        report = project / f"reports/{name}.html"
        if report.is_file() and json.loads((project / f"metrics/{name}.json").read_bytes()):
            yield report


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
