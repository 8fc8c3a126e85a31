"""The files that `wikined link` reads and writes. It runs in this process, which is quicker."""

import csv
import gzip
import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from toy_wiki import sentence_about
from wikined import InputError
from wikined.app import cli
from wikined.app.link import link as run_link

PLANET = sentence_about("Mercury", "sky")
ELEMENT = sentence_about("Mercury", "chemistry")
ROWS = [{"id": "a", "text": PLANET}, {"id": "b", "text": ELEMENT}]
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)
ANSWERS = [("a", "Mercury (planet)"), ("b", "Mercury (element)")]


@pytest.fixture
def link(toy_model, tmp_path, monkeypatch, capsys):
    """Save the files, and link them. Gives the lines of JSON, and keeps the rest in `said`."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        run_link(cli._parser().parse_args(["link", "--model", str(toy_model), *arguments]))
        out, run.said = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()]

    return run


def first_links(results):
    return [(result["id"], result["mentions"][0]["entity"]) for result in results]


def parquet(rows):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(rows), sink)
    return sink.getvalue().to_pybytes()


FILES = {
    "a.csv": f'id,text\na,"{PLANET}"\nb,"{ELEMENT}"\n',
    "a.tsv.gz": f"Text\tID\n{PLANET}\ta\n{ELEMENT}\tb\n",
    "a.parquet": parquet(ROWS),
    "array.json": json.dumps(ROWS),
    "lines.json": JSONL,
    "a.jsonl.gz": JSONL,
}


@pytest.mark.parametrize("name", FILES)
def test_each_record_is_a_document(link, name):
    assert first_links(link({name: FILES[name]}, name)) == ANSWERS


def test_other_fields_can_be_the_text_and_the_id(link):
    table = {"a.csv": f'id,_id,Body text\n1,a,"{PLANET}"\n2,b,"{ELEMENT}"'}
    assert first_links(link(table, "a.csv", "--text-field=body text", "--id-field=_id")) == ANSWERS
    with pytest.raises(InputError, match=r"are: id, _id, body_text; name .* with --text-field"):
        link({}, "a.csv")
    with pytest.raises(InputError, match='line 2: there is no field "key"'):
        link({}, "a.csv", "--text-field=body text", "--id-field=key")


def test_a_folder_is_read_in_order_of_name(link):
    files = {"in/b/c.txt.gz": ELEMENT, "in/a.csv": f"text\n{PLANET}", "in/.git/d.txt": PLANET}
    assert first_links(link(files, "in")) == [
        ("in/a.csv:1", "Mercury (planet)"),
        ("in/b/c.txt.gz", "Mercury (element)"),
    ]


def test_spans_may_be_objects_decimals_or_a_cell(link):
    files = {
        "a.json": json.dumps([ROWS[0] | {"spans": [{"start": 0, "end": 7.0, "label": "X"}]}]),
        "b.csv": f'id;text;spans\nb;"{ELEMENT}";[[0.0, 7.0]]',
    }
    results = link(files, *files)
    assert first_links(results) == ANSWERS
    assert [(m["start"], m["end"]) for one in results for m in one["mentions"]] == [(0, 7)] * 2


def test_shifted_offsets_get_a_warning(link):
    link({"a.jsonl": json.dumps({"text": f" {PLANET}", "spans": [[0, 7]]})}, "a.jsonl")
    assert "document 1: the span ' Mercur' starts or ends with white space" in link.said


def test_kept_fields_reach_every_output(link, tmp_path):
    extra = {"url": "u", "Day": date(2024, 1, 31), "tags": ["x"], "rate": float("nan")}
    arguments = ["a.parquet", "--keep", "url,Day,tags,rate,typo"]
    (result,) = link({"a.parquet": parquet([ROWS[0] | extra])}, *arguments)
    shared = {"Day": "2024-01-31", "rate": None, "typo": None}
    assert result["fields"] == shared | {"url": "u", "tags": ["x"]}
    assert "no record has a field typo" in link.said

    link({}, *arguments, "--out", "out.parquet")
    row = pq.read_table(tmp_path / "out.parquet").to_pylist()[0]
    assert row.items() >= (shared | {"input_url": "u", "tags": '["x"]'}).items()
    assert row["url"] == result["mentions"][0]["url"]
    assert list(row)[8:11] == ["wikidata_id", "candidates", "explanation"]


@pytest.mark.parametrize(("out", "separator"), [("out.csv", ","), ("out.tsv.gz", "\t")])
def test_a_table_has_a_row_a_mention_in_which_text_stays_text(link, tmp_path, out, separator):
    notes = ["=1+1", " @SUM(A1)", "-2+3", "+x", "\tx", "-2.5", 'a;=1,"b"\n']
    rows = [{"id": note, "text": PLANET, "spans": [[0, 7]], "note": note} for note in notes]
    link({"a.json": json.dumps(rows)}, "a.json", "--keep", "note", "--out", out)
    with (gzip.open if out.endswith(".gz") else open)(tmp_path / out, "rt", newline="") as file:
        table = list(csv.DictReader(file, delimiter=separator))
    safe = [f"'{note}" for note in notes[:5]] + notes[5:]
    assert [row["note"] for row in table] == [row["id"] for row in table] == safe
    assert {(row["start"], row["end"], row["entity"]) for row in table} == {
        ("0", "7", "Mercury (planet)")
    }


def test_html_is_linked_as_it_is_seen_with_offsets_into_the_source(link):
    body = PLANET.replace("Mercury", '<a href="/Venus" title="Venus">Merc&#117;ry</a>')
    page = f"<script>Venus('<p>')</script>\r\n<!-- Venus -->😀<p>{body}"
    start = page.index("Merc&")
    given = json.dumps({"text": page, "spans": [[page.index("<a "), start + 12]]})
    files = {"a.html": page, "b.txt": f"<!DOCTYPE html>{page}", "c.jsonl": given}
    by_name, declared = link(files, "a.html", "b.txt")
    mention = by_name["mentions"][0]
    assert (mention["start"], mention["text"]) == (start, "Merc&#117;ry")
    assert mention["entity"] == declared["mentions"][0]["entity"] == "Mercury (planet)"

    ((mention,),) = [one["mentions"] for one in link({}, "c.jsonl", "--html")]
    assert (mention["start"], mention["entity"]) == (page.index("<a "), "Mercury (planet)")


def test_bad_records_and_files_stop_the_run_or_are_listed(link, tmp_path):
    files = {
        "a.jsonl": JSONL.replace("\n", '\n{"text": null}\n{"text": "a", "spans": [[0, 2]]}\n', 1),
        "b.txt": "Müller".encode("latin-1"),
        "c.csv": f'text,spans\nx,y,z\n"{PLANET}",\n<html><br>x,"[[0, 6]]"',
    }
    with pytest.raises(InputError, match=r'a\.jsonl, line 2: .*"text" must be a string, not null'):
        link(files, *files)
    assert first_links(link({}, *files, "--skip-bad")) == [*ANSWERS, (2, "Mercury (planet)")]
    assert [line.partition(":")[0] for line in link.said.splitlines()] == [
        "skipped a.jsonl, line 2",
        "skipped a.jsonl, line 3",
        "skipped b.txt, line 1",
        "skipped c.csv, line 2",
        "skipped c.csv, line 4",
        "3 linked, 5 skipped",
    ]
    with pytest.raises(InputError, match="nothing was linked"):
        link({}, "b.txt", "--skip-bad", "--out", "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in/a.xls"], "save it as text, HTML, CSV"),
        (["in/a.csv.bz2"], "unpack it first"),
        (["in/a.txt", "--text-field", "body"], "give --input-format"),
        (["in/a.txt", "--out", "a.xls"], "name a .jsonl, .csv"),
        (["in/a.txt", "--out", "a.csv", "--explain"], "does not fit into CSV"),
        (["in", "--out", "in/a.txt"], "would overwrite the input"),
    ],
)
def test_what_cannot_be_done_is_refused(link, arguments, cause):
    with pytest.raises(InputError, match=cause):
        link(dict.fromkeys(["in/a.xls", "in/a.csv.bz2", "in/a.txt"], PLANET), *arguments)


def test_every_row_of_one_column_gets_an_answer(link):
    table = f'text\nFirst\n""\nWe hold maps,text,and sound\n{PLANET}\n'
    answers = link({"one.csv": table}, "one.csv")
    assert [answer["id"] for answer in answers] == [1, 2, 3, 4]
    assert first_links(answers[3:]) == [(4, "Mercury (planet)")]
