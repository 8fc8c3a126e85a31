"""`wikined link --per-entity`, and documents that leave no row."""

import json
from pathlib import Path

import pytest

from wikined import InputError
from wikined.store.records import read_records

TEXT = "Zorv  Quax left RDG. The Thames Office wrote to zorv quax and DB_PROD_01 from RDG."
NAMES = ["Zorv  Quax", "RDG", "Thames Office", "zorv quax", "DB_PROD_01"]


@pytest.mark.parametrize("out", ["o.csv", "o.jsonl", "o.parquet", "o.xlsx"])
def test_each_thing_of_each_document_has_one_row(command, things_model, out):
    starts = [*map(TEXT.index, NAMES), TEXT.rindex("RDG")]
    spans = [
        [start, start + len(name)] for start, name in zip(starts, [*NAMES, "RDG"], strict=True)
    ]
    records = [{"text": TEXT, "spans": spans, "count": "x"}, {"text": "We rang the Thames Office."}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    command(
        "link", "--model", things_model, "a.jsonl", "--per-entity", "--keep=count", "--out", out
    )
    columns = ["id", "name", "entity_id", "count", "start", "input_count"]
    rows = [record.fields for record in read_records(Path(out), ["name"])]
    assert [["" if row[c] is None else str(row[c]) for c in columns] for row in rows] == [
        ["1", "Thames Office", "o-2", "3", "16", "x"],
        ["1", "Zorv Quax", "", "2", "0", "x"],
        ["1", "DB_PROD_01", "007", "1", "62", "x"],
        ["2", "Thames Office", "o-2", "1", "12", ""],
    ]


def test_an_explanation_does_not_fit(command, things_model):
    with pytest.raises(InputError, match="does not go with --per-entity"):
        command("link", "--model", things_model, "--per-entity", "--explain")


def test_documents_without_a_row_are_counted(command, things_model):
    Path("a.csv").write_text("text\nThames Office\nnothing here\n")
    said = command("link", "--model", things_model, "a.csv", "--out=o.csv").err
    assert "1 of 2 documents have no mention" in said and "wikined match" in said
