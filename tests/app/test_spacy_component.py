import pickle
import tomllib
from importlib.metadata import EntryPoint

import pytest

from command import ROOT
from toy_wiki import sentence_about
from wikined import InputError

spacy = pytest.importorskip("spacy")

TEXT = "😀 " + sentence_about("Mercury", "chemistry") + " Zzyzx came in 1999."
TAGGED = [
    ("Mercury", "PRODUCT", "Mercury (element)"),
    ("Zzyzx", "ORG", "NIL"),
    ("1999", "DATE", ""),
]


@pytest.fixture(autouse=True)
def entry_point():
    """Load the factory as spaCy does from an installed package."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    EntryPoint("wikined", project["entry-points"]["spacy_factories"]["wikined"], "").load()


def pipeline(model, tagger=True, **config):
    nlp = spacy.blank("en")
    if tagger:
        patterns = [{"label": label, "pattern": text} for text, label, _ in TAGGED]
        nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("wikined", config={"model": str(model), **config})
    return nlp


def entities(doc):
    return [(entity.text, entity.label_, entity.kb_id_) for entity in doc.ents]


def test_a_recognizers_entities_get_their_titles(toy_model):
    nlp = pipeline(toy_model)
    assert [entities(doc) for doc in nlp.pipe([TEXT, "", "Venus"])] == [TAGGED, [], []]


def test_without_a_recognizer_it_finds_the_mentions(toy_model):
    nlp = pipeline(toy_model, tagger=False)
    assert entities(nlp(TEXT)) == [("Mercury", "ENTITY", "Mercury (element)")]
    assert entities(nlp("")) == []


def test_skipped_labels_are_left_alone(toy_model):
    doc = pipeline(toy_model, skip_labels=["PRODUCT"])(TEXT)
    assert [entity.kb_id_ for entity in doc.ents] == ["", "NIL", "NIL"]


def test_a_pipeline_can_be_saved_and_sent_to_another_process(toy_model, tmp_path):
    nlp = pipeline(toy_model)
    nlp.to_disk(tmp_path)
    assert entities(spacy.load(tmp_path)(TEXT)) == TAGGED
    assert entities(pickle.loads(pickle.dumps(nlp))(TEXT)) == TAGGED


def test_bad_settings_are_refused_when_it_is_added(toy_model, tmp_path):
    with pytest.raises(InputError, match="no model folder"):
        pipeline(tmp_path / "absent")
    with pytest.raises(InputError, match="threshold"):
        pipeline(toy_model, threshold=2.0)
    with pytest.raises(InputError, match="mentions must be"):
        pipeline(toy_model, mentions="nouns")
    with pytest.raises(InputError, match="knows no types"):
        pipeline(toy_model, types=["person"])


def test_unlinked_names_become_entities_when_asked_for(toy_model):
    nlp = pipeline(toy_model, tagger=False, mentions="names", unlinked=True, threshold=1.0)
    assert ("Mercury", "ENTITY", "NIL") in entities(nlp(TEXT))


@pytest.mark.parametrize("tagger", [True, False])
def test_an_entity_has_its_type_and_description(typed_model, tagger):
    entity = pipeline(typed_model, tagger, types=["other"])(TEXT).ents[0]
    assert (entity.kb_id_, entity._.wikined_type) == ("Mercury (element)", "other")
    assert entity._.wikined_description.startswith("Mercury is a ")
