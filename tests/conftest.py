"""The toy wiki, and models that this code builds. Copy them before changing them."""

import os
from pathlib import Path

import pytest
from filelock import FileLock

import catalogues
import named_wiki
import toy_wiki
from command import TOY_PARAMS, build
from released.freeze import write_inputs
from stages_in_process import build_model, run_stage

# The tests start hundreds of processes, and each would otherwise compile the library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin in each of them

_SLOW_FIXTURES = {"toy_project", "cluster", "outside_data"}
_SLOW_FILES = {"test_build_command.py", "test_other_inputs.py", "test_compile_cache.py"}
_FEW_KERNELS = ("tests/app/test_released_project.py", "tests/wiki/", "tests/app/test_installs.py")


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames) or item.path.name in _SLOW_FILES:
            item.add_marker(pytest.mark.slow)
        # One worker takes a whole file, and all tests of the toy build, so each is set up once.
        group = "toy_project" if "toy_project" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=_turn)


def _turn(item):
    """The toy build compiles most kernels. Meanwhile, other workers should not compile the same."""
    return "toy_project" not in item.fixturenames, not item.nodeid.startswith(_FEW_KERNELS)


@pytest.fixture(scope="session")
def toy_dump(tmp_path_factory):
    return toy_wiki.write_dump(tmp_path_factory.mktemp("dump") / "toywiki.xml.bz2")


@pytest.fixture(scope="session")
def toy_project(request, tmp_path_factory):
    """A folder made by `wikined build`. WIKINED_TOY_PROJECT names an earlier one, to save time."""
    if earlier := os.environ.get("WIKINED_TOY_PROJECT"):
        return Path(earlier)
    project = tmp_path_factory.mktemp("toy") / "project"
    build(request.getfixturevalue("toy_dump"), project)
    return project


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Gives the model that `make(folder)` builds. The workers of a run share it by its name."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def model(name, make):
        folder = shared / f"{name}-build"
        with FileLock(shared / f"{name}.lock"):
            if not (folder / "finished").exists():
                folder.mkdir(exist_ok=True)
                make(folder)
                (folder / "finished").touch()
        return folder / "model"

    return model


@pytest.fixture(scope="session")
def toy_model(built_once):
    """What this code builds from the toy wiki with infoboxes, from which it learns types."""

    def make(folder):
        build_model(toy_wiki.write_dump(folder / "toywiki.xml", infoboxes=True), TOY_PARAMS)

    return built_once("toy", make)


@pytest.fixture(scope="session")
def paper_model(built_once):
    """The toy wiki with the paper's features, Wikidata ids, and a second ranker called `own`."""

    def make(folder):
        write_inputs(folder)
        inputs = {"datasets": {"own": "own.jsonl"}, "page_props": {"wikidata": "page_props.sql"}}
        dump = toy_wiki.write_dump(folder / "toywiki.xml")
        build_model(dump, TOY_PARAMS, inputs, {"features": {"set": "paper"}})
        run_stage(folder, "page_props", "wikidata")

    return built_once("paper", make)


@pytest.fixture(scope="session")
def named_model(built_once):
    """A model of a wiki whose editors write about people and towns as real ones do."""
    return built_once("named", named_wiki.build)


@pytest.fixture(scope="session")
def things_model(built_once):
    """A model of a firm's catalogue of nine rows, with no labels and no base."""
    return built_once("things", lambda folder: catalogues.build(folder, catalogues.THINGS))


@pytest.fixture(scope="session")
def outside_data():
    """The folder of real dumps and evaluation sets, which are no part of this repository."""
    if not os.environ.get("WIKINED_DATA"):
        pytest.skip("set WIKINED_DATA to the folder of real dumps and evaluation sets")
    return Path(os.environ["WIKINED_DATA"])
