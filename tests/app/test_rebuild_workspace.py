"""Rebuilding in a copy of the project, shown on a pipeline of shell commands."""

import os
import shutil

import pytest

from command import ROOT, run
from wikined.app.project import files, folders, repository, runs
from wikined.app.project.outcome import after_failed_rebuild
from wikined.app.project.whole_model import is_whole, replace_model
from wikined.store.errors import InputError

FROZEN = ROOT / "tests/released/v1"
PIPELINE = """
stages:
  join:
    cmd: cat ${beside} ${inside} > joined && echo join >> ${log}
    deps: ["${beside}", "${inside}"]
    outs: [joined]
  finish:
    cmd: mkdir -p model && cp joined model/part
    deps: [joined]
    outs: [model/part]
"""


@pytest.fixture
def project(tmp_path):
    """A built project, with one input beside it, and one inside it that has an absolute path."""
    folder = tmp_path / "project"
    params = f"beside: ../beside\ninside: {folder}/inside\nlog: {tmp_path}/log\n"
    contents = {"dvc.yaml": PIPELINE.encode(), "params.yaml": params.encode(), "inside": b"b"}
    files.write_files(folder, contents | {".dvc/config": files.shipped_files()[".dvc/config"]})
    (tmp_path / "beside").write_text("a")
    repository.initialize(folder)
    runs.first_build(folder, {}, {}, [])
    return folder


@pytest.mark.slow
def test_input_paths_mean_the_same_in_the_copy(project, tmp_path):
    runs.rebuild(project, {}, {}, [])
    assert (tmp_path / "log").read_text() == "join\n"

    (tmp_path / "beside").write_text("new ")
    runs.rebuild(project, {}, {}, [])
    assert (project / "model/part").read_text() == (project / "joined").read_text() == "new b"
    assert run("dvc", "status", "--json", cwd=project).stdout.strip() == "{}"


@pytest.mark.slow
def test_an_upgrade_names_its_reruns_first_and_changes_nothing_if_it_fails(project, capsys):
    with pytest.raises(InputError, match="the build failed"):
        runs.upgrade(project, {"dvc.yaml": PIPELINE.replace("cat", "false").encode()}, {}, [])
    said = capsys.readouterr().err
    assert "The upgrade reruns: join.\nIf their results change, it also reruns: finish." in said
    assert (project / "dvc.yaml").read_text() == PIPELINE
    assert (project / "model/part").read_text() == "ab"


def test_a_model_is_replaced_without_leaving_its_name(tmp_path, monkeypatch):
    shutil.copytree(FROZEN / "paper", tmp_path / "model")
    new = shutil.copytree(FROZEN / "extended", tmp_path / "new")
    monkeypatch.setattr(os, "rename", lambda *_: pytest.fail("a rename leaves a gap"))
    replace_model(tmp_path, new)
    assert (tmp_path / "model/vectors/vectors.npy").samefile(new / "vectors/vectors.npy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "new"]


def test_folders_are_exchanged_where_the_system_has_no_call_for_it(tmp_path, monkeypatch):
    for name in ("one", "other"):
        (tmp_path / name / f"from {name}").mkdir(parents=True)
    monkeypatch.setattr(folders, "_exchange_at_once", lambda *_: False)
    folders.exchange(tmp_path / "one", tmp_path / "other")
    paths = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}
    assert paths == {"one/from other", "other/from one"}


def test_a_second_partial_model_does_not_displace_the_last_whole_one(tmp_path):
    shutil.copytree(FROZEN / "paper", tmp_path / "model")
    partial = shutil.copytree(FROZEN / "paper", tmp_path / "partial")
    shutil.rmtree(partial / "rankers")
    replace_model(tmp_path, partial)
    replace_model(tmp_path, partial)
    assert is_whole(tmp_path / "last-whole/model")
    assert "untouched" not in after_failed_rebuild(tmp_path)
    assert str(tmp_path / "last-whole/model") in after_failed_rebuild(tmp_path)
