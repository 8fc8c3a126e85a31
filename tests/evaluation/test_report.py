import re
from collections import defaultdict
from itertools import combinations, cycle, islice

import numpy as np
import pytest
from lxml import html

import catalogues
from catalogues import labelled
from stages_in_process import run_stage
from toy_wiki import sentence_about
from wikined import Linker
from wikined.app.project.summary import what_was_built
from wikined.evaluation.outcomes import Outcome, Prediction
from wikined.evaluation.report.charts import line_chart, read_series
from wikined.evaluation.report.findings import Findings
from wikined.evaluation.report.page import render
from wikined.evaluation.report.setting import Corpus, Setting
from wikined.evaluation.report.vector_map import Point, lay_out
from wikined.evaluation.scores import reliability, score
from wikined.linking.wikipedia.features import FEATURES

MARKUP = "</p></svg><script>alert(1)</script><img src=x> &amp; {{ 7 * 7 }} \"'"


LARGE = Corpus("enwiki", "en", articles=30_000, words=50_000_000, entities=700_000)
TOY = LARGE._replace(articles=106)


def report_with(text):
    error = Prediction(text, "test", 0, 1, *[text] * 4, True, 2, 2, text, 0.5, text, 0.5, "other")
    findings = Findings(
        corpus=LARGE._replace(site=text),
        settings={text: Setting(f"other {text}")},
        params={text: text},
        linking={text: {"test": score([Outcome([error], None)])}},
        studies={text: {text: {"test": {"micro": 0.5, "macro": 0.5}}}},
        wordsim={text: {"spearman": None, "coverage": 0.0, "pairs": 353}},
        relatedness={text: {"spearman": 0.25, "wlm_spearman": 0.125, "coverage": 1.0}},
        predictions={text: [error]},
        unresolved={text: {text: 1}},
        importance={text: {"prior": 0.25, "max_prior": 0.25, "coherence_near_fit": 0.375}},
        losses={text: [(0, 2.0), (1, 1.0)]},
        points=[Point(text, True, 5, 5, 1)],
    )
    return html.fromstring(render(findings))


def rows_of(page):
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_document_text_and_titles_stay_text():
    plain, marked_up = report_with("plain"), report_with(MARKUP)
    assert [(e.tag, e.keys()) for e in marked_up.iter()] == [
        (e.tag, e.keys()) for e in plain.iter()
    ]
    assert marked_up.find(".//mark").text == MARKUP
    assert marked_up.find(".//mark").getparent().text_content() == f"…{MARKUP * 3}…"


def report_of(setting, mentions, corpus=LARGE, **findings):
    """A set called `aida`, with a quarter of its mentions right and half of unknown entities."""
    right = Prediction("a", "test", 0, 1, *"bcde", True, 1, 2, "e", 0.5, "f", 0.5, None)
    wrong = right._replace(gold_rank=2, entity="f", error="other")
    unknown = wrong._replace(gold_in_kb=False, gold_rank=None, error="gold_not_in_kb")
    predictions = list(islice(cycle([right, wrong, unknown, unknown]), mentions))
    linking = {"aida": {"test": score([Outcome(predictions, None)])}}
    studies = {"aida": {"two-step": linking["aida"]}}
    found = Findings(corpus, {}, linking, {"aida": setting}, studies, **findings)
    return html.fromstring(render(found))


def words_of(page, kind):
    return " ".join(" ".join(part.text_content() for part in page.find_class(kind)).split())


@pytest.mark.parametrize(
    ("setting", "mentions", "corpus", "figure"),
    [
        (Setting("aida", has_lists=True), 4485, LARGE, "93.1"),
        (Setting("aida"), 1020, LARGE, "85.2"),
        (Setting("aida"), 4485, LARGE, None),
        (Setting("aida", has_lists=True), 1020, LARGE, None),
        (Setting("aida", is_held_out=True), 1020, LARGE, None),
        (Setting("wikipedia", has_lists=True), 4485, LARGE, None),
        (Setting("aida", has_lists=True), 4485, TOY, None),
        (Setting("aida", has_lists=True), 4485, LARGE._replace(language="de"), None),
    ],
)
def test_the_papers_accuracy_stands_only_beside_the_same_test(setting, mentions, corpus, figure):
    page = report_of(setting, mentions, corpus)
    theirs = page.xpath("//*[@class='from-paper']/td[contains(@data-column, 'icro')]/text()")
    if figure:
        assert theirs[0] == theirs[-1] == figure  # in the table, and at the end of the study
        assert "This set compares with the paper" in words_of(page, "comparison")
    else:
        assert not theirs and "No figure of the paper" in words_of(page, "comparison")


