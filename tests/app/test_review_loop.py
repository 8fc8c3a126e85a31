"""From the output of `match` or `link`, through a review, to a model that has learnt from it."""

import csv
import json
from itertools import product
from pathlib import Path

import pytest

import catalogues
from catalogues import THINGS
from command import wikined
from toy_wiki import SENSES, sentence_about
from wikined import Linker
from wikined.datasets.detect import read_dataset
from workbooks import edit_workbook, workbook_rows, write_workbook

MATCHED = "entity,entity_id,confidence,status,suggested,query,query_with\n"


@pytest.mark.slow
def test_a_workbook_is_matched_reviewed_and_learnt(command):
    stock = [["SKU", "Product Name"], ["007", "Kiln Glove Red"], ["008", "Kiln Glove Blue"]]
    write_workbook(Path("stock.xlsx"), Stock=[*stock, ["009", "Tongs"]])
    items = ["kiln glove red", "Kiln Glove Navy", "tongs", "Kiln Glove Navy", "the grabber"]
    write_workbook(Path("orders.xlsx"), Orders=[["Item"], *([item] for item in items)])
    wikined("build", "stock.xlsx", "--columns", "name=Product Name,id=SKU", "--out", "stock")
    match = ["match", "--model=stock/model", "orders.xlsx", "--column=Item", "--out"]
    command(*match, "first.xlsx")
    assert workbook_rows("first.xlsx")[2]["entity_id"] == "009"

    edits = {
        1: {"entity_id": "008", "entity": "Kiln Glove Blue", "status": "match"},
        2: {"entity": None},
        4: {"entity": "Tongs"},
    }
    edit_workbook("first.xlsx", edits)
    wikined("build", "--out", "stock", "-S", "++datasets.review=first.xlsx")
    said = command(*match, "second.xlsx").err
    answers = [row["entity_id"] for row in workbook_rows("second.xlsx")]
    assert answers == ["007", "008", None, "008", "009"]
    assert said == "4 matched, 0 to review, 1 with no match\n"
    # The second sheet holds the first one's decisions, so it can take its place.
    assert [row.entities for row in read_dataset(Path("second.xlsx"))] == [[a] for a in answers]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ("Kiln,007,0.9,match", ["007"]),
        ("Kiln,7,0.9,match", ["007"]),
        ("Kiln,007,0.5,review", ["007"]),
        ("Vat,007,0.9,match", ["Vat"]),
        ("Vat [8],007,0.9,match", ["Vat [8]"]),
        ("Kiln,8,0.9,match", ["8"]),
        (",8,0.9,match", ["8"]),
        ("Vat,,0.9,match", ["Vat"]),
        (",007,0.9,match", [None]),
        ("Kiln,,0.9,match", [None]),
        ("Kiln,007,0.9,None", [None]),
        ("Kiln,007,0.01,match", ["007"]),
        ("Vat,007,0.01,none", ["Vat"]),
        ("Kiln,007,0.01,none", []),
    ],
)
def test_whichever_cell_was_changed_is_the_correction(tmp_path, cells, labels):
    other = "Vat,8,0.9,match,Vat [8],vat,\n"
    (tmp_path / "a.csv").write_text(f"{MATCHED}{other}{cells},Kiln [007],'+kiln,Graz\n")
    _, *documents = read_dataset(tmp_path / "a.csv")
    found = [(row.text, row.spans, row.entities, row.split) for row in documents]
    assert found == [("+kiln, Graz", [(0, 5)], [label], "train") for label in labels]


def reviewed_build(tmp_path, records, rows=THINGS):
    return Linker(catalogues.build(tmp_path / "again", rows, labels=records))


def test_none_holds_until_the_catalogue_has_the_thing(tmp_path):
    row = {
        "query": "Thames Annex",
        "entity": "",
        "status": "match",
        "suggested": "Thames Office [o-2]",
    }
    [found] = reviewed_build(tmp_path, [row]).match(["Thames Annex"])
    assert (found.entity, found.status) == (None, "none")
    [found] = reviewed_build(tmp_path, [row], THINGS + "p-4,Thames Annex,,,,\n").match(
        ["Thames Annex"]
    )
    assert (found.entity_id, found.status) == ("p-4", "match")


def test_a_decision_holds_for_its_own_context_alone(tmp_path):
    row = {"query": "Orla Fenwick", "query_with": "Quornby", "entity_id": "e-2", "entity": ""}
    linker = reviewed_build(tmp_path, [row | {"status": "", "suggested": "Orla Fenwick [e-1]"}])
    reviewed, other = linker.match(["Orla Fenwick"] * 2, ["Quornby", "payroll and invoices"])
    assert (reviewed.entity_id, reviewed.confidence, other.entity_id) == ("e-2", 1, "e-1")
    files = (path for path in (tmp_path / "again/model").rglob("*") if path.is_file())
    assert not any(b"quornby" in path.read_bytes().lower() for path in files)


