"""Linking to a catalogue that has no labels and no base, and what labels add."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import catalogues
from catalogues import THINGS, ids, labelled
from wikined import InputError, Linker
from wikined.evaluation.labelled import evaluate_path


@pytest.fixture(scope="module")
def linker(things_model):
    return Linker(things_model)


def test_an_entry_comes_back_as_its_owner_described_it(linker):
    [mention] = linker.link("Orla Fenwick sent the invoices.")
    assert (mention.entity, mention.entity_id, mention.type) == ("Orla Fenwick", "e-1", "person")
    assert mention.description == "Accountant who handles payroll and invoices."
    assert (mention.url, mention.page_id) == ("https://intra.example/e-1", None)
    assert [(one.entity_id, one.url) for one in mention.candidates[1:2]] == [("e-2", None)]


def test_descriptions_decide_between_namesakes_in_one_text(linker):
    text = "Orla Fenwick restarted the servers. That took long. Payroll was run by Orla Fenwick."
    assert ids(linker, text) == [("Orla Fenwick", "e-2"), ("Orla Fenwick", "e-1")]
    assert linker.link("Ask Orla Fenwick.")[0].confidence < 0.55


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("We sold two Quillmere travel adapters.", [("Quillmere travel adapters", "p-1")]),
        ("Order a travel adapter Quillmere.", [("travel adapter Quillmere", "p-1")]),
        ("The Quilmere Travel-Adapter broke.", [("Quilmere Travel-Adapter", "p-1")]),
        ("Is db-prod-01 or DBPROD02 down?", [("db-prod-01", "007"), ("DBPROD02", "s-2")]),
        ("DB_PROD_03 and DB_PROD_01_OLD are gone.", []),
        ("We use Zentrix++.", [("Zentrix++", "p-3")]),
        ("Payroll: Fenwick, Orla", [("Fenwick, Orla", "e-1")]),
        (
            "Orla Fenwick runs payroll. Fenwick is away.",
            [("Orla Fenwick", "e-1"), ("Fenwick", "e-1")],
        ),
        (
            "The customer data platform (CDP) is new. CDP is slow.",
            [("customer data platform", "p-2"), ("CDP", "p-2"), ("CDP", "p-2")],
        ),
        ("We met in the Thames\r\nOffice.", [("Thames\r\nOffice", "o-2")]),
        ("Seen:\nOffice\nThames", []),
        ("Send the customer the data platform notes.", []),
        ("See https://intra.example/DB_PROD_01 now.", []),
    ],
)
def test_names_as_people_write_them(linker, text, links):
    assert ids(linker, text) == links


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("It was nice, and I kept reading.", []),
        ("Nice to meet you. Reading the report took an hour.", []),
        ("HAVE A NICE DAY", []),
        ("She flew from Nice to Reading.", [("Nice", "o-1"), ("Reading", "o-2")]),
        ("Reading has our largest warehouse.", [("Reading", "o-2")]),
        ("Send it to RDG, not to rdg.", [("RDG", "o-2")]),
    ],
)
def test_an_alias_does_not_fire_on_the_common_word(linker, text, links):
    assert ids(linker, text) == links


def test_the_signs_of_a_name_tell_it_from_common_words_and_from_other_names(tmp_path):
    linker = Linker(catalogues.build(tmp_path, "id,name\n1,Q++\n2,Q#\n3,.WEB\n4,AT&V\n"))
    found = ids(linker, "I like Q++, Q# and .WEB, as AT&V does.")
    assert found == [("Q++", "1"), ("Q#", "2"), (".WEB", "3"), ("AT&V", "4")]
    assert ids(linker, "Look at V and q, at v=0, on the web.") == []


def test_a_given_span_gets_the_nearest_name_or_none(linker):
    def best(words):
        return linker.link(words, [(0, len(words))])[0].entity_id

    assert [best("Quillmere adaptor"), best("DB_PROD_03"), best("potato")] == ["p-1", None, None]


def test_types_are_the_catalogues_own(linker):
    assert ids(linker, "Move DB_PROD_01 to Reading.", types="Office") == [("Reading", "o-2")]
    with pytest.raises(InputError, match="among office, person, product, server"):
        linker.link("x", types=["place"])


def test_an_explanation_adds_up_and_a_pickled_linker_agrees(linker):
    text = "Orla Fenwick sent the invoices."
    why = linker.explain(text, (0, 12))
    assert why.mention == pickle.loads(pickle.dumps(linker)).link(text)[0]
    assert why.baseline + sum(one.added for one in why.features) == pytest.approx(why.score)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(
        st.sampled_from(["Nice", "of", "DB_", " ", "\n", "(AB)", "é", "日本", "7", "+", "\u0301"]),
        min_size=1,
    ),
    st.data(),
)
def test_any_span_of_any_text_gets_an_answer(linker, pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(text) - 1))
    [mention] = linker.link(text, [(start, data.draw(st.integers(start + 1, len(text))))])
    assert 0 <= mention.confidence <= 1
    assert all(text[one.start : one.end] == one.text for one in linker.link(text))


def test_terms_are_found_in_lower_case(tmp_path):
    model = catalogues.build(tmp_path, "title\nRiver fever\nCough\nGlass bone disease\n")
    found = ids(Linker(model), "A cough may follow river fevers, or a disease of glass bones.")
    assert [title for _, title in found] == ["Cough", "River fever", "Glass bone disease"]


def test_endings_and_scripts_of_other_languages(tmp_path):
    rows = "id,name\n1,Stadtbücherei Ottersheim\n2,Krankenhaus\n3,Белозёрка\n4,青葉工業\n"
    linker = Linker(catalogues.build(tmp_path, rows, catalogue={"language": "de"}))
    text = "Zwei Krankenhäuser, Stadtbucherei Ottersheim. Он был в Белозёрке. 青葉工業に行く。"
    assert [entry for _, entry in ids(linker, text)] == ["2", "1", "3", "4"]


def test_labels_become_names_and_teach_the_finder(tmp_path):
    # These labels call a server by a nickname, and never mean the office by "RDG".
    text = "Today the old tin can failed, and RDG rose by a point."
    records = [
        labelled(text, ("old tin can", "007"), split=split)
        for split in ["train"] * 150 + ["dev"] * 30
    ]
    model = catalogues.build(tmp_path, THINGS, labels=records)
    assert (
        ids(Linker(model), text)
        == ids(Linker(model, ranker="own"), text)
        == [("old tin can", "007")]
    )


def test_one_label_is_enough_to_give_a_name(tmp_path):
    records = [labelled("Restart Bertha now.", ("Bertha", "DB_PROD_02"))]
    model = catalogues.build(tmp_path, THINGS, labels=records)
    assert ids(Linker(model), "Is Bertha down?") == [("Bertha", "s-2")]


def test_links_in_an_entrys_text_give_names(tmp_path):
    link = {"start": 8, "end": 14, "target": "2"}
    rows = [
        {"id": 1, "title": "Zentrix", "text": "Runs on Bertha.", "links": [link]},
        {"id": 2, "title": "DB_PROD_02"},
    ]
    model = catalogues.build(tmp_path, "\n".join(map(json.dumps, rows)), "things.jsonl")
    assert ids(Linker(model), "Is Bertha down?") == [("Bertha", "2")]


def test_gold_is_an_id_or_a_title_and_namesakes_are_told_apart(things_model, tmp_path):
    text = "Orla Fenwick sent invoices to the Thames Office."

    def scores(person):
        record = labelled(
            text, ("Orla Fenwick", person), ("Thames Office", "Thames Office"), split="test"
        )
        (tmp_path / "set.jsonl").write_text(json.dumps(record))
        figures = evaluate_path(things_model, tmp_path / "set.jsonl")
        return figures["micro"], figures["raw_f1"]

    assert (scores("e-1"), scores("e-2")) == ((1, 1), (0.5, 0.5))
    with pytest.raises(InputError, match="several entries have the title 'Orla Fenwick'"):
        scores("Orla Fenwick")
