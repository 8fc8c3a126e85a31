"""`wikined match` and `Linker.match`."""

import csv
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import catalogues
from toy_wiki import sentence_about
from wikined import InputError, Linker
from wikined.app import match, tables
from wikined.linking.results import Match
from wikined.store.records import read_records
from workbooks import workbook_rows, write_workbook

ORDERS = 'Nr,Item,Status,\n007,thames office,open,\n008,,,\n009\n010,"qqq, jjj",late,\n'
BRANCHES = """\
id,name,City,Manager's pay
b-1,Corner Bakery,Zwolle,48213
b-2,Corner Bakery,São Tomé,51977
b-3,Harbour Mill,Leeds,60345
"""


@pytest.fixture(scope="module")
def branches_model(tmp_path_factory):
    return catalogues.build(tmp_path_factory.mktemp("branches"), BRANCHES)


@pytest.mark.parametrize("out", ["o.csv", "o.tsv.gz", "o.xlsx", "o.jsonl", "o.parquet"])
def test_every_row_comes_back_as_it_was(command, things_model, monkeypatch, out):
    monkeypatch.setattr(match, "_BATCH_ROWS", 3)
    Path("a.csv").write_text(ORDERS)
    said = command("match", "--model", things_model, "a.csv", "--column", "item", "--out", out).err
    records = list(read_records(Path(out), ["nr"]))
    assert list(records[0].header[:5]) == ["Nr", "Item", "input_Status", "entity", "entity_id"]
    columns = ["nr", "item", "input_status", "entity_id", "status"]
    assert [[record.fields[name] or "" for name in columns] for record in records] == [
        ["007", "thames office", "open", "o-2", "match"],
        ["008", "", "", "", "none"],
        ["009", "", "", "", "none"],
        ["010", "qqq, jjj", "late", "", "none"],
    ]
    assert said.endswith("1 matched, 0 to review, 3 with no match\n")


def test_columns_without_a_header_keep_their_places(command, things_model):
    write_workbook(
        Path("a.xlsx"),
        List=[
            [None, "Item", None, "Nr"],
            [None, "a", None, "1"],
            ["x", "b", None, "2"],
            [None, "c", "y", "3"],
        ],
    )
    command("match", "--model", things_model, "a.xlsx", "--column=item", "--out=o.csv")
    assert Path("o.csv").read_text().startswith('"column 1","Item","column 3","Nr","entity"')


def test_no_match_is_not_rounded_up_to_a_confidence_for_review():
    assert match._answer(Match("a", "A", "1", 0.09998, "none", ()), [])["confidence"] == 0.0999


def test_parquet_keeps_its_types(command, things_model):
    table = pa.table({"nr": pa.array([7, None], pa.int16()), "item": ["RDG", None]})
    pq.write_table(table, "a.parquet")
    command("match", "--model", things_model, "a.parquet", "--column=item", "--out=o.parquet")
    assert pq.read_table("o.parquet", columns=["nr", "item"]) == table


def test_text_stays_text_in_a_workbook(command, things_model):
    cells = ["=1+1", "{=A1}", "https://a.example/", "<r><t>x</t></r>", "a\rb\x07", " 1e5 "]
    Path("a.jsonl").write_text("\n".join(json.dumps({"item": cell}) for cell in cells))
    command("match", "--model", things_model, "a.jsonl", "--column=item", "--out=o.xlsx")
    assert [row.fields["item"] for row in read_records(Path("o.xlsx"), ["item"])] == cells


def test_a_table_that_no_sheet_holds_is_refused(command, things_model, monkeypatch):
    monkeypatch.setattr(tables, "_SHEET_ROWS", 3)
    Path("a.csv").write_text(ORDERS)
    with pytest.raises(InputError, match="row 4 does not fit a workbook"):
        command("match", "--model", things_model, "a.csv", "--column=item", "--out=o.xlsx")
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--column=name"], 'no field "name"; the fields are: nr, item, status'),
        (["--column=item", "--with=city"], 'no field "city"'),
        (["--column=item", "--out=a.csv"], "would overwrite the input"),
        (["--column=item", "--types=planet"], "types must be among"),
    ],
)
def test_a_faulty_command_is_refused(command, things_model, options, message):
    Path("a.csv").write_text(ORDERS)
    with pytest.raises(InputError, match=message):
        command("match", "--model", things_model, "a.csv", *options)
    assert Path("a.csv").read_text() == ORDERS


def test_other_columns_choose_between_namesakes(command, branches_model):
    towns = ["sao tome", "ZWOLLE", "Leeds", ""]
    Path("a.csv").write_text("\n".join(["shop,town", *(f"Corner Bakery,{t}" for t in towns)]))
    out = command("match", "--model", branches_model, "a.csv", "--column=shop", "--with=town").out
    rows = list(csv.DictReader(out.splitlines()))
    assert [row["status"] for row in rows] == ["match", "match", "review", "review"]
    assert [row["entity_id"] for row in rows[:2]] == ["b-2", "b-1"]
    assert rows[0]["runner_up_1"] == "Corner Bakery [b-1]"


def test_other_columns_cannot_be_read_in_the_model(branches_model):
    stored = b"".join(path.read_bytes() for path in branches_model.rglob("*") if path.is_file())
    assert b"Corner Bakery" in stored
    assert not any(cell in stored.lower() for cell in (b"zwolle", b"48213", b"60345"))


def test_other_columns_outlast_a_build_on_the_model(branches_model, tmp_path):
    rows = "id,name,city\nb-2,Corner Bakery,Graz\n"
    linker = Linker(catalogues.build(tmp_path, rows, base={"model": str(branches_model)}))
    matches = linker.match(["Corner Bakery"] * 3, ["Zwolle", ["", "Graz"], "São Tomé"])
    assert [found.entity_id for found in matches[:2]] == ["b-1", "b-2"]
    assert [found.status for found in matches] == ["match", "match", "review"]


def test_a_wiki_reads_the_other_columns(toy_model):
    topics = [sentence_about("it", topic) for topic in ("sky", "chemistry")]
    matches = Linker(toy_model).match(["Mercury", "Mercury"], topics)
    assert [found.entity for found in matches] == ["Mercury (planet)", "Mercury (element)"]


def test_python_takes_a_column_with_gaps_but_no_string(things_model):
    linker = Linker(things_model)
    matches = linker.match(["RDG", None, float("nan"), " ", "RDG " * 500])
    assert [found.entity for found in matches] == ["Thames Office", None, None, None, None]
    assert matches[0].to_dict()["candidates"][0]["entity_id"] == "o-2"
    with pytest.raises(InputError, match="names must be a list or a column, not a str"):
        linker.match("RDG")
    with pytest.raises(InputError, match="2 names, but the context has 1"):
        linker.match(["RDG", "RDG"], ["river"])


def test_link_reads_and_writes_workbooks(command, things_model):
    write_workbook(Path("a.xlsx"), Notes=[["Id", "Text"], ["007", "We rang the Thames Office."]])
    command("link", "--model", things_model, "a.xlsx", "--out", "o.xlsx")
    [row] = workbook_rows("o.xlsx")
    assert (row["id"], row["start"], row["entity_id"]) == ("007", 12, "o-2")
