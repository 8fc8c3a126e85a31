"""The wheel, the install for linking alone, and what `make run` leaves behind."""

import json
import os
import shutil
import subprocess
import tomllib
import venv
from importlib.metadata import distributions

import pytest

import toy_wiki
from command import ROOT, run, wikined
from wikined.app.project.files import shipped_files

MODEL = ROOT / "tests/released/v1/extended"
MOST_LINK_ONLY_BYTES = 400_000_000


def requirements(project):
    extras = project["optional-dependencies"].values()
    return {*project["dependencies"], *(line for extra in extras for line in extra)}


def test_the_two_distributions_agree():
    full, small = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "link-only")
    )
    assert requirements(small) <= requirements(full)
    for field in ("requires-python", "scripts", "entry-points"):
        assert small[field] == full[field]


@pytest.mark.slow
def test_the_wheel_builds_a_project_with_the_checkouts_files(toy_dump, tmp_path):
    site, project = tmp_path / "site", tmp_path / "project"
    run("pip", "install", "--no-deps", "--no-compile", "--target", site, ROOT)
    arguments = ["build", toy_dump, "--out", project, "--until", "extract"]
    wikined(*arguments, cwd=tmp_path, env={"PYTHONPATH": str(site)})

    code = {name: content for name, content in shipped_files().items() if name != "params.yaml"}
    assert {name: (project / name).read_bytes() for name in code} == code
    assert (project / "artifacts/articles").is_dir()


@pytest.mark.slow
def test_the_link_only_install_is_small_links_and_says_what_it_cannot_do(tmp_path):
    folder = tmp_path / "venv"
    venv.create(folder, with_pip=True, symlinks=True)

    def installed(program, *arguments):
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [folder / "bin" / program, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    pins = ["--constraint", ROOT / "requirements.txt"]
    install = installed("pip", "install", *pins, ROOT / "link-only")
    assert install.returncode == 0, install.stderr
    [site] = folder.glob("lib/*/site-packages")
    assert not {"dvc", "wikiextractor"} & {one.name for one in distributions(path=[str(site)])}
    assert sum(path.lstat().st_size for path in site.rglob("*")) < MOST_LINK_ONLY_BYTES

    # Enough documents to be linked by worker processes, and a script that needs ICU.
    document = json.dumps({"text": toy_wiki.sentence_about("Jaguar", "cars") + " กรุงเทพ"})
    (tmp_path / "texts.jsonl").write_text(document + "\n" + '{"text": ""}\n' * 10_000)
    linked = installed("wikined", "link", "--model", MODEL, "texts.jsonl")
    assert linked.returncode == 0, linked.stderr
    assert json.loads(linked.stdout.splitlines()[0])["mentions"][0]["entity"] == "Jaguar Cars"
    for command in (["info"], ["neighbors", "Venus"]):
        assert installed("wikined", *command, "--model", MODEL).returncode == 0

    advice = {
        ("build", "--out", "project"): "needs the full install",
        ("evaluate", "--model", MODEL, "texts.jsonl"): "needs the full install",
        ("serve", "--model", MODEL): "[serve] extra",
    }
    for command, expected in advice.items():
        refused = installed("wikined", *command)
        assert refused.returncode == 1
        assert expected in refused.stderr
        assert "Traceback" not in refused.stderr


@pytest.mark.parametrize("has_lock", [False, True])
def test_make_run_leaves_a_lock_file_only_where_there_was_one(tmp_path, has_lock):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").write_text("#!/bin/sh\ntouch dvc.lock\n")
    (tmp_path / ".venv/bin/python").chmod(0o755)
    if has_lock:
        (tmp_path / "dvc.lock").touch()
    subprocess.run(["make", "run", "--old-file=.venv/runtime.installed"], cwd=tmp_path, check=True)
    assert (tmp_path / "dvc.lock").exists() == has_lock
