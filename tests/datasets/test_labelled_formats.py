import json
import re

import pytest

from wikined.datasets.detect import check_dataset, read_dataset
from wikined.linking.documents import Document
from wikined.store import lines
from wikined.store.errors import InputError

RECORD = {"id": "a", "text": "🙂 Mars and Bob", "spans": [[2, 6], [11, 14]]}
LABELLED = RECORD | {"entities": ["Mars (planet)", None]}
WNED = """<set>
<document docName="one">
<annotation><mention>Mars</mention><wikiName>Mars</wikiName><offset>0</offset></annotation>
<annotation><mention>Mars</mention><wikiName>Mars bar</wikiName><offset>18</offset></annotation>
<annotation><mention>Bob</mention><wikiName>NIL</wikiName><offset>7</offset></annotation>
</document>
</set>"""
NIF = """\
@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix its: <http://www.w3.org/2005/11/its/rdf#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://example.org/> .
:doc nif:isString "🙂 Sao, Mars, Bob" .
:whole a nif:Sentence ; nif:referenceContext :doc ; nif:beginIndex 0 ; nif:endIndex 16 .
:z nif:referenceContext :doc ; nif:beginIndex "2" ; nif:endIndex "5" ;
   its:taIdentRef <http://dbpedia.org/resource/S%C3%A3o_Tom%C3%A9> .
:y nif:referenceContext :doc ; nif:beginIndex 7 ; nif:endIndex 11 ; its:taIdentRef :mars .
:mars owl:sameAs <http://de.dbpedia.org/resource/Mars_(Planet)>,
   <https://en.wikipedia.org/wiki/Mars> .
:x nif:referenceContext :doc ; nif:beginIndex 13 ; nif:endIndex 16 ;
   its:taIdentRef <http://aksw.org/notInWiki/Bob> .
"""
TAC = {
    "kb/part.xml": '<kb><entity wiki_title="Mars_(band)" id="E1" name="Mars"/></kb>',
    "test/queries.xml": """<kbpentlink>
        <query id="Q1"><name>Mars</name><docid>NEWS.1</docid></query>
        <query id="Q2"><name>Bob</name><docid>NEWS.1</docid></query></kbpentlink>""",
    "test/links.tab": "Q1\tE1\tORG\nQ2\tNIL0007\tPER\tNO\tNW\n",
    "test/source_documents/NEWS.1.xml": (
        "<DOC><DOCID>Mars 1</DOCID><TEXT><P>Marsh &amp; Mars play & sing</TEXT></DOC>"
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def refused(path, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_dataset(path)


def test_json_lines_as_people_save_them(tmp_path):
    second = json.dumps(LABELLED | {"id": None, "split": "dev"}, ensure_ascii=False)
    write(tmp_path, {"set.jsonl": f"\ufeff{json.dumps(LABELLED)}\r\n\r\n{second}"})
    fields = (RECORD["text"], [(2, 6), (11, 14)], ["Mars (planet)", None])
    assert read_dataset(tmp_path) == [Document("a", *fields), Document(3, *fields, split="dev")]


def test_zelda_and_a_folder_of_splits(tmp_path):
    zelda = json.dumps({"id": 7, "text": "Mars", "index": [[0, 4]], "wikipedia_titles": ["Mars"]})
    write(tmp_path, {"test_tweets.jsonl": zelda, "zelda_train.jsonl": zelda})
    assert read_dataset(tmp_path) == [
        Document(7, "Mars", [(0, 4)], ["Mars"], split=split) for split in ("test", "train")
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a",}', "each line must be one JSON object"),
        ("[1]", "each line must be one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"text": "\\ud800"}', "half of a surrogate pair"),
        ('{"body": "a"}', 'no field "text"; the fields are: body'),
        (json.dumps({"text": "a"}), 'needs the list "spans"'),
        (json.dumps(LABELLED | {"entities": "Mars"}), '"entities" must be a list'),
        (json.dumps(LABELLED | {"types": ["PER"]}), "2 spans but 1 types"),
        (json.dumps(LABELLED | {"spans": [[2, 6]]}), "1 spans but 2 entities"),
        (
            json.dumps(LABELLED | {"spans": [[2, 6], [11, 15]]}),
            "a: span 1, [11, 15], lies outside",
        ),
        (json.dumps(LABELLED | {"spans": [[2, 6], [3, 3]]}), "[3, 3], is empty"),
        (json.dumps(LABELLED | {"spans": [[2, 6], [True, 4]]}), "two whole numbers"),
        (json.dumps(LABELLED | {"entities": [1, 2]}), "a title or null"),
        (json.dumps(LABELLED | {"split": "holdout"}), "one of train, dev, test"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_line_is_named(tmp_path, line, cause):
    write(tmp_path, {"set.jsonl": f"{json.dumps(LABELLED)}\n{line}"})
    with pytest.raises(InputError, match=rf"set\.jsonl, line 2: .*{re.escape(cause)}"):
        read_dataset(tmp_path)


def test_other_encodings_and_endless_lines_are_refused(tmp_path, monkeypatch):
    (tmp_path / "set.jsonl").write_text(json.dumps(LABELLED), encoding="utf-16")
    refused(tmp_path, "line 1: not UTF-8")
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 20)
    write(tmp_path, {"set.jsonl": f"{json.dumps(LABELLED)}\n" * 2})
    refused(tmp_path, "line 2: longer than")


def test_wned_mends_an_offset_that_misses(tmp_path):
    text = "Mars,\r\nBob ate a Mars"
    write(tmp_path, {"set.xml": WNED, "RawText/one": text})
    spans = [(0, 4), (17, 21), (7, 10)]
    assert read_dataset(tmp_path) == [Document("one", text, spans, ["Mars", "Mars bar", None])]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"one"', '"../set.xml"', "line 2: "),
        (">Bob<", ">Eve<", "line 5: the mention 'Eve' is not in the text"),
        (">7<", ">seven<", "line 5: the offset 'seven' is not a whole number"),
        ("</document>", "", "line 7: not well-formed XML"),
    ],
)
def test_malformed_wned_is_named(tmp_path, old, new, message):
    write(tmp_path, {"set.xml": WNED.replace(old, new), "RawText/one": "Mars Bob"})
    refused(tmp_path, f"set.xml, {message}")


def test_nif_counts_code_points_and_follows_same_as(tmp_path):
    (document,) = read_dataset(write(tmp_path, {"set.ttl": NIF}))
    assert [document.text[start:end] for start, end in document.spans] == ["Sao", "Mars", "Bob"]
    assert document.entities == ["São Tomé", "Mars", None]


def test_nif_mends_offsets_that_miss_their_anchor(tmp_path):
    turtle = NIF.replace("7 ; nif:endIndex 11", '8 ; nif:endIndex 12 ; nif:anchorOf "Mars"')
    turtle += ':z nif:anchorOf "Not in the text" .'
    (document,) = read_dataset(write(tmp_path, {"set.ttl": turtle}))
    assert document.spans == [(2, 5), (7, 11), (13, 16)]
    assert document.entities == ["São Tomé", "Mars", None]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("jsonl", json.dumps(LABELLED)),
        ("ttl", NIF),
        ("xml", WNED),
        ("tsv", "-DOCSTART- (1 Sky)\nMars\tB\tMars\tMars\n"),
    ],
    ids=["JSON Lines", "NIF", "WNED", "AIDA"],
)
def test_file_names_give_the_splits_in_every_format(tmp_path, suffix, content):
    names = ["a-training", "b_testa", "c.val", "d_testb", "e-trains"]
    write(tmp_path, {f"{name}.{suffix}": content for name in names} | {"RawText/one": "Mars Bob"})
    splits = [document.split for document in read_dataset(tmp_path)]
    assert splits == ["train", "dev", "dev", "test", "test"]


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (NIF.replace(":y nif:", ":y unknown:"), "set.ttl, line 9: not valid Turtle"),
        (NIF[:-40], "set.ttl, line 1"),
        (NIF.replace("endIndex 11", "endIndex 99"), "<http://example.org/y> marks [7, 99]"),
    ],
    ids=["prefix", "cut off", "outside"],
)
def test_malformed_nif_is_named(tmp_path, turtle, message):
    refused(write(tmp_path, {"set.ttl": turtle}), message)


