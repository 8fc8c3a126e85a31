"""Reading a catalogue's rows."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wikined import InputError
from wikined.learning.catalogue.rows import (
    are_linked_pages,
    check_catalogue,
    describe_others,
    read_entries,
)

ROW = {"id": 7, "name": "Zentrix", "description": "A compiler.", "aliases": ["ZX", "Zen, the"]}
ENTRY = {
    "id": "7",
    "title": "Zentrix",
    "aliases": ["ZX", "Zen, the"],
    "type": None,
    "url": None,
    "description": "A compiler.",
    "same_as": None,
    "text": "A compiler.",
    "links": [],
}


def written(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    return [tmp_path / name]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,name,description,aliases\n7,Zentrix,A compiler.,"ZX|Zen, the"\n'),
        (
            "a.csv",
            "Our tools\n\nID;Name;Description;Aliases\r\n;;;\r\n"
            "7;Zentrix;A compiler.;ZX | Zen, the|\r\n",
        ),
        ("a.csv", "id,title,text,aliases\n7, Zentrix ,A compiler.,\"['ZX', 'Zen, the']\"\n"),
        (
            "a.tsv",
            "id\tname\tdescription\taliases\tprice\n7\tZentrix\tA compiler.\tZX|Zen, the\t9\n",
        ),
        (
            "a.csv",
            'id,name,text,aliases\n7,Zentrix,A compiler.,"ZX|Zen, the"\nID,Name,Text,Aliases',
        ),
        ("a.jsonl", json.dumps(ROW)),
        ("a.jsonl", json.dumps(ROW | {"id": 7.0, "type": float("nan"), "url": None})),
    ],
)
def test_a_row_is_the_same_however_it_was_saved(tmp_path, name, content):
    assert list(read_entries(written(tmp_path, name, content))) == [ENTRY]


def test_columns_that_are_not_read_are_named(tmp_path):
    columns = set()
    list(read_entries(written(tmp_path, "a.csv", "Nr;Name;Alias;Type\n1;A;B;x"), columns))
    assert describe_others(columns).count("`match --with`: alias, nr.")
    assert describe_others({"id", "name"}) == ""


def test_parquet_gives_the_same_row(tmp_path):
    pq.write_table(pa.Table.from_pylist([ROW]), tmp_path / "a.parquet")
    assert list(read_entries([tmp_path / "a.parquet"])) == [ENTRY]


def test_a_long_text_is_described_by_its_first_sentence(tmp_path):
    [entry] = read_entries(written(tmp_path, "a.csv", "title,text\nZentrix,A compiler. It is old."))
    assert (entry["description"], entry["text"]) == ("A compiler.", "A compiler. It is old.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,name\n1,A\n2,\n", "line 3: the title or name is empty"),
        (
            "a.csv",
            "id,name,type\n1,A,x\n\n1,B,y\n",
            "line 4: the id '1' is already that of .*line 2",
        ),
        ("a.csv", "id,label\n1,A\n", 'no field "title" or "name".* --columns name='),
        ("a.csv", "id,name\n", "has no rows"),
        ("a.csv", f"name\n{'x' * 1001}", 'line 2: "name" is longer than 1,000'),
        ("a.csv", "name,aliases\nA,['B", "line 2: .* begins like a list"),
        ("a.jsonl", '{"name": ["A"]}', 'line 1: "name" must be text'),
        (
            "a.jsonl",
            '{"name": "A", "links": [{"target": "B", "start": 0, "end": 4}]}',
            "within the text",
        ),
        (
            "a.jsonl",
            '{"name": "A", "links": [{"target": "B", "begin": 0, "stop": 1}]}',
            "'begin', 'stop'",
        ),
        ("a.csv", "name,aliases\nA,[{[1]}]", "line 2: .* begins like a list"),
        ("a.csv", "name,title\nA,A\nAnn Lee,Engineer", 'line 3: "title" and "name" differ'),
        ("a.csv", 'id,name,type\n1,"A,x\n2,B 5",y\n', "line 2: .* closing quote"),
        ("a.xml", "<mediawiki/>", "is not a catalogue"),
    ],
)
def test_a_faulty_row_is_refused_with_its_line_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        check_catalogue(written(tmp_path, name, content), may_be_empty=False)


def test_only_pages_that_link_each_other_are_a_wiki(tmp_path):
    plain = {"title": "A", "text": "See B.", "links": ["B"]}
    linking = plain | {"links": [{"start": 4, "end": 5, "target": "B"}]}

    def are_pages(*rows):
        return are_linked_pages(written(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows))))

    assert are_pages(linking, linking, plain)
    assert are_pages(*[plain] * 500, *[linking] * 50)
    assert not are_pages(linking, plain, plain)
