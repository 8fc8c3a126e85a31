"""`wikined compare`, on made-up results and on a real experiment."""

import json
import shutil
from argparse import Namespace
from itertools import combinations

import numpy as np
import pytest
from ruamel.yaml import YAML
from scipy import stats

from command import run
from stages_in_process import run_stage
from toy_wiki import NOUNS
from wikined import InputError
from wikined.app.compare import compare
from wikined.embedding.training.write_vectors import write_vectors
from wikined.embedding.vectors import Vectors
from wikined.evaluation.outcomes import Outcome, Prediction, write_predictions
from wikined.evaluation.scores import score
from wikined.kb.entities import EntityTable
from wikined.store.atomic import write_json

# Documents differ widely in difficulty, and the second build gets one more right in every other.
SIZE, HITS = 20, np.random.default_rng(0).integers(2, 18, size=60)
BETTER = HITS + np.arange(60) % 2


def prediction(document, start, is_right):
    blank = dict.fromkeys(Prediction._fields, "")
    known = {"document": str(document), "split": "dev", "start": start, "end": start + 1}
    known |= {"gold": "A", "gold_in_kb": True, "gold_rank": 1, "candidates": 1 + start % 2}
    known |= {"entity": "A" if is_right else "B", "confidence": 0.5, "prior": 0.5}
    return Prediction(**blank | known)


def made_up(folder, hits, dim=8, trained_dim=None, vectors_used="new"):
    """A build of two stages. By default both have run with its parameters."""
    outcomes = [
        Outcome([prediction(document, start, start < count) for start in range(SIZE)], None)
        for document, count in enumerate(hits)
    ]
    write_predictions(folder / "artifacts/predictions/news.parquet", outcomes)
    write_json(folder / "metrics/news.json", {"dev": score(outcomes)})
    YAML().dump({"datasets": {"news": "news.jsonl"}, "embed": {"dim": dim}}, folder / "params.yaml")
    stages = {
        "embed": {
            "params": {"params.yaml": {"embed": {"dim": trained_dim or dim}}},
            "outs": [{"path": "model/vectors", "md5": "new"}],
        },
        "evaluate@news": {"deps": [{"path": "model/vectors", "md5": vectors_used}]},
    }
    YAML().dump({"stages": stages}, folder / "dvc.lock")
    return folder


@pytest.fixture
def compared(capsys):
    def output(first, second, as_json=True, changes=None):
        compare(Namespace(first=str(first), second=str(second), json=as_json, changes=changes))
        printed = capsys.readouterr().out
        return json.loads(printed) if as_json else printed

    return output


def test_pairing_shows_a_gain_that_separate_intervals_hide(tmp_path, compared):
    builds = made_up(tmp_path / "a", HITS), made_up(tmp_path / "b", BETTER, dim=16)
    first, second = (json.loads((b / "metrics/news.json").read_text())["dev"] for b in builds)
    assert second["micro_low"] < first["micro"] < second["micro"] < first["micro_high"]

    result = compared(*builds)
    assert result["parameters"] == {"embed.dim": {"first": 8, "second": 16}}
    micro, ambiguous = result["measures"]
    assert (micro["first_count"], ambiguous["second_count"]) == (1200, 600)
    for row in (micro, ambiguous):
        assert (row["first"], row["second"]) == (first[row["measure"]], second[row["measure"]])
    expected = stats.bootstrap([(BETTER - HITS) / SIZE], np.mean, method="percentile", rng=0)
    assert (micro["low"], micro["high"]) == pytest.approx(expected.confidence_interval, abs=0.001)
    assert f"+0.025  {micro['low']:+.3f} to {micro['high']:+.3f}" in compared(*builds, False)


def test_scores_of_different_documents_get_no_interval(tmp_path, compared):
    builds = made_up(tmp_path / "a", HITS), made_up(tmp_path / "b", HITS[:30])
    micro, _ = compared(*builds)["measures"]
    assert (micro["first_count"], micro["second_count"], micro["low"]) == (1200, 600, None)


@pytest.mark.parametrize("stale", [{"vectors_used": "old"}, {"trained_dim": 4}])
def test_scores_from_other_vectors_or_parameters_are_not_shown(tmp_path, compared, stale):
    builds = made_up(tmp_path / "a", HITS), made_up(tmp_path / "b", BETTER, **stale)
    micro, _ = compared(*builds)["measures"]
    assert (micro["first"], micro["second"]) == (HITS.mean() / SIZE, None)
    assert "not run" in compared(*builds, False)


def answering(folder, answers):
    """A build with these pairs of a mention's text and its answer. The gold is always "A"."""
    words = {"before": "Far " * 30 + "\x1b[2J off\n", "after": " rose."}
    rows = [
        prediction(0, start, True)._replace(text=text, entity=entity, **words)
        for start, (text, entity) in enumerate(answers)
    ]
    made_up(folder, HITS[:1])
    write_predictions(folder / "artifacts/predictions/news.parquet", [Outcome(rows, None)])
    return folder


