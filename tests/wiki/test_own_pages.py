"""A knowledge base of one's own."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from made_dumps import rows, run_extract

from wikined.store.errors import InputError

LINK = {"start": 7, "end": 11, "target": "pump"}
PAGES = [
    {"page_id": 4, "title": "iValve", "text": "Fits a pump.", "links": [LINK], "aliases": ["iV"]},
    {"title": "pump", "text": ""},
]
LINES = "".join(json.dumps(page) + "\n" for page in PAGES)
BLANK = {"page_id": None, "links": [], "outside_links": [], "aliases": [], "disambiguation": False}
BLANK["aliases_given"] = True


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("WIKINED_THREADS", "1")


@pytest.mark.parametrize("text", [LINES, "\ufeff" + LINES.replace("\n", "\r\n\r\n"), LINES.strip()])
def test_json_lines_as_people_save_them(text, tmp_path):
    (tmp_path / "kb.jsonl").write_bytes(text.encode())
    run_extract(tmp_path / "kb.jsonl", tmp_path)
    assert rows(tmp_path) == [BLANK | page for page in PAGES]


BLANK |= {"infoboxes": [], "infobox_links": []}


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(PAGES), tmp_path / "kb.parquet")
    run_extract(tmp_path / "kb.parquet", tmp_path)
    assert rows(tmp_path) == [BLANK | page for page in PAGES]
    (tmp_path / "kb.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match="not a whole Parquet file"):
        run_extract(tmp_path / "kb.parquet", tmp_path)


def test_links_without_offsets_are_outside_links(tmp_path):
    links = ["B", {"surface": "see", "target": "C"}]
    (tmp_path / "kb.jsonl").write_text(json.dumps({"title": "A", "text": "a", "links": links}))
    run_extract(tmp_path / "kb.jsonl", tmp_path)
    assert rows(tmp_path)[0]["outside_links"] == [{"surface": "B", "target": "B"}, links[1]]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"title": " "}, '"title" is missing'),
        ({"title": "A\0"}, "control character"),
        ({"text": 5}, '"text" must be a string'),
        ({"text": "\ud800"}, "not UTF-8"),
        ({"aliases": "iV"}, '"aliases" must be a list'),
        ({"links": [LINK | {"end": 99}]}, "12 characters"),
        ({"links": [LINK, LINK | {"start": 9}]}, "overlap"),
        ({"disambiguation": "yes"}, "true or false"),
        ({"page_id": "Q1"}, "whole number"),
    ],
)
def test_faults_are_named_by_line(fault, cause, tmp_path):
    (tmp_path / "kb.jsonl").write_text(LINES + json.dumps(PAGES[0] | fault))
    with pytest.raises(InputError, match=f"kb.jsonl, line 3: .*{cause}"):
        run_extract(tmp_path / "kb.jsonl", tmp_path)
