"""Sets that mark spans and types, with entities or without."""

import json
import shutil

import pytest
from ruamel.yaml import YAML

from command import wikined
from stages_in_process import run_stage
from toy_wiki import context, sentence_about
from wikined import Linker
from wikined.evaluation.labelled import evaluate_path, link_labelled, marked_mentions
from wikined.evaluation.outcomes import Outcome, RawCounts, SpanCounts
from wikined.evaluation.report.tables import spans_and_types
from wikined.evaluation.scores import score
from wikined.linking.documents import Document, ListedCandidate
from wikined.store.params import read_params

TEXT = sentence_about("Venus", "sky")
VENUS, WELL = [0, 5], [9, 13]


def write_set(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_span_and_type_figures_equal_values_worked_out_by_hand():
    outcomes = [
        Outcome([], RawCounts(3, 0, 0), SpanCounts(found=3, marked=2, right=1), (True, False)),
        Outcome([], RawCounts(1, 0, 0), SpanCounts(found=1, marked=6, right=1), (True, True)),
    ]
    scores = score(outcomes)
    assert spans_and_types({"set": {"test": scores}}).rows == [
        ["set", "test", "50.0", "25.0", "33.3", "75.0"]
    ]
    assert scores["raw_precision"] is None


@pytest.mark.parametrize("labels", [{}, {"entities": ["Venus", None]}])
def test_every_marked_span_counts_with_an_entity_or_without(toy_model, tmp_path, labels):
    path = write_set(tmp_path / "set.jsonl", {"text": TEXT, "spans": [VENUS, WELL]} | labels)
    scores = evaluate_path(toy_model, path)
    assert (scores["span_precision"], scores["span_recall"]) == (1, 0.5)
    assert scores["raw_f1"] == (1 if labels else None)
    assert scores["type_accuracy"] is None


def test_evaluate_asks_for_the_chosen_mentions_and_counts_unlinked_ones(
    toy_model, tmp_path, monkeypatch
):
    link, asked = Linker.link, []

    def link_nothing(self, text, spans=None, **options):
        asked.append(options.get("mentions"))
        return link(self, text, spans, **options | {"threshold": 1})

    monkeypatch.setattr(Linker, "link", link_nothing)
    record = {"text": TEXT, "spans": [VENUS], "entities": ["Venus"]}
    scores = evaluate_path(toy_model, write_set(tmp_path / "set.jsonl", record), mentions="names")
    assert "names" in asked
    assert (scores["span_f1"], scores["raw_recall"]) == (1, 0)


def test_a_set_with_candidate_lists_has_no_span_figures(toy_model):
    document = Document(1, TEXT, [(0, 5)], ["Venus"], [[ListedCandidate("Venus")]])
    scores = score(link_labelled(toy_model, [document], "wikipedia"))
    assert (scores["micro"], scores["span_f1"]) == (1, None)


def test_types_are_scored_on_spans_with_a_known_gold_type_linked_or_not(toy_model, tmp_path):
    linked = {"text": f"Ocelot. {context('wildlife')}", "spans": [[0, 6]]}
    records = [linked | {"types": [name]} for name in ("LOC", "place", "PER", "MISC", None)]
    unlinked = {"text": "?!", "spans": [[0, 2]], "types": ["PER"]}  # which gets no type
    path = write_set(tmp_path / "set.jsonl", *records, unlinked)
    result = wikined("evaluate", "--model", toy_model, path, "--mentions", "names", "--json")
    assert json.loads(result.stdout)["type_accuracy"] == pytest.approx(2 / 4)


def test_a_set_is_scored_on_the_kind_of_mentions_that_it_marks():
    names = Document(1, "Al met Bo in 東京", [(0, 2), (7, 9), (13, 15)])
    assert marked_mentions([names]) == "names"
    assert marked_mentions([names, Document(2, "a tram", [(2, 6)])]) == "all"
    assert marked_mentions([Document(1, "Al", [(0, 2)], own_names=["Page"])]) == "all"


def test_a_set_of_spans_alone_can_be_a_data_set_of_a_build(toy_project, tmp_path):
    project = shutil.copytree(toy_project, tmp_path / "project", symlinks=True)
    record = {"text": TEXT, "spans": [VENUS, WELL], "types": ["LOC", None]}
    path = write_set(tmp_path / "set.jsonl", record, record | {"split": "train"})
    params = read_params(project / "params.yaml")
    params["datasets"]["spans"] = str(path)
    YAML().dump(params, project / "params.yaml")
    for stage in ("documents", "tune_finder", "features", "rank", "evaluate", "rank_study"):
        run_stage(project, stage, "spans")
    run_stage(project, "report")
    scores = json.loads((project / "metrics/spans.json").read_text())["test"]
    assert (scores["mentions"], scores["micro"], scores["span_recall"]) == (0, None, 0.5)
    assert "Span F1" in (project / "report.html").read_text()
