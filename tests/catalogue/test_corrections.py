"""Blocking, forcing and limiting links without a build."""

import json

import pytest
import spacy

import catalogues
from catalogues import ids
from command import wikined
from toy_wiki import sentence_about
from wikined import InputError, Linker
from wikined.app import spacy_component  # noqa: F401

TEXT = sentence_about("Mercury", "sky") + " So is Venus, said the Boss to the boss."
PLANET, ELEMENT, VENUS = (
    ("Mercury", "Mercury (planet)"),
    ("Mercury", "Mercury (element)"),
    ("Venus", "Venus"),
)


def table(tmp_path, *rows):
    (tmp_path / "fixes.csv").write_text("\n".join(["action,name,entity", *rows]))
    return tmp_path / "fixes.csv"


@pytest.mark.parametrize(
    ("rows", "links"),
    [
        ([], [PLANET, VENUS]),
        (["block,mercury,"], [VENUS]),
        (["block,,Morning Star"], [PLANET]),
        (["block,Mercury,Mercury (planet)"], [VENUS]),
        (["block,Mercury,Mercury (element)", "block,Venus,Linux"], [PLANET, VENUS]),
        (["Force, Mercury ,Quicksilver"], [ELEMENT, VENUS]),
        (["force,Boss,Marie Curie"], [PLANET, VENUS, ("Boss", "Marie Curie")]),
        (["force,boss,Linux"], [PLANET, VENUS, ("Boss", "Linux"), ("boss", "Linux")]),
        (["only,,Venus", "only,,Linux"], [VENUS]),
        (["only,,Linux", "force,Venus,Venus"], [VENUS]),
    ],
)
def test_each_action(toy_model, tmp_path, rows, links):
    assert ids(Linker(toy_model, corrections=table(tmp_path, *rows)), TEXT) == links


def test_a_given_span_is_corrected_and_still_answered(toy_model, tmp_path):
    linker = Linker(toy_model, corrections=table(tmp_path, "block,Venus,", "force,Mercury,Linux"))
    venus, mercury = linker.link("Venus Mercury", [(0, 5), (6, 13)])
    assert (venus.entity, venus.candidates, mercury.entity, mercury.confidence) == (
        None,
        (),
        "Linux",
        1,
    )
    assert linker.explain("Venus Mercury", (6, 13)).mention.entity == "Linux"


def test_an_entry_is_named_by_its_id(things_model, tmp_path):
    linker = Linker(things_model, corrections=table(tmp_path, "block,,e-1", "force,Bertha,007"))
    assert ids(linker, "Orla Fenwick sent Bertha invoices.") == [
        ("Orla Fenwick", "e-2"),
        ("Bertha", "007"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("force,Boss,Marie Cuire", "no entity 'Marie Cuire'; did you mean 'Marie Curie'"),
        ("ban,Venus,", "the action must be block, force or only"),
        ("force,Boss,", "force takes a name and an entity"),
        ("only,Venus,Venus", "only takes an entity and no name"),
        ("force,Venus,Linux", "an earlier line forces 'Venus' to another entity"),
    ],
)
def test_a_faulty_line_is_named(toy_model, tmp_path, row, message):
    with pytest.raises(InputError, match=f"fixes.csv, line 3: .*{message}"):
        Linker(toy_model, corrections=table(tmp_path, "force,Venus,Venus", row))


def test_a_misnamed_column_is_refused_and_one_for_notes_is_not(toy_model, tmp_path):
    path = tmp_path / "fixes.csv"
    path.write_text("action,name,entity_id\nblock,Venus,Linux\n")
    with pytest.raises(InputError, match=r'line 2: .*"entity_id", but none named "entity"'):
        Linker(toy_model, corrections=path)
    path.write_text("action,name,entity,why\nblock,Mercury,,too common\n")
    assert ids(Linker(toy_model, corrections=path), TEXT) == [VENUS]


def test_the_command_and_spacy_take_the_file(toy_model, tmp_path):
    fixes = table(tmp_path, "force,Venus,Linux")
    result = wikined("link", "--model", toy_model, "--corrections", fixes, input="See Venus.")
    assert [one["entity"] for one in json.loads(result.stdout)["mentions"]] == ["Linux"]
    nlp = spacy.blank("en")
    nlp.add_pipe("wikined", config={"model": str(toy_model), "corrections": str(fixes)})
    assert [entity.kb_id_ for entity in nlp("See Venus.").ents] == ["Linux"]


SPELLINGS = ["Thames Office", "thames office", "Thames Offices", "THAMES-OFFICE", "Thames Offise"]


@pytest.mark.parametrize("in_table", ["Thames Office", "Thames-Offices"])
def test_a_line_holds_for_every_spelling_that_the_matcher_takes(things_model, tmp_path, in_table):
    texts = [f"We drove to the {name} today." for name in SPELLINGS]

    def linked(*rows):
        linker = Linker(things_model, corrections=table(tmp_path, *rows))
        return [[entry for _, entry in ids(linker, text)] for text in texts]

    assert linked() == [["o-2"]] * len(texts)
    assert linked(f"block,{in_table},") == [[]] * len(texts)
    assert linked(f"block,{in_table},o-2") == [[]] * len(texts)
    assert linked(f"force,{in_table},o-1") == [["o-1"]] * len(texts)
    assert linked("block,the office,") == [["o-2"]] * len(texts)


def test_a_line_holds_for_a_wikis_spellings_and_short_forms(named_model, tmp_path):
    text = "On Monday Irena Lubien left for Ellingbrook. Later Lubien came back by boat."
    assert [title for _, title in ids(Linker(named_model), text)].count("Irena Łubień") == 2
    linker = Linker(named_model, corrections=table(tmp_path, "block,Irena Łubień,"))
    assert ids(linker, text, unlinked=True) == [("Ellingbrook", "Ellingbrook")]


def test_a_line_holds_for_a_shortened_name_and_not_for_a_fuller_one(tmp_path):
    model = catalogues.build(tmp_path, "id,name\n1,Quorvane Mills Ltd\n2,Z++\n3,Z#\n")

    def linked(row):
        text = "Ask Quorvane Mills, or Quorvane Mills Limited, about Z++ and Z#."
        return [name for name, _ in ids(Linker(model, corrections=table(tmp_path, row)), text)]

    assert linked("block,Quorvane Mills Ltd,") == ["Z++", "Z#"]
    assert linked("block,Quorvane Mills,") == ["Quorvane Mills Limited", "Z++", "Z#"]
    assert linked("block,Z#,")[2:] == ["Z++"]
