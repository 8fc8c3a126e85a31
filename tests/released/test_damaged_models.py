"""A model that is damaged, or that follows rules of a later version, is refused."""

import shutil
from pathlib import Path

import pytest

from command import wikined
from wikined import InputError
from wikined.kb.dictionary import Dictionary
from wikined.kb.entities import EntityTable
from wikined.store.parts import copy_part, open_part, write_part

FROZEN = Path(__file__).parent / "v1"


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(FROZEN / "extended", tmp_path / "model")


def test_info_and_link_name_the_damage_in_one_line(model):
    path = model / "rankers/wikipedia/step_one/split_offsets.npy"
    path.write_bytes(path.read_bytes()[:-2] + b"\x40\0")
    for command in ("info", "link"):
        result = wikined(command, "--model", model, input="Venus", check=False)
        [line] = result.stderr.splitlines()
        assert result.returncode == 1 and "rankers/wikipedia is damaged" in line


@pytest.mark.parametrize(
    ("part", "reader"), [("entities", EntityTable), ("dictionary", Dictionary)]
)
def test_unknown_name_forms_are_refused(model, part, reader):
    facts = open_part(model, part).facts | {"name_forms": 99}
    with write_part(model, part, facts=facts) as folder:
        ignore = shutil.ignore_patterns("part.json")
        shutil.copytree(model / part, folder, ignore=ignore, dirs_exist_ok=True)
    with pytest.raises(InputError, match=r"version 99 of the name forms.*upgrade wikined"):
        reader(model)


def test_info_refuses_a_ranker_that_link_would_refuse(model):
    ranker = open_part(model, "rankers/wikipedia")
    ranker.facts["feature_set"] = "future"
    copy_part(ranker, model, "rankers/wikipedia")
    assert "future" in wikined("info", "--model", model, check=False).stderr
