"""A folder that the first release built, under this version."""

import io
import re
import subprocess
import tarfile

import pytest

from command import ROOT, build, run, wikined
from wikined.app.project.files import shipped_files

RELEASE = "224f8c3"


@pytest.fixture
def released_library(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history lacks the first release, {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "release", filter="data")
    return tmp_path / "release/lib"


def stages_run(result):
    return re.findall(r"Running stage '([^']+)'", result.stdout)


@pytest.mark.slow
def test_it_keeps_its_code_and_trains_nothing_until_it_is_upgraded(
    released_library, toy_dump, tmp_path
):
    pytest.importorskip("gensim", reason="the first release cannot build without gensim")
    project = tmp_path / "project"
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
    code = {name: content for name, content in shipped_files().items() if name != "params.yaml"}
    assert {name: (project / name).read_bytes() for name in code} == code
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=project) == b""
