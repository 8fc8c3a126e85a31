"""`wikined link`, run on the toy model."""

import json
import os
import pty
import re
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from command import environment, wikined
from toy_wiki import sentence_about

PLANET = sentence_about("Mercury", "sky")
ELEMENT = sentence_about("Mercury", "chemistry")


@pytest.fixture
def link(toy_model):
    return lambda *arguments, **options: wikined(
        "link", "--model", toy_model, *arguments, **options
    )


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_jsonl(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def test_a_pipe_gets_json_lines_for_each_file_in_order(link, tmp_path):
    text = tmp_path / "notes.txt"
    text.write_bytes(f"\ufeff😀\r\n{PLANET}".encode())
    given = write_jsonl(tmp_path / "given.jsonl", [{"id": 7, "text": ELEMENT, "spans": [[0, 7]]}])
    found, resolved, piped = records(link(text, given, "-", input=" \n"))

    assert found["id"] == str(text)
    mention = found["mentions"][0]
    assert (mention["start"], mention["end"], mention["text"]) == (3, 10, "Mercury")
    assert mention["entity"] == mention["candidates"][0]["entity"] == "Mercury (planet)"
    assert resolved["id"] == 7
    assert [mention["entity"] for mention in resolved["mentions"]] == ["Mercury (element)"]
    assert piped == {"id": "-", "mentions": []}


def test_piped_json_lines_with_a_threshold_and_explanations(link):
    document = {
        "id": "a",
        "text": f"{PLANET} Qwzx",
        "spans": [[0, 7], [len(PLANET) + 1, len(PLANET) + 5]],
    }
    options = ["--input-format", "jsonl", "--threshold", "1", "--explain"]
    ((known, unknown),) = [
        r["mentions"] for r in records(link(*options, input=json.dumps(document)))
    ]

    assert known["entity"] is None
    assert known["candidates"][0]["entity"] == "Mercury (planet)"
    why = known["explanation"]
    added = sum(feature["added"] for feature in why["features"])
    assert why["score"] == pytest.approx(why["baseline"] + added, abs=1e-3)
    assert (unknown["entity"], unknown["candidates"], unknown["explanation"]) == (None, [], None)


def test_a_terminal_gets_text_in_which_the_input_cannot_steer_it(toy_model, tmp_path):
    hostile = tmp_path / "notes.txt"
    hostile.write_text(f"{PLANET} \x1b]0;title\x07 \x9b2J")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "wikined", "link", "--model", toy_model, "--explain", hostile]
    subprocess.run(command, stdout=theirs, env=environment({"NO_COLOR": "1"}), check=True)
    os.close(theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)

    assert "[Mercury] is well known" in shown
    assert "→ Mercury (planet)" in shown
    assert "candidates:" in shown
    assert r"\x1b]0;title\x07 \x9b2J" in shown
    assert "\x1b" not in shown


@pytest.mark.slow
def test_a_big_batch_on_two_workers_keeps_its_order_in_parquet(link, tmp_path):
    # Blank padding makes it big without making it slow.
    texts = [text + " " * 100_000 for text in (PLANET, ELEMENT)] * 6
    documents = [{"id": n, "text": text, "spans": [[0, 7]]} for n, text in enumerate(texts)]
    out = tmp_path / "links.parquet"
    link(write_jsonl(tmp_path / "big.jsonl", documents), "--out", out, env={"WIKINED_THREADS": "2"})

    rows = pq.read_table(out).to_pylist()
    assert [row["id"] for row in rows] == [str(n) for n in range(12)]
    assert [row["entity"] for row in rows] == ["Mercury (planet)", "Mercury (element)"] * 6
    assert [rows[0] | {"id": 0}] == [
        mention | {"id": 0, "explanation": None}
        for mention in records(link(write_jsonl(tmp_path / "one.jsonl", documents[:1])))[0][
            "mentions"
        ]
    ]


def test_a_bad_span_is_refused_by_document_and_leaves_the_earlier_output(link, tmp_path):
    given = write_jsonl(
        tmp_path / "bad.jsonl", [{"id": "memo-9", "text": "Venus", "spans": [[0, 99]]}]
    )
    out = tmp_path / "links.jsonl"
    out.write_text("earlier")
    result = link(given, "--out", out, check=False)

    assert result.returncode == 1
    assert "memo-9" in result.stderr
    assert "99" in result.stderr
    assert "Traceback" not in result.stderr
    assert out.read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "no file absent.txt"),
        (["latin1.txt"], "latin1.txt, line 2: not UTF-8"),
        (["latin1.txt", "--out", "latin1.txt"], "would overwrite the input"),
        (["--format", "parquet"], "needs --out"),
        (["--threshold", "nan"], "not a number from 0 to 1"),
        (["--ranker", "absent"], "absent"),
    ],
)
def test_bad_arguments_get_their_cause(link, tmp_path, arguments, cause):
    (tmp_path / "latin1.txt").write_bytes("one\nMüller".encode("latin-1"))
    result = link(*arguments, cwd=tmp_path, check=False)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_a_reader_that_leaves_early_causes_no_complaint(toy_model):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "wikined", "link", "--model", toy_model]
    result = subprocess.run(
        command, input=PLANET.encode(), stdout=writing, stderr=subprocess.PIPE, env=environment()
    )
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


def test_linking_loads_none_of_the_libraries_that_build(link):
    log = link(input=PLANET, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "wikined.linking.linker" in loaded
    assert not loaded & {"dvc", "wikiextractor", "lightgbm", "pydantic", "nltk", "gensim"}


def test_unlinked_names_come_only_when_asked_for(link):
    options = ["--mentions", "names", "--threshold", "1"]
    assert records(link(*options, input=PLANET))[0]["mentions"] == []
    (mention,) = records(link(*options, "--unlinked", input=PLANET))[0]["mentions"]
    assert (mention["text"], mention["entity"], mention["description"]) == ("Mercury", None, None)


def test_types_narrow_the_choice_and_reach_every_output(toy_model, tmp_path):
    text = sentence_about("Jaguar", "cars")
    given = write_jsonl(tmp_path / "given.jsonl", [{"text": text, "spans": [[0, 6]]}])
    command = ["link", "--model", toy_model, given, "--threshold", "0", "--explain"]
    wikined(*command, "--types", "place,person", "--out", tmp_path / "links.parquet")
    (row,) = pq.read_table(tmp_path / "links.parquet").to_pylist()
    (candidate,) = row["candidates"]
    assert (row["entity"], row["type"], candidate["type"]) == ("Jaguar (animal)", "place", "place")
    assert row["description"] == candidate["description"]
    assert re.fullmatch(r"Jaguar is a \w+ of the \w+\.", row["description"])

    shown = wikined(*command, "--format", "text").stdout
    assert re.search(r"→ Jaguar Cars .* organization .*\n +Jaguar Cars is a ", shown)


def test_types_that_cannot_be_used_are_refused_even_without_input(link):
    result = link("--types", "city", "--input-format", "jsonl", check=False)
    assert result.returncode and "among person, organization" in result.stderr
    assert "Traceback" not in result.stderr
