"""The toy wiki, its frozen model, and one build of it. Copy them before changing them."""

import os
from pathlib import Path

import pytest

import catalogues
import named_wiki
import toy_wiki
from command import ROOT, TOY_PARAMS, build
from stages_in_process import build_model

# The tests start hundreds of processes, and each would otherwise compile the library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin in each of them

_SLOW_FIXTURES = {"toy_project", "cluster", "outside_data"}
_SLOW_FILES = {"test_build_command.py", "test_other_inputs.py", "test_compile_cache.py"}


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames) or item.path.name in _SLOW_FILES:
            item.add_marker(pytest.mark.slow)
        # One worker takes a whole file, and all tests of the toy build, so each is set up once.
        group = "toy_project" if "toy_project" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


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
def toy_model():
    """The first release's model of the toy wiki, which needs no build."""
    return ROOT / "tests/released/v1/extended"


@pytest.fixture(scope="session")
def typed_model(tmp_path_factory):
    """A model of the toy wiki with infoboxes, from which it learns types."""
    dump = tmp_path_factory.mktemp("typed") / "toywiki.xml"
    return build_model(toy_wiki.write_dump(dump, infoboxes=True), TOY_PARAMS)


@pytest.fixture(scope="session")
def named_model(tmp_path_factory):
    """A model of a wiki whose editors write about people and towns as real ones do."""
    return named_wiki.build(tmp_path_factory.mktemp("named"))


@pytest.fixture(scope="session")
def things_model(tmp_path_factory):
    """A model of a firm's catalogue of nine rows, with no labels and no base."""
    return catalogues.build(tmp_path_factory.mktemp("things"), catalogues.THINGS)


@pytest.fixture(scope="session")
def outside_data():
    """The folder of real dumps and evaluation sets, which are no part of this repository."""
    if not os.environ.get("WIKINED_DATA"):
        pytest.skip("set WIKINED_DATA to the folder of real dumps and evaluation sets")
    return Path(os.environ["WIKINED_DATA"])