def test_changes_list_what_was_mended_and_broken(tmp_path, compared):
    texts = ["Rare", "Often", "Often", "Lost", "Right", "Wrong"]
    first = answering(tmp_path / "a", zip(texts, "BBBAAB", strict=True))
    second = answering(tmp_path / "b", zip([*texts, "New"], [*"AAA", None, *"ACA"], strict=True))
    assert "changes" not in compared(first, second)

    [split] = compared(first, second, changes=10)["changes"]
    assert (split["mentions"], split["mended_count"], split["broken_count"]) == (6, 3, 1)
    listed = [
        [change[field] for field in ("text", "start", "first", "second", "count")]
        for change in split["mended"] + split["broken"]
    ]
    assert listed == [
        ["Often", 1, "B", "A", 2],
        ["Rare", 0, "B", "A", 1],
        ["Lost", 3, "A", None, 1],
    ]

    shown = compared(first, second, as_json=False, changes=1)
    assert "\\x1b[2J off [Often] rose. (2 times)\n    gold  A\n    A     B\n    B     A\n" in shown
    assert "and 1 more" in shown
    assert "[Rare]" not in shown
    assert "\x1b" not in shown


def test_changes_are_not_taken_from_stale_answers(tmp_path, compared):
    builds = made_up(tmp_path / "a", HITS), made_up(tmp_path / "b", BETTER, vectors_used="old")
    assert "no mention that both have scored" in compared(*builds, False, changes=10)


def word_pairs():
    topics = {word: topic for topic, words in NOUNS.items() for word in words[:4]}
    pairs = combinations(topics, 2)
    return "".join(f"{a}\t{b}\t{int(topics[a] == topics[b])}\n" for a, b in pairs)


def test_trained_vectors_beat_random_ones_on_words_and_entities(toy_model, tmp_path, compared):
    table, trained = EntityTable(toy_model), Vectors(toy_model)
    seeds = np.flatnonzero(trained.entity_norms)[:12]
    related = ""
    for seed in seeds:  # the gold order is that of the trained vectors
        cosines = trained.entities[seeds] @ trained.entities[seed] / trained.entity_norms[seeds]
        related += "\n\t".join(map(table.title, seeds[np.argsort(-cosines)])) + "\n"

    builds = tmp_path / "random", tmp_path / "trained"
    for build in builds:
        shutil.copytree(toy_model, build / "model")
        if build.name == "random":
            shape = len(trained.words) + len(table), trained.dim
            noise = np.random.default_rng(0).normal(size=shape)
            write_vectors(build / "model", noise, len(trained.words))
        (build / "pairs.tsv").write_text(word_pairs())
        (build / "related.txt").write_text(related, encoding="utf-8")
        sets = {"wordsim": {"words": "pairs.tsv"}, "relatedness": {"entities": "related.txt"}}
        YAML().dump(sets, build / "params.yaml")
        YAML().dump(
            {"stages": {"wordsim@words": {}, "relatedness@entities": {}}}, build / "dvc.lock"
        )
        run_stage(build, "wordsim", "words")
        run_stage(build, "relatedness", "entities")

    words, entities = compared(*builds)["measures"]
    assert (entities["second"], entities["second_count"]) == (pytest.approx(1), 12)
    for row in (words, entities):
        assert 0 < row["low"] < row["difference"] < row["high"]
    (builds[0] / "pairs.tsv").unlink()
    assert compared(*builds)["measures"][0] == words | {"low": None, "high": None}


def test_what_is_no_build_is_refused(tmp_path, compared, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build = made_up(tmp_path / "a", HITS)
    with pytest.raises(InputError, match="'b' is neither a build's folder nor a revision"):
        compared("a", "b")
    with pytest.raises(InputError, match=r"did you mean a\?"):
        compared("a", "a/metrics")
    (build / "metrics/news.json").unlink()
    with pytest.raises(InputError, match=r"a lacks metrics/news\.json"):
        compared("a", "a")
    (build / "dvc.lock").unlink()
    with pytest.raises(InputError, match=r"a has no dvc\.lock"):
        compared("a", "a")


def test_an_experiment_that_names_a_stage_has_only_that_stage_s_scores(
    toy_project, tmp_path, compared, monkeypatch
):
    project = shutil.copytree(toy_project, tmp_path / "project", symlinks=True)
    (tmp_path / "pairs.tsv").write_text(word_pairs())
    settings = ["-S", f"++wordsim.own='{tmp_path / 'pairs.tsv'}'", "-S", "rank.trees=2"]
    run(
        "dvc",
        "exp",
        "run",
        "--single-item",
        "--name",
        "flat",
        *settings,
        "wordsim@own",
        cwd=project,
    )
    monkeypatch.chdir(project)

    result = compared("HEAD", "flat")
    assert result["parameters"]["rank.trees"] == {"first": 60, "second": 2}
    has_run = {
        (row["set"], row["first"] is not None, row["second"] is not None)
        for row in result["measures"]
    }
    assert has_run == {("wikipedia", True, False), ("wordsim353", True, True), ("own", False, True)}
    for names, name in ((("flat", "."), "own"), (("HEAD", "HEAD"), "wikipedia")):
        row = next(row for row in compared(*names)["measures"] if row["set"] == name)
        assert (row["difference"], row["low"], row["high"]) == (0, 0, 0)
    with pytest.raises(InputError, match="'absent' is neither"):
        compared("HEAD", "absent")
