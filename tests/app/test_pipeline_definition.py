"""dvc.yaml says truly what each stage depends on."""

import re
from pathlib import PurePosixPath

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML

import stage_deps
from command import ROOT
from wikined.app.project.files import shipped_files, write_files
from wikined.embedding.training import checkpoint
from wikined.learning.rank_params import RankParams

PIPELINE = (ROOT / "dvc.yaml").read_text()
STAGES = {name: stage.get("do", stage) for name, stage in YAML().load(PIPELINE)["stages"].items()}

OF_CATALOGUES = YAML().load((ROOT / "stages/catalogue/pipeline.yaml").read_text())["stages"]


def script_of(stage):
    return re.search(r"stages/[\w/]+\.py", stage.get("do", stage)["cmd"])[0]


def users_of(path):
    """The stages that depend on this path, on something in it, or on a folder that holds it."""
    path = PurePosixPath(path)
    assert (ROOT / path).exists()
    return {
        name
        for name, stage in STAGES.items()
        for dep in map(PurePosixPath, stage["deps"])
        if dep.is_relative_to(path) or path.is_relative_to(dep)
    }


@pytest.mark.parametrize(("name", "stage"), [*STAGES.items(), *OF_CATALOGUES.items()])
def test_a_stage_depends_on_exactly_the_code_that_it_imports(name, stage):
    script, stage = script_of(stage), stage.get("do", stage)
    code = [dep for dep in stage["deps"] if dep.startswith(("lib/", "stages/"))]
    assert code == [script, *stage_deps.library_deps(script)], "run `make deps`"


def test_rewriting_mends_a_missing_and_a_needless_dependency():
    stale = PIPELINE.replace("lib/wikined/store/arrays.py", "lib/wikined/app/cli.py")
    assert stale != PIPELINE
    assert stage_deps.with_deps(stale) == stage_deps.with_deps(PIPELINE)


def test_every_script_is_a_stage_and_imports_no_other():
    scripts = list((ROOT / "stages").rglob("*.py"))
    stages = [*STAGES.values(), *OF_CATALOGUES.values()]
    assert set(scripts) == {ROOT / script_of(stage) for stage in stages}
    names = "|".join(script.stem for script in scripts)
    another = re.compile(rf"^\s*(from|import) (stages|{names})\b", re.MULTILINE)
    assert [script.name for script in scripts if another.search(script.read_text())] == []


def test_the_linker_is_no_dependency_of_the_vectors_or_of_what_they_are_made_from():
    before_linking = {"extract", "entities", "vocab", "link_graph", "dictionary", "embed"}
    assert before_linking <= set(STAGES)
    assert "evaluate" in users_of("lib/wikined/linking")
    for folder in ("linking", "learning"):
        assert not before_linking & users_of(f"lib/wikined/{folder}")
    assert not users_of("lib/wikined/app")


def test_a_checkpoint_is_tied_to_all_code_that_updates_the_matrix():
    folder = ROOT / "lib/wikined/embedding"
    files = stage_deps.imported_files(folder / "training/jobs.py")
    modules = {
        str(one.relative_to(folder).with_suffix("")) for one in files if folder in one.parents
    }
    modules -= {"__init__", "training/__init__", "training/params"}
    assert "training/kernel" in modules and modules <= set(checkpoint._CODE)


def test_the_vectors_depend_only_on_the_code_that_computes_them():
    """A change to any of these files costs a large wiki days, so think before adding one."""
    computing = (
        "precision products simd finishing jobs kernel matrix "
        "params sampling tiling trainer write_vectors word_sums corpus arrays"
    )
    code = [PurePosixPath(dep) for dep in STAGES["embed"]["deps"] if dep.startswith("lib/")]
    assert [path.name for path in code] == [f"{name}.py" for name in computing.split()]


def test_ranker_parameters_reach_only_the_ranking_stages():
    readers = {
        name
        for name, stage in STAGES.items()
        if any(str(key).partition(".")[0] == "rank" for key in stage.get("params", []))
    }
    assert readers == {"rank", "rank_study"}


@pytest.mark.parametrize(
    "stage", [STAGES["evaluate"], STAGES["rank_study"], OF_CATALOGUES["evaluate"]["do"]]
)
def test_a_score_depends_on_the_reviews_of_every_set_since_the_linker_obeys_them_all(stage):
    assert "model/reviews" in stage["deps"]


def test_the_feature_study_comes_after_the_scores_and_its_switch_fits_no_ranker_again():
    assert list(STAGES).index("rank_study") > list(STAGES).index("evaluate")
    fitting = {f"rank.{name}" for name in RankParams.model_fields}
    assert set(STAGES["rank"]["params"]) == {"features", *fitting}


def test_editing_a_catalogue_rule_reruns_no_stage_of_a_wiki(tmp_path):
    """DVC reruns a stage when the hash of a dependency changes, so this asks DVC for the hashes."""
    write_files(tmp_path, shipped_files())

    def hashes():
        with Repo(str(tmp_path), config={"core": {"no_scm": True}}) as repo:
            code = {str(dep): dep for stage in repo.index.stages for dep in stage.deps}
            return {name: dep.get_hash().value for name, dep in code.items() if "lib/" in name}

    def edit(pattern):
        paths = list(tmp_path.glob(pattern))
        assert paths
        for path in paths:
            path.write_text(path.read_text() + "# edited\n")

    before = hashes()
    edit("lib/wikined/*/catalogue/*.py")
    assert hashes() == before
    edit("lib/wikined/linking/wikipedia/candidates.py")
    assert hashes() != before
