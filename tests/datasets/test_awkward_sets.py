"""Labelled sets that could be scored wrongly without a word, or refused for one bad mention."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from command import wikined
from toy_wiki import sentence_about
from wikined.datasets.detect import check_dataset, read_dataset
from wikined.datasets.word_pairs import read_word_pairs
from wikined.linking.documents import Document
from wikined.store.errors import InputError

RECORD = {"id": "a", "text": "Mars, Bob", "spans": [[0, 4], [6, 9]], "entities": ["Mars", None]}
DOCUMENT = Document("a", "Mars, Bob", [(0, 4), (6, 9)], ["Mars", None])
LINE = json.dumps(RECORD)


def write(folder, files):
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder


def wned(*annotations, head=""):
    body = "".join(
        f"<annotation><mention>{mention}</mention><wikiName>{title}</wikiName>"
        f"<offset>{offset}</offset></annotation>\n"
        for mention, title, offset in annotations
    )
    return f'{head}<set><document docName="one">\n{body}</document></set>'


@pytest.mark.parametrize(
    ("label", "title"),
    [
        ("NIL", None),
        ("NIL0042", None),
        ("--NME--", None),
        ("http://aksw.org/notInWiki/Bob", None),
        ("Nil", "Nil"),
        ("https://en.wikipedia.org/wiki/S%C3%A3o_Tom%C3%A9#History", "São Tomé"),
        ("http://dbpedia.org/resource/AC/DC", "AC/DC"),
    ],
)
def test_gold_may_be_an_address_or_say_no_entity(tmp_path, label, title):
    write(tmp_path, {"set.jsonl": json.dumps(RECORD | {"entities": ["Mars", label]})})
    assert read_dataset(tmp_path)[0].entities == ["Mars", title]


def test_a_labelled_set_may_be_any_file_of_records(tmp_path):
    spans = [{"start": 0.0, "end": 4.0}, {"start": 6, "end": 9}]
    pq.write_table(pa.Table.from_pylist([RECORD | {"spans": spans}]), tmp_path / "set.parquet")
    files = {
        "set.json": f"[{LINE}]",
        "set.csv": "ID;Text;Spans;Entities\na;Mars, Bob;[(0, 4), (6, 9)];['Mars', None]",
        "set.tsv": 'id\ttext\tspans\tentities\na\tMars, Bob\t[[0,4],[6,9]]\t["Mars",null]',
    }
    write(tmp_path, files)
    for name in [*files, "set.parquet"]:
        assert read_dataset(tmp_path / name) == [DOCUMENT]


def test_every_file_of_a_folder_counts_once(tmp_path):
    names = ["a.jsonl", "a.jsonl.gz", "b-dev.jsonl.gz", "c-train.json"]
    write(tmp_path, dict.fromkeys(names, LINE) | {"about.json": '{"licence": "none"}'})
    assert [document.split for document in read_dataset(tmp_path)] == ["test", "dev", "train"]
    write(tmp_path, {"a.jsonl": f"{LINE}\n{LINE}"})
    with pytest.raises(InputError, match=r"a\.jsonl\.gz and a\.jsonl differ"):
        read_dataset(tmp_path)


@pytest.mark.parametrize(
    ("head", "title", "encoding"),
    [
        ('<!DOCTYPE set [<!ENTITY e "&#233;">]>', "Ren&e; Coty", "utf-8"),
        ('<?xml version="1.0" encoding="iso-8859-1"?>', "René Coty", "latin-1"),
        ('<?xml version="1.0" encoding="utf-16"?>', "René Coty", "utf-16"),
        ("", "Ren&amp;eacute; Coty", "utf-8"),
        ("", "Ren<!-- checked -->é Coty", "utf-8"),
    ],
)
def test_xml_is_read_as_it_declares(tmp_path, head, title, encoding):
    xml = wned(("Coty", title, 0), head=head).encode(encoding)
    write(tmp_path, {"set.xml": xml, "RawText/one": "Coty"})
    assert read_dataset(tmp_path)[0].entities == ["René Coty"]


@pytest.mark.parametrize(
    "head",
    ["", '<!DOCTYPE set SYSTEM "set.dtd">', '<!DOCTYPE set [<!ENTITY e SYSTEM "RawText/one">]>'],
)
def test_an_entity_that_the_file_does_not_spell_out_is_refused(tmp_path, head):
    write(tmp_path, {"set.xml": wned(("Coty", "Ren&e; Coty", 0), head=head), "RawText/one": "Coty"})
    with pytest.raises(InputError, match=r"set\.xml, line 2: .*'e'"):
        read_dataset(tmp_path)


def test_wned_finds_a_mention_that_its_text_escapes_and_lists_one_that_it_lacks(tmp_path):
    xml = wned(("R&amp;B", "R&amp;B", 8), ("Eve", "Eve", 0), ("and", "NIL", 4))
    write(tmp_path, {"set.xml": xml, "RawText/one": "R&B and R&amp;B"})
    faults = []
    (document,) = read_dataset(tmp_path, faults.append)
    assert (document.spans, document.entities) == ([(8, 15), (4, 7)], ["R&B", None])
    assert list(map(str, faults)) == [
        f"{tmp_path}/set.xml, line 3: the mention 'Eve' is not in the text"
    ]


def test_the_labels_of_a_bad_span_go_with_it(tmp_path):
    labels = {"entities": ["Lost", "Mars", None], "types": ["ORG", "LOC", "PER"]}
    line = json.dumps(RECORD | labels | {"spans": [[6, 10], [0, 4], [6, 9]]})
    check_dataset(write(tmp_path, {"set.jsonl": line}))
    (document,) = read_dataset(tmp_path, [].append)
    assert (document.entities, document.types) == (["Mars", None], ["place", "person"])


def test_a_set_whose_mentions_are_mostly_bad_is_refused(tmp_path):
    line = json.dumps(RECORD | {"spans": [{"begin": 0, "stop": 4}, {"begin": 6, "stop": 9}]})
    with pytest.raises(InputError, match=r"not a start and an end.*2 of 2 mentions are bad"):
        read_dataset(write(tmp_path, {"set.jsonl": line}), [].append)


def tac_release(folder):
    return {
        f"{folder}/queries.xml": '<kbpentlink><query id="Q"><name>AT&amp;amp;T</name>'
        "<docid>D</docid></query></kbpentlink>",
        f"{folder}/links.tab": "Q\tE1\tORG",
        f"{folder}/source_documents/D.xml": "<DOC><TEXT>Call AT&amp;T</TEXT></DOC>",
    }


def test_tac_as_it_is_distributed(tmp_path):
    kb = {"kb/part.xml": '<kb><entity wiki_title="AT&amp;amp;T" id="E1"/></kb>'}
    write(tmp_path, kb | tac_release("training") | tac_release("eval"))
    assert read_dataset(tmp_path) == [
        Document("Q", "Call AT&T", [(5, 9)], ["AT&T"], split=split) for split in ("train", "test")
    ]
    with pytest.raises(InputError, match="2011 holds queries"):
        read_dataset(write(tmp_path, tac_release("2011")))


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,n_raters,score\ncup,mug,13,8.5\nsun,ice,16,2\n",
        "word1,word2,n_ratings,Human (mean),SD\ncup,mug,13,8.5,1\nsun,ice,16,2,1\n",
        ",word1,word2,raters,similarity\n0,cup,mug,13,8.5\n1,sun,ice,16,2\n",
        "Score;Word 2;Word 1\n8,5;mug;cup\n2;ice;sun\n",
        "id\tfirst\tsecond\tlabel\tscore\np1\tcup\tmug\t1\t8.5\np2\tsun\tice\t0\t2\n",
        "Word 1 Word 2 score\ncup mug 8.5\nsun ice 2\n",
    ],
)
def test_a_header_says_which_column_is_the_score(tmp_path, text):
    write(tmp_path, {"pairs": text})
    assert read_word_pairs(tmp_path / "pairs") == [("cup", "mug", 8.5), ("sun", "ice", 2.0)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word1,word2,n,score\ncup,mug,13,8.5\nsun,ice,16,\n", "line 3: expected two words"),
        ("word2,n,score\nmug,13,8.5\n", "line 1: two words are needed"),
        ('"tea\ncup",mug,8.5\n', "line 1: a quote is not closed"),
    ],
)
def test_nothing_stands_in_for_a_missing_word_or_score(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_word_pairs(write(tmp_path, {"pairs": text}) / "pairs")


def test_a_mention_is_found_however_its_accents_are_stored(tmp_path):
    write(tmp_path, {"set.xml": wned(("Rene\u0301", "René", 3)), "RawText/one": "To René"})
    assert read_dataset(tmp_path)[0].spans == [(3, 7)]


@pytest.mark.slow
def test_evaluate_scores_the_rest_and_says_what_it_left_out(toy_model, tmp_path):
    record = {
        "text": sentence_about("Mercury", "sky"),
        "spans": [[0, 7], [0, 9999], [8, 10], [10, 15]],
        "entities": ["https://en.wikipedia.org/wiki/Mercury_(planet)", "Venus", "Q1", "Q2"],
    }
    write(tmp_path, {"set.jsonl": json.dumps(record)})
    result = wikined("evaluate", "--model", toy_model, tmp_path, "--json")
    scores = json.loads(result.stdout)
    assert (scores["mentions"], scores["skipped_mentions"], scores["micro"]) == (3, 1, 1 / 3)
    assert "set.jsonl, line 1: document 1: span 1, [0, 9999], lies outside" in result.stderr
    assert "the span ' well' starts or ends with white space" in result.stderr
    assert "lacks the gold entity of 2 of 3 mentions, such as 'Q1', 'Q2'" in result.stderr
