"""What a finished build holds, in a few sentences. `wikined build` and `make run` end with them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wikined.app.project.files import PARAMS
from wikined.app.project.whole_model import MODEL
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
    if has_wiki and (untyped := np.count_nonzero(EntityTypes(model).codes == UNKNOWN)):
        yield f"The articles tell too little to give a type to {untyped:,} of the entities."
    if (project / _REPORT).is_file():
        yield f"Its scores are in {project / _REPORT}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
