import json
import shutil

import numpy as np
import pytest
from ruamel.yaml import YAML

import toy_wiki
from stages_in_process import run_stage
from wikined import Linker
from wikined.evaluation.outcomes import Outcome, Prediction
from wikined.evaluation.report.findings import Findings
from wikined.evaluation.report.page import render
from wikined.evaluation.report.setting import Corpus, Setting
from wikined.evaluation.report.vector_map import Point
from wikined.evaluation.scores import score
from wikined.learning.stored_documents import write_documents
from wikined.linking.documents import Document, ListedCandidate
from wikined.store.params import read_params

BOXES = "all => all.map(one => one.getBoundingClientRect().toJSON()).filter(box => box.width)"
PHONE, DESKTOP = 390, 1200


def opened(browser, width, report):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content(report)
    return page


def planted_report():
    """Its map has nine clusters in three rows, so those of a row share their heights."""
    error = Prediction("a", "test", 0, 1, *"bcde", True, 2, 2, "f", 0.5, "f", 0.5, "other")
    clusters = np.arange(72) % 9
    noise = np.random.default_rng(0).normal(0, 0.05, (72, 2))
    places = np.stack(np.divmod(clusters, 3), axis=1) + noise
    points = [
        Point(f"entity {number} of cluster {cluster}", True, *places[number], cluster)
        for number, cluster in enumerate((clusters + 1).tolist())
    ]
    findings = Findings(
        Corpus("Wikipedia", "en", 30_000, 50_000_000, 700_000),
        params={},
        linking={"wikipedia": {"test": score([Outcome([error], None)] * 3)}},
        settings={"wikipedia": Setting("wikipedia")},
        studies={"wikipedia": {"base": {"test": {"micro": 0.5, "macro": 0.5}}}},
        predictions={"wikipedia": [error]},
        importance={"wikipedia": {"other_words_close_fit": 1.0}},
        points=points,
    )
    return render(findings)


def centres(locator):
    boxes = locator.evaluate_all(BOXES)
    return np.array([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes])


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_every_figure_and_label_can_be_read(browser, width):
    page = opened(browser, width, planted_report())
    assert page.locator(".reading b").bounding_box()["y"] < 800
    page.get_by_text("The other words of its title").click()
    assert page.locator(".share small").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert all(box["right"] <= width for box in page.locator("td, svg text").evaluate_all(BOXES))
    names = page.get_by_text("of cluster").evaluate_all(BOXES)
    assert len(names) == 72 and all(box["height"] >= 11 for box in names)


def test_on_a_phone_the_map_keeps_its_clusters(browser):
    page = opened(browser, PHONE, planted_report())
    assert page.locator(".map:visible").bounding_box()["height"] < 400
    assert page.locator(".map:visible text").all_text_contents() == list("123456789")
    dots, numbers = centres(page.locator(".map circle")), centres(page.locator(".map text"))
    nearest_number = np.linalg.norm(dots[:, None] - numbers, axis=2).argmin(axis=1)
    assert nearest_number.tolist() == (np.arange(72) % 9).tolist()
    for cluster in range(1, 10):
        listed = page.locator(f".clusters li[value='{cluster}']").inner_text()
        assert listed.count("of cluster") == listed.count(f"of cluster {cluster}") == 8


@pytest.fixture(scope="module")
def build(paper_model, tmp_path_factory):
    """With Wikidata ids, and three sets whose names tell nothing of how they are scored.

    `first` trains a ranker, and labels a name that the wiki lacks. `second` brings candidates.
    """
    folder = tmp_path_factory.mktemp("report") / "build"
    shutil.copytree(paper_model.parent, folder, symlinks=True)
    records = list(map(json.loads, (folder / "own.jsonl").read_text().splitlines()))
    text = toy_wiki.sentence_about("Zorbatek", "sky")
    nickname = {"text": text, "spans": [[0, 8]], "entities": ["Venus"]}
    records += [nickname | {"split": split} for split in ("train", "train", "dev", "test")]
    (folder / "first.jsonl").write_text("\n".join(map(json.dumps, records)))
    lists = [[ListedCandidate("Linux"), ListedCandidate("Venus")]]
    write_documents(folder / "second.parquet", [Document("a", text, [(0, 8)], ["Venus"], lists)])

    params = read_params(folder / "params.yaml") | {"wordsim": {}}
    params["features"]["set"] = "extended"  # only its rankers keep labelled names
    params["rank"]["trees"] = 20
    added = {"first": "first.jsonl", "second": "second.parquet"}
    params["datasets"] = {"wikipedia": params["datasets"]["wikipedia"]} | added
    YAML().dump(params, folder / "params.yaml")
    for name in params["datasets"]:
        training = ("documents", "tune_finder", "features", "rank") if name in added else ()
        for stage in (*training, "evaluate", "rank_study"):
            run_stage(folder, stage, name)
    run_stage(folder, "report")
    return folder


@pytest.mark.parametrize("name", ["wikipedia", "first"])
def test_the_study_ends_at_the_figures_of_the_saved_linker(build, name):
    study = json.loads((build / f"metrics/study/{name}.json").read_text())
    scores = json.loads((build / f"metrics/{name}.json").read_text())
    assert list(study)[-2:] == ["+coherence", "two-step"]
    assert study["base"]["test"]["micro"] < study["two-step"]["test"]["micro"]
    for split in ("dev", "test"):
        for measure in ("micro", "macro"):
            assert study["two-step"][split][measure] == scores[split][measure]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_builds_report_says_how_each_set_was_scored(browser, build, width):
    [nickname] = Linker(build / "model", ranker="first").link("Zorbatek", [(0, 8)])
    assert nickname.entity == "Venus" and nickname.wikidata_id
    page = opened(browser, width, (build / "report.html").read_text(encoding="utf-8"))
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".warning").is_visible() and not page.locator(".from-paper").count()
    wikipedia, first, second = page.locator(".setting").all_inner_texts()
    assert (
        "held out" in wikipedia and "its own" in wikipedia and "dictionary of names." in wikipedia
    )
    assert "its own" in first and "the training labels added" in first and "held out" not in first
    assert "that of wikipedia" in second and "lists that come with the set" in second
    assert "only the paper's features" in second and "the extended features" in first

    ends = page.locator(".study tr:last-child td[data-column='test micro']").all_inner_texts()
    assert [f"{end}%" for end in ends] == page.locator(".reading b").all_inner_texts()[:2]