def test_a_choice_between_namesakes_does_not_overrule_a_sentence(tmp_path):
    row = {"query": "Orla Fenwick", "entity_id": "e-2", "entity": "", "status": "review"}
    linker = reviewed_build(tmp_path, [row | {"suggested": "Orla Fenwick [e-1]"}])
    assert linker.match(["Orla Fenwick"])[0].entity_id == "e-2"
    text = "Orla Fenwick, our accountant, handles payroll and invoices."
    assert catalogues.ids(linker, text) == [("Orla Fenwick", "e-1")]


@pytest.mark.parametrize("keep", [[], ["--keep=text"]])
@pytest.mark.parametrize("out", ["links.csv", "links.jsonl"])
def test_the_corrected_output_of_link_teaches(command, things_model, tmp_path, keep, out):
    text = "We moved DB_PROD_01 from the Thames Office to the Coastal Office."
    Path("a.jsonl").write_text(json.dumps({"text": text}))
    command("link", "--model", things_model, "a.jsonl", *keep, "--out", out)
    with Path(out).open() as file:
        records = list(csv.DictReader(file) if out.endswith("csv") else map(json.loads, file))
    first, second, _ = records[0].get("mentions", records)
    first["entity_id"], second["entity"] = "s-2", None
    found = catalogues.ids(reviewed_build(tmp_path, records), text)
    assert found == [("DB_PROD_01", "s-2"), ("Coastal Office", "o-1")]


def test_a_review_teaches_a_wiki_through_its_base(toy_model, tmp_path):
    [before] = Linker(toy_model).match(["Mercury"])
    right = before.candidates[1].entity
    row = {"query": "Mercury", "entity": right, "status": "review", "suggested": before.entity}
    model = catalogues.build(tmp_path, labels=[row], base={"model": str(toy_model)})
    assert Linker(model).match(["Mercury"])[0].entity == right
    for topic, entity in SENSES["Mercury"].items():
        assert Linker(model).link(sentence_about("Mercury", topic))[0].entity == entity


def test_evaluate_scores_the_linker_as_it_is_deployed(command, things_model):
    labels = [("Thames Office", "o-2"), ("DB_PROD_02", "s-2"), ("Orla Fenwick", None)]
    records = [catalogues.labelled(name, (name, gold)) for name, gold in labels]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    Path("fixes.csv").write_text("action,name,entity\nblock,DB_PROD_02,\n")

    def scores(*options):
        return json.loads(command("evaluate", "--model", things_model, "a.jsonl", *options).out)

    loose = scores("--json", "--threshold=0", "--precision=0.9")
    assert (loose["given_precision"], loose["given_recall_at_threshold"]) == (2 / 3, 1)
    strict = scores("--json", "--threshold", loose["given_threshold"])
    assert (strict["given_precision"], strict["given_recall"]) == (1, 1)
    assert scores("--json", "--threshold", loose["raw_threshold"])["raw_precision"] == 1
    assert scores("--json", "--corrections=fixes.csv")["given_recall"] == 0.5


def test_a_build_says_which_of_too_few_labels_it_counted(tmp_path, capsys):
    splits = ["train", "dev", "dev", "test", "test", "test"]
    records = [catalogues.labelled("RDG", ("RDG", "o-2"), split=split) for split in splits]
    reviewed_build(tmp_path, records)
    said = capsys.readouterr().err
    assert "1 in train and 2 in dev" in said and "3 in test" in said


def test_rejections_make_names_of_their_kind_less_sure(tmp_path):
    names = [*map("".join, product("BDFGKLMNPRST", "aeiou", ["lford", "nwick", "rmere", "sdale"]))]
    rows = "\n".join(["name", *(f"{name} Hotel" for name in names)])
    *rejected, unseen = (f"{name} Hotel (bar)" for name in names)
    answers = [(name, "") for name in rejected] + [(f"{n} Hotel",) * 2 for n in names]
    records = [
        {
            "query": name,
            "entity": entity,
            "status": "match",
            "suggested": name.removesuffix(" (bar)"),
        }
        for name, entity in answers
    ]
    [before] = reviewed_build(tmp_path, None, rows).match([unseen])
    [after] = reviewed_build(tmp_path, records, rows).match([unseen])
    assert before.entity == after.entity and after.confidence < before.confidence / 2
