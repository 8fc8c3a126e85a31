"""Folders that earlier releases built, under this version."""

import io
import re
import subprocess
import tarfile

import pytest

from catalogues import THINGS, ids
from command import ROOT, TOY_PARAMS, build, run, wikined
from wikined import Linker
from wikined.app.project.files import shipped_files
from wikined.store.params import read_params


def library_of(release, folder):
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history lacks the release {release}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "release", filter="data")
    return folder / "release/lib"


@pytest.fixture(scope="module")
def second_release(tmp_path_factory):
    """The environment in which `wikined` is 0.2.0."""
    return {"PYTHONPATH": str(library_of("a41ebfd", tmp_path_factory.mktemp("second")))}


def assert_has_this_code(project, is_catalogue=False):
    code = shipped_files(is_catalogue)
    del code["params.yaml"]
    assert {name: (project / name).read_bytes() for name in code} == code
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=project) == b""


def stages_run(result):
    return re.findall(r"Running stage '([^']+)'", result.stdout)


@pytest.mark.slow
def test_it_keeps_its_code_and_trains_nothing_until_it_is_upgraded(toy_dump, tmp_path):
    pytest.importorskip("gensim", reason="the first release cannot build without gensim")
    released_library, project = library_of("224f8c3", tmp_path), tmp_path / "project"
    build(toy_dump, project, "rank.trees=5", env={"PYTHONPATH": str(released_library)})

    again = wikined("build", "--out", project)
    assert stages_run(again) == []
    assert "--upgrade" in again.stderr
    command_line = "wikined/app/cli.py"
    assert (project / "lib" / command_line).read_text() == (
        released_library / command_line
    ).read_text()
    assert run("dvc", "status", "--json", cwd=project).stdout.strip() == "{}"

    upgraded = wikined("build", "--out", project, "--upgrade", "--until", "extract")
    announced = re.search(r"The upgrade reruns: (.*)\.", upgraded.stderr)[1].split(", ")
    assert sorted(stages_run(upgraded)) == sorted(announced) == ["extract", "sample"]
    assert_has_this_code(project)


@pytest.mark.slow
def test_a_wiki_of_the_second_release_upgrades(second_release, toy_dump, tmp_path):
    project = tmp_path / "project"
    build(toy_dump, project, until="extract", env=second_release)
    upgraded = wikined("build", "--out", project, "--upgrade", "--until", "entities")
    assert "entities" in stages_run(upgraded)
    assert read_params(project / "params.yaml")["embed"]["dim"] == TOY_PARAMS["embed"]["dim"]
    assert_has_this_code(project)


@pytest.mark.slow
def test_a_catalogue_of_the_second_release_upgrades(second_release, tmp_path):
    project = tmp_path / "project"
    (tmp_path / "things.csv").write_text(THINGS)
    wikined("build", tmp_path / "things.csv", "--out", project, env=second_release)
    wikined("build", "--out", project, "--upgrade")
    assert_has_this_code(project, is_catalogue=True)
    assert ids(Linker(project / "model"), "Send it to RDG.") == [("RDG", "o-2")]
