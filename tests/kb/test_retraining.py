"""Which changes to the knowledge base make DVC train the vectors again."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML
from small_kb import build_kb, contents, page, with_blank_pages

from command import ROOT
from wikined.embedding.training.write_vectors import write_vectors
from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.errors import InputError
from wikined.store.parts import open_part

DEPS = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]["embed"]["deps"]


def build(root, text="An oak is no [[Elm]].", redirects=(), page_id=1):
    """Build up to the graph, and return the bytes that `embed` depends on."""
    pages = with_blank_pages([page("Oak", text, page_id=page_id), page("Elm", "A tree.")])
    build_kb(root, pages, redirects)
    return {
        path: data
        for path, data in contents(root).items()
        if any(map(Path(path).is_relative_to, DEPS))
    }


@pytest.fixture
def trained(tmp_path):
    """The inputs of a first build, whose vectors are also left in the folder of a second."""
    inputs, model = build(tmp_path / "first"), tmp_path / "first/model"
    words = len(Vocabulary(model))
    write_vectors(model, np.ones((words + len(EntityTable(model)), 2)), words)
    shutil.copytree(model / "vectors", tmp_path / "second/model/vectors")
    return inputs


@pytest.mark.parametrize(
    "change",
    [{"redirects": [("Quercus", "Oak")]}, {"page_id": 7}],
    ids=["a redirect", "a page id"],
)
def test_the_vectors_outlive_a_change_that_gives_the_same_corpus_and_graph(
    trained, tmp_path, change
):
    assert build(tmp_path / "second", **change) == trained
    first, second = tmp_path / "first/model", tmp_path / "second/model"
    for part in ("entities", "words", "graph"):
        assert open_part(first, part).id != open_part(second, part).id
    assert Vectors(second).dim == 2


def test_a_change_to_what_the_rows_stand_for_trains_again(trained, tmp_path):
    assert build(tmp_path / "second", text="An ash is no [[Elm]].") != trained
    with pytest.raises(InputError, match="'vectors' was not made from this 'words'"):
        Vectors(tmp_path / "second/model")