@pytest.mark.parametrize("corpus", [LARGE, TOY])
def test_the_papers_figures_for_vectors_stand_only_beside_its_sets(corpus):
    wordsim = {name: {"spearman": 0.5, "coverage": 1, "pairs": int(name)} for name in ("353", "9")}
    ranked = {"map": 0.5, "coverage": 1}
    relatedness = {"large": ranked | {"pairs": 301_000}, "small": ranked | {"pairs": 400}}
    rows = rows_of(report_of(Setting("aida"), 4, corpus, wordsim=wordsim, relatedness=relatedness))
    theirs = [(row[0], row[-1]) for row in rows if {"0.66", "0.52", "0.48"} & set(row)]
    expected = [("353", "0.67"), ("Paper, on large", "0.52"), ("Paper, on large", "0.48")]
    assert theirs == (expected if corpus is LARGE else [])


def test_a_low_accuracy_is_explained_and_a_toy_is_called_one():
    toy = report_of(Setting("aida"), 8, TOY)
    assert "too small" in words_of(toy, "warning")
    assert not report_of(Setting("aida"), 8).find_class("warning")
    for words in ("25.0% of 8 mentions", "could pass 50.0%", "For 50.0% of all mentions"):
        assert words in words_of(toy, "reading")


def test_importance_is_by_group_with_the_meaning_of_each_feature():
    first, second = report_with("ours").find_class("importance")
    assert [one.text for one in first.find("summary")] == [
        "How often the name means it",
        None,
        "50.0",
    ]
    assert [one.text for one in first.iter("code")] == ["prior", "max_prior"]
    assert second.find(".//small").text == FEATURES["coherence_near_fit"].meaning


def headings_of(**findings):
    page = html.fromstring(
        render(Findings(LARGE, {}, settings=defaultdict(lambda: Setting("wikipedia")), **findings))
    )
    sections = [one.get("id") for one in page.iter("h2")]
    assert [link.get("href")[1:] for link in page.iterfind(".//nav/a")] == sections
    return page, sections


@pytest.mark.parametrize("splits", [None, {}, {"test": score([])}])
def test_a_build_without_labels_says_that_nothing_was_measured(splits):
    names = [] if splits is None else ["wikipedia"]
    empty = {name: {} for name in names}
    page, sections = headings_of(
        linking=dict.fromkeys(names, splits),
        predictions={name: [] for name in names},
        **dict.fromkeys(["studies", "importance", "unresolved"], empty),
    )
    assert sections == ["accuracy", "params"]
    assert "has not been measured" in page.text_content() and not rows_of(page)


def test_a_set_with_only_spans_has_only_span_scores():
    scores = score([]) | {"span_precision": 0.5, "span_recall": 0.25, "span_f1": 1 / 3}
    page, sections = headings_of(linking={"names": {"test": scores}}, studies={"names": {}})
    assert sections == ["accuracy", "spans", "params"]
    assert rows_of(page)[1:] == [["names", "test", "50.0", "25.0", "33.3"]]


def test_the_calibration_curve_leaves_out_the_split_that_it_was_fitted_on():
    wrong = Prediction("a", "test", 0, 1, *"bcde", True, 2, 2, "f", 0.5, "f", 0.5, "other")
    fitted = wrong._replace(split="dev", entity=wrong.gold)
    assert reliability([fitted, wrong]) == [(0.5, 0, 1)]
    assert reliability([fitted]) == [(0.5, 1, 1)]


def test_a_curve_is_scaled_to_its_axes(tmp_path):
    (tmp_path / "loss.csv").write_text("epoch,word,graph\n0,4,\n1,,\n2,1,\n")
    chart = line_chart(read_series(tmp_path / "loss.csv"))
    assert chart.lines == {"word": "0.0,0.0 400.0,165.0"}
    assert (chart.y_ticks[0], chart.y_ticks[-1]) == ((220, "0"), (0, "4"))


