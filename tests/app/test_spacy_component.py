import pickle
import tomllib
from importlib.metadata import EntryPoint

import pytest

from command import ROOT
from toy_wiki import sentence_about
from wikined import InputError, Linker

spacy = pytest.importorskip("spacy")
DocBin, Span, Example = spacy.tokens.DocBin, spacy.tokens.Span, spacy.training.Example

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
    with pytest.raises(InputError, match="among person, organization"):
        pipeline(toy_model, types=["city"])


def test_unlinked_names_become_entities_when_asked_for(toy_model):
    nlp = pipeline(toy_model, tagger=False, mentions="names", unlinked=True, threshold=1.0)
    assert ("Mercury", "ENTITY", "NIL") in entities(nlp(TEXT))


@pytest.mark.parametrize("tagger", [True, False])
def test_an_entity_has_its_type_and_description(toy_model, tagger):
    entity = pipeline(toy_model, tagger, types=["other"])(TEXT).ents[0]
    assert (entity.kb_id_, entity._.wikined_type) == ("Mercury (element)", "other")
    assert entity._.wikined_description.startswith("Mercury is a ")


@pytest.mark.parametrize("tagger", [True, False])
def test_an_entity_has_the_linkers_whole_answer_even_after_it_is_stored(toy_model, tagger):
    nlp = pipeline(toy_model, tagger)
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    entity = next(DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)).ents[0]
    mention = Linker(toy_model).link(TEXT, [(2, 9), (TEXT.index("Zzyzx"), len(TEXT) - 14)])[0]
    assert entity._.wikined_confidence == pytest.approx(mention.confidence, abs=0.05)
    assert (entity._.wikined_page_id, entity._.wikined_url) == (mention.page_id, mention.url)
    assert [one["entity"] for one in entity._.wikined_candidates] == [
        one.entity for one in mention.candidates
    ]


def test_kb_id_can_be_the_wikidata_id(toy_model, paper_model):
    entity = pipeline(paper_model, kb_id="wikidata_id", ranker="own")(TEXT).ents[0]
    assert entity.kb_id_ == Linker(paper_model, ranker="own").link(TEXT, [(2, 9)])[0].wikidata_id
    assert (entity.kb_id_[0], entity._.wikined_entity) == ("Q", "Mercury (element)")
    with pytest.warns(UserWarning, match="no wikidata_id"):
        assert pipeline(toy_model, kb_id="wikidata_id")(TEXT).ents[0].kb_id_ == "NIL"
    with pytest.raises(InputError, match="kb_id must be one of entity, "):
        pipeline(toy_model, kb_id="qid")
    with pytest.raises(InputError, match="absent"):
        pipeline(toy_model, ranker="absent")


def test_a_span_group_is_linked_or_filled(toy_model):
    nlp = pipeline(toy_model, tagger=False, spans_key="sc")
    doc = nlp.make_doc(TEXT)
    doc.spans["sc"] = [Span(doc, 1, 2, "A"), Span(doc, 1, 3, "DATE"), Span(doc, 2, 2, "EMPTY")]
    doc.spans["sc"].attrs["scores"] = [1, 2, 3]
    group = nlp(doc).spans["sc"]
    assert [span.kb_id_ for span in group] == ["Mercury (element)", "", ""]
    assert (group[0]._.wikined_entity, group.attrs) == ("Mercury (element)", {"scores": [1, 2, 3]})

    found = nlp(TEXT)
    assert [span.kb_id_ for span in found.spans["sc"]] == ["Mercury (element)"]
    assert not found.ents


@pytest.mark.parametrize("spans_key", [None, "sc"])
def test_evaluate_scores_the_links(toy_model, spans_key):
    nlp = pipeline(toy_model, spans_key=spans_key)
    examples = []
    for gold in ("Mercury (element)", "Mercury (element)", "Mercury (planet)", ""):
        reference = nlp.make_doc(TEXT)
        spans = [Span(reference, 1, 2, "PRODUCT", kb_id=gold)]
        if spans_key:
            reference.spans[spans_key] = spans
        else:
            reference.ents = spans
        examples.append(Example(nlp.make_doc(TEXT), reference))
    scores = nlp.evaluate(examples)
    assert scores["nel_micro_p"] == scores["nel_micro_r"] == pytest.approx(2 / 3)