def test_tac_finds_the_name_in_the_plain_text(tmp_path):
    check_dataset(write(tmp_path, TAC))
    assert read_dataset(tmp_path) == [
        Document("Q1", "Marsh & Mars play & sing", [(8, 12)], ["Mars_(band)"]),
        Document("Q2", "Bob\nMarsh & Mars play & sing", [(0, 3)], [None]),
    ]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("Q1\tE2\tORG", "links.tab, line 1: no file in kb/ has the entity E2"),
        ("Q1\tE1\tORG", "queries.xml, line 3: the link file has no line for Q2"),
    ],
)
def test_malformed_tac_is_named(tmp_path, links, message):
    refused(write(tmp_path, TAC | {"test/links.tab": links}), message)


def test_what_is_no_labelled_set_is_refused(tmp_path):
    refused(tmp_path / "absent", "no data set at")
    refused(tmp_path, "holds no data set")
    write(tmp_path, {"notes.txt": "Hello", "empty.jsonl": "", "x.parquet": "no", "a.ttl": NIF})
    refused(tmp_path / "notes.txt", "not the start of a known format")
    refused(tmp_path / "empty.jsonl", "has no mention")
    refused(tmp_path / "x.parquet", "not a whole Parquet file")
    refused(tmp_path, "several formats")


@pytest.mark.parametrize(
    ("path", "documents", "mentions"),
    [
        ("kore50/KORE50.tsv", 50, 144),
        ("kore50/kore50-nif.ttl", 50, 144),
        ("spotlight", 58, 330),
        ("zelda", 500, 860),
    ],
)
def test_published_sets_have_their_sizes(outside_data, path, documents, mentions):
    read = read_dataset(outside_data / "eval" / path)
    assert len(read) == documents
    assert sum(bool(title) for document in read for title in document.entities) == mentions
