"""Parts: their format versions, their sources and their digests."""

import json
import shutil

import pytest

from wikined.store.atomic import write_json
from wikined.store.damage import verify_model
from wikined.store.errors import InputError
from wikined.store.manifest import FORMAT_VERSION
from wikined.store.parts import open_part, write_part


def write(model, name, content, made_from=()):
    with write_part(model, name, made_from, {"size": len(content)}) as folder:
        (folder / "data").write_text(content)


@pytest.fixture
def model(tmp_path):
    write(tmp_path / "model", "words", "abc")
    write(tmp_path / "model", "vectors", "123", ["words"])
    return tmp_path / "model"


def test_a_part_survives_a_copy_and_an_equal_rebuild_of_its_source(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy")
    write(copy, "words", "abc")
    assert open_part(copy, "vectors").id == open_part(model, "vectors").id
    assert open_part(copy, "vectors").facts == {"size": 3}


def test_parts_of_different_builds_are_refused(model):
    write(model, "words", "xyz")
    with pytest.raises(InputError, match="mixes parts of different builds"):
        open_part(model, "vectors")


def test_a_newer_part_is_refused(model):
    write_json(model / "words/part.json", {"format_version": FORMAT_VERSION + 1})
    with pytest.raises(InputError, match="upgrade wikined"):
        open_part(model, "words")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("data", "1"),
        ("part.json", ""),
        ("part.json", "[]"),
        ("part.json", '{"format_version": "1"}'),
        ("part.json", json.dumps({"format_version": FORMAT_VERSION})),
    ],
)
def test_a_damaged_part_is_refused(model, file, content):
    (model / "vectors" / file).write_text(content)
    with pytest.raises(InputError, match=f"{file} is .*damaged"):
        open_part(model, "vectors")


def test_a_wrong_folder_is_named(model):
    with pytest.raises(InputError, match="did you mean"):
        open_part(model.parent, "words")
    with pytest.raises(InputError, match="no model folder"):
        open_part(model / "absent", "words")


def test_a_missing_fact_is_named(model):
    with pytest.raises(InputError, match=r"words/part\.json is damaged: it lacks the fact 'dim'"):
        open_part(model, "words").facts["dim"]


def test_a_part_made_from_one_folder_of_another_minds_only_that_folder(tmp_path):
    def write_entities(title, redirect):
        with write_part(tmp_path, "entities", facts={"redirect": redirect}) as folder:
            write_json(folder / "titles/data", title)
            write_json(folder / "titles_too/data", redirect)

    write_entities("Venus", "Hesperus")
    write(tmp_path, "vectors", "123", ["entities:titles"])
    write_entities("Venus", "Phosphorus")
    open_part(tmp_path, "vectors")
    write_entities("Mars", "Phosphorus")
    with pytest.raises(InputError, match="'vectors' was not made from this 'entities'"):
        open_part(tmp_path, "vectors")


def test_an_altered_manifest_is_refused(model):
    manifest = model / "vectors/part.json"
    manifest.write_text(manifest.read_text().replace('"size": 3', '"size": 4'))
    with pytest.raises(InputError, match=r"vectors/part\.json is damaged"):
        open_part(model, "vectors")


def test_verifying_finds_parts_of_any_kind_and_names_each_damaged_file(model):
    write(model, "new/kind", "abc")
    write(model, ".hidden", "abc")
    write_json(model / "notes/mine.json", "not a part")
    assert list(verify_model(model)) == ["new/kind", "vectors", "words"]
    for name in ("new/kind", "words"):
        (model / name / "data").write_text("abd")
    with pytest.raises(InputError, match=r"new/kind/data is damaged.*\n.*words/data is damaged"):
        verify_model(model)