def test_the_map_keeps_planted_groups_together():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(4), 5)
    vectors = np.eye(20)[groups] + 0.05 * random.normal(size=(20, 20))
    places = lay_out(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    distances = {True: [], False: []}
    for a, b in combinations(range(20), 2):
        distances[groups[a] == groups[b]].append(np.linalg.norm(places[a] - places[b]))
    assert max(distances[True]) < min(distances[False])


def test_a_builds_report_is_whole_and_loads_nothing(toy_project):
    page = html.fromstring((toy_project / "report.html").read_text(encoding="utf-8"))
    assert ["wikipedia", "test"] in [row[:2] for row in rows_of(page)]
    assert "too small" in page.text_content() and not page.find_class("from-paper")
    assert len(page.findall(".//polyline")) == 3 + 2  # the objectives, then calibration
    assert len(page.findall(".//circle")) > 20
    assert page.find_class("bar")
    assert not page.xpath(
        "//script | //link | //*[@src] | //*[@href][not(starts-with(@href, '#'))]"
    )


def test_parameters_show_files_without_their_folders():
    params = {"dump": "/home/ada/wiki.xml", "datasets": {"own": "../ada/labels/"}, "dim": 300}
    page = render(Findings(LARGE, params, linking={}, settings={}))
    shown = html.fromstring(page).find(".//pre").text
    assert shown == "{'datasets': {'own': 'labels'}, 'dim': 300, 'dump': 'wiki.xml'}"


def catalogue_report(folder, records, **sections):
    """The report of the firm's catalogue on these records, and the build's closing words."""
    catalogues.build(folder, catalogues.THINGS, labels=records, **sections)
    for stage in ("evaluate", "catalogue/set_report"):
        run_stage(folder, stage, "own")
    page = html.fromstring((folder / "reports/own.html").read_text(encoding="utf-8"))
    return page, " ".join(what_was_built(folder))


OF_THINGS = [
    labelled("Ask the Coastal Office.", ("Coastal Office", "o-1"), split="test"),
    labelled("Orla Fenwick handles payroll.", ("Orla Fenwick", "e-2"), split="test"),
]


def test_a_catalogues_report_has_its_scores_and_tells_namesakes_apart(tmp_path):
    page, closing = catalogue_report(tmp_path, OF_THINGS)
    assert "knows the 9 rows of a catalogue" in page.text_content()
    assert "right entity for 50.0% of 2 mentions" in words_of(page, "reading")
    assert "No set of this build has labels" in words_of(page, "setting")
    assert re.search("Gold: .*e-2.*Chosen: .*e-1", words_of(page, "error"))
    assert not re.search("paper|too small|wiki's ranker", page.find("body").text_content())
    assert f"Its scores are in {tmp_path}/reports/own.html." in closing


def test_a_catalogues_report_names_what_taught_it_and_the_split_without_errors(tmp_path):
    right = OF_THINGS[0]
    records = [right | {"split": "train"}, right | {"split": "dev"}, *OF_THINGS]
    page, _ = catalogue_report(tmp_path, records)
    assert "labels and reviews of own have added names" in words_of(page, "setting")
    assert "No errors in dev." in words_of(page, "note")


def test_a_set_that_only_teaches_is_not_said_to_have_scores(tmp_path):
    page, closing = catalogue_report(tmp_path, [OF_THINGS[0] | {"split": "train"}])
    assert "The accuracy on own has not been measured" in page.text_content()
    assert "scores" not in closing.replace(str(tmp_path), "")


def test_a_report_on_a_base_with_wikidata_ids_names_both_rankers(paper_model, tmp_path):
    text = sentence_about("Mercury", "chemistry")
    mercury = Linker(paper_model).link(text)[0]
    assert mercury.wikidata_id
    records = [OF_THINGS[0], labelled(text, (mercury.text, mercury.entity), split="test")]
    page, _ = catalogue_report(tmp_path, records, base={"model": str(paper_model)})
    assert "right entity for 100.0% of 2 mentions" in words_of(page, "reading")
    assert "100.0–100.0" not in page.text_content()
    assert re.search(
        "Catalogue: .* The wiki's ranker: that of wikipedia", words_of(page, "setting")
    )
