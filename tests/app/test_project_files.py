"""What a repeated or upgraded `wikined build` does to a project's code and parameters."""

from pathlib import Path

import pytest

from command import environment
from wikined.app.project import files
from wikined.app.project.preflight import run_checks
from wikined.app.project.settings import apply_settings, upgrade
from wikined.store.errors import InputError
from wikined.store.params import read_params

OLD = {"params.yaml": b"a: 1", "lib/same.py": b"1", "lib/changed.py": b"1", "lib/gone.py": b"1"}
NEW = {"params.yaml": b"a: 1", "lib/same.py": b"1", "lib/changed.py": b"2", "lib/added.py": b"2"}


def install(project, shipped):
    files.write_files(project, files.plan_code(project, shipped))
    return {path.name: path.read_bytes() for path in (project / "lib").iterdir()}


@pytest.fixture
def params(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_bytes(files.shipped_files()["params.yaml"])
    return path


def test_an_upgrade_replaces_our_files_and_keeps_the_users(tmp_path):
    install(tmp_path, OLD)
    (tmp_path / "lib/same.py").write_text("edited")
    (tmp_path / "lib/own.py").write_text("own")
    expected = {"same.py": b"edited", "own.py": b"own", "changed.py": b"2", "added.py": b"2"}
    assert install(tmp_path, NEW) == expected
    assert install(tmp_path, NEW) == expected


def test_an_upgrade_never_overwrites_an_edit(tmp_path):
    install(tmp_path, OLD)
    (tmp_path / "lib/changed.py").write_text("edited")
    with pytest.raises(InputError, match=r"you edited lib/changed\.py"):
        install(tmp_path, NEW)
    assert (tmp_path / "lib/changed.py").read_text() == "edited"


def test_a_lost_file_comes_back_only_as_it_was(tmp_path):
    install(tmp_path, OLD)
    (tmp_path / "lib/same.py").unlink()
    (tmp_path / "lib/changed.py").unlink()
    assert files.plan_repairs(tmp_path, NEW) == {"lib/same.py": b"1"}


def test_a_project_has_its_own_library_once_it_differs_from_the_installed_one(tmp_path):
    install(tmp_path, OLD)
    assert files.own_library(tmp_path, OLD) is None
    assert files.own_library(tmp_path, OLD | {"lib/added.py": b"2"}) == tmp_path / "lib"
    (tmp_path / "lib/same.py").write_text("edited")
    assert files.own_library(tmp_path, OLD) == tmp_path / "lib"


def test_parameters_are_checked_by_the_code_that_will_use_them(params, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    files.write_files(tmp_path, files.shipped_files())
    with (tmp_path / "lib/wikined/app/project/checks.py").open("a") as checks:
        checks.write("SECTIONS = tuple(one for one in SECTIONS if one.section != 'rank')\n")
    values = read_params(params)
    del values["rank"]

    run_checks(tmp_path / "lib", tmp_path, values, None)
    with pytest.raises(InputError, match="parameter vocab"):
        run_checks(tmp_path / "lib", tmp_path, values | {"vocab": {}}, None)
    with pytest.raises(InputError, match="parameter rank"):
        run_checks(None, tmp_path, values, None)


def test_an_upgrade_keeps_values_and_comments_and_adds_new_parameters(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_text("embed:\n  dim: 7  # mine\n  retired: 1\nwordsim: {}\nown: 1\n")
    upgrade(path, b"embed: {dim: 300, seed: 0}\nwordsim: {sample: x}\nrank: {trees: 5}\n")
    expected = {"embed": {"dim": 7, "seed": 0}, "wordsim": {}, "own": 1, "rank": {"trees": 5}}
    assert read_params(path) == expected
    assert "# mine" in path.read_text()


def test_settings_read_as_in_dvc_and_keep_the_comments(params, tmp_path):
    comments = params.read_text().count("#")
    settings = [
        "embed.subsample=1e-3",
        "params.yaml:embed.shrink_window=false",
        "~wordsim.wordsim353",
    ]
    apply_settings(params, settings, tmp_path)
    values = read_params(params)
    assert values["embed"]["subsample"] == 0.001
    assert values["embed"]["shrink_window"] is False
    assert values["wordsim"] == {}
    assert params.read_text().count("#") > comments / 2


@pytest.mark.parametrize(
    "name", ["set.jsonl", "my set (1), é.jsonl", "it's $HOME; x=1.jsonl", "2010"]
)
def test_a_path_in_a_setting_is_taken_from_the_working_folder(params, tmp_path, name):
    apply_settings(params, [f"++datasets.own={name}"], tmp_path)
    assert read_params(params)["datasets"]["own"] == str(Path.cwd() / name)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("embed.dims=64", "unknown parameter embed.dims; did you mean embed.dim"),
        ("++embedd.dim=64", "unknown parameter embedd"),
        ("embed.dim", "write it as key=value"),
        ("datasets.own=x", r"add it with -S \+\+datasets.own=x"),
        ("other.yaml:a=1", "all parameters are in params.yaml"),
        ("embed.dim=32,64", "a build takes one value"),
        ("embed.dim=range(1,3)", "a build takes one value"),
        ("embed.dim=nothing(1)", "nothing"),
        ("embed.dim=${absent}", "absent"),
    ],
)
def test_a_bad_setting_gets_its_cause(params, tmp_path, setting, cause):
    with pytest.raises(InputError, match=cause):
        apply_settings(params, [setting], tmp_path)
