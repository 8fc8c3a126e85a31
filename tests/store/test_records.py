"""Records from files as people save them."""

import gzip
import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wikined.store.errors import InputError
from wikined.store.records import json_objects, read_records, whole_number

ROWS = [{"id": "1", "text": 'Café, "Mars"; ok'}, {"id": "2", "text": " two\nlines"}]
CSV = 'id,text\n1,"Café, ""Mars""; ok"\n2," two\nlines"\n'
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)


def saved(tmp_path, name, content):
    data = content if isinstance(content, bytes) else content.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.lower().endswith(".gz") else data)
    return tmp_path / name


def fields(path, **options):
    return [record.fields for record in read_records(path, ["Text", "body"], **options)]


SAME_ROWS = {
    "plain.csv": CSV,
    "packed.CSV.GZ": CSV,
    "excel.csv": '\ufeffsep=;\r\nID ;Text;\r\n1;"Café, ""Mars""; ok";\r\n;;\r\n2;" two\nlines";',
    "titled.csv": "Text\nExport,of May,,\n\n,,\n" + CSV + " \n",
    "padded.csv": 'id, text\r1, "Café, ""Mars""; ok"\r2, " two\nlines"\r',
    "tabs.tsv": 'id\ttext\n1\tCafé, "Mars"; ok\n2\t" two\nlines"\n',
    "lines.jsonl": f"\ufeff\n{JSONL}\n",
    "lines.json": JSONL.replace("\n", "\r\n").replace('"text"', '"TEXT"'),
    "lines.ndjson.gz": JSONL,
    "array.json": json.dumps(ROWS),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "indented.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_form_gives_the_same_records(tmp_path, monkeypatch, name):
    monkeypatch.setattr(json_objects, "_CHUNK", 5)  # so that values cross the window's end
    assert fields(saved(tmp_path, name, SAME_ROWS[name])) == ROWS


def test_parquet_rows_are_numbered(tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(pa.Table.from_pylist(ROWS).rename_columns(["Id", "Text "]), path)
    assert fields(path) == ROWS
    assert list(read_records(path, ["text"]))[1].place == f"{path}, row 2"
    with pytest.raises(InputError, match='no field "title"; the fields are: Id, Text'):
        list(read_records(path, ["title"]))


def test_prose_is_not_taken_for_the_header(tmp_path):
    path = saved(tmp_path, "a.csv", "id;text\n1;sound, text, and pictures")
    assert fields(path) == [{"id": "1", "text": "sound, text, and pictures"}]


def test_a_sentence_is_not_taken_for_the_header_of_one_column(tmp_path):
    texts = ["First.", "Ys had maps,text,and sound", "Ys, text, too", "text;text", "Ur, of old"]
    path = saved(tmp_path, "a.csv", "\n".join(["text", *texts]))
    assert [row["text"] for row in fields(path)] == texts


def test_the_first_line_that_fits_is_the_header(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,text\n1,"Kinds:\nmaps,text,sound"\n2,z')
    assert [row["text"] for row in fields(path)] == ["Kinds:\nmaps,text,sound", "z"]


def test_an_empty_cell_is_a_row_of_one_column_and_an_empty_line_is_none(tmp_path):
    path = saved(tmp_path, "a.csv", 'text\na\n""\n\nz\n')
    assert [row["text"] for row in fields(path, keep_empty=True)] == ["a", "", "z"]
    assert [row["text"] for row in fields(path)] == ["a", "z"]


def test_a_quoted_cell_may_hold_a_line_end_and_a_tab(tmp_path, caplog):
    path = saved(tmp_path, "a.tsv", 'id\ttext\n1\t"a\nb\tc"\n2\tz\n')
    assert [row["text"] for row in fields(path)] == ["a\nb\tc", "z"]
    assert "one row of lines 2 to 3" in caplog.text  # each could be a row of its own


def test_a_date_out_of_range_is_refused_without_a_traceback(tmp_path):
    table = pa.table({"text": ["a"], "when": pa.array([2**50], pa.timestamp("ms"))})
    pq.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(InputError, match="a column that cannot be read"):
        fields(tmp_path / "a.parquet")


def test_text_that_nobody_quoted_stays_as_written(tmp_path):
    texts = ['"Go," he said; so, she went', '"An open quote', "x" * 200_000]
    one_column = saved(tmp_path, "a.csv", "\n".join(["text", *texts]))
    tabs = saved(tmp_path, "a.tsv", "\n1\t".join(["id\ttext", *texts]))
    for path in (one_column, tabs):
        assert [row["text"] for row in fields(path)] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,a\n2,b, c\n3,z", "line 3: 3 cells, but the header has 2"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,z', "line 3: unexpected end of data"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,"z"', "line 3: ',' expected after"),
        ("a.csv", "id,text\n1,a\n2\n3,z", 'line 3: there is no field "text" or "body"'),
        ("a.csv", b"id,text\n1,a\n2,\xe9\n3,z", "line 3: not UTF-8"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "z"}', "line 2: Expecting value"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "\xe9"}\n{"text": "z"}', "line 2: not UTF-8"),
        ("a.jsonl", '[1, 2]\n{"text": "a"}\n{"text": "z"}', "line 1: each line must be"),
        ("a.json", '[{"text": "a"}, null, {"text": "z"}]', "record 2: null is not a JSON object"),
        ("a.json", r'[{"text": "a"}, {"text": "\ud800"}, {"text": "z"}]', "record 2: a \\u escape"),
    ],
)
def test_a_faulty_record_is_refused_or_collected(tmp_path, name, content, message):
    path = saved(tmp_path, name, content)
    with pytest.raises(InputError, match=re.escape(f"{name}, {message}")) as refusal:
        fields(path)
    faults = []
    assert [row["text"] for row in fields(path, on_fault=faults.append)] == ["a", "z"]
    assert list(map(str, faults)) == [str(refusal.value)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id;note\n1;a", 'no field "text" or "body"; the fields are: id, note'),
        ("a.csv", "text,Text\na,b", 'two columns are named "text"'),
        ("a.csv", "id,text\n1,a".encode("utf-16"), "line 1: not UTF-8"),
        ("a.csv", "\n", "is empty"),
        ("a.json", '[{"text": "a"},\n{"text": "b"', "line 2: not valid JSON"),
        ("a.json", '[{"text": "a"}\n', "line 2: expected , or ]"),
        ("a.json", '[{"text": "a"}]\n[{"text": "b"}]', "line 2: more follows the array"),
        ("a.parquet", "text", "not a whole Parquet file"),
        ("a.xls", "text", "not a .csv"),
        ("a.xlsx", "text", "cannot be read as a workbook"),
    ],
)
def test_a_faulty_file_is_always_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fields(saved(tmp_path, name, content), on_fault=[].append)


def test_a_gzip_file_that_ends_early_is_refused(tmp_path):
    path = saved(tmp_path, "a.csv.gz", CSV)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="the gzip file is damaged"):
        fields(path)


def test_whole_numbers_as_programs_write_them():
    assert [whole_number(value) for value in (9, 9.0, " 9", "9.0", "-9")] == [9, 9, 9, 9, -9]
    assert {whole_number(value) for value in (9.5, True, None, "", float("nan"), 1e300)} == {None}
