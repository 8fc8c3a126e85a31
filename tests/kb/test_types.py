"""Types, from the clues in a wiki to the part that a linker reads."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from small_kb import build_kb, page, page_roles, with_blank_pages

import toy_wiki
from wikined.context.name_types import FOLDER, NameTypes
from wikined.kb.building.pages import read_kb_shards
from wikined.kb.entities import EntityTable
from wikined.kb.entity_types import TYPES, UNKNOWN, EntityTypes
from wikined.learning.types.build_types import classify
from wikined.learning.types.classifier import fit_classifier
from wikined.learning.types.evidence import ALLOWED, LABELS, TypeVotes, collect_evidence
from wikined.learning.types.features import EntityFeatures
from wikined.learning.types.seeds import FEWEST_SEEDS, choose_seeds
from wikined.learning.types.trust import lowest_trusted
from wikined.store.parts import write_part
from wikined.wiki.type_clues import TypeClues


def votes_of(root, pages, **options):
    """The labels that got votes, by title."""
    model = build_kb(root, pages, **options)
    shards = read_kb_shards(root / "artifacts/articles", root / "artifacts/pages.parquet")
    entities, votes = EntityTable(model), collect_evidence(shards, model).votes
    return {
        entities.title(entity): [LABELS[label] for label in np.flatnonzero(row)]
        for entity, row in enumerate(votes)
        if row.any()
    }


def test_fields_infoboxes_titles_and_anchors_vote(tmp_path):
    text = (
        "[[Bank of Oz]] [[Bank vole|It]] [[Bishop of Oz]] [[Green Party]] [[Oz (1999 film)]] "
        "[[19]] [[1999 Oz Open]] [[Tram|trams]] [[Tram|tram]] [[Eel|eel]] [[Bo]] [[Oz]] [[Duo]]"
        " of of"
    )
    fields = [("birth place", "Oz"), ("spouse", "Bo"), ("artist", "Duo"), ("caption", "Eel")]
    pages = [page("Al", text, infoboxes=["infobox ice hockey player"], fields=fields)]
    assert votes_of(tmp_path, with_blank_pages(pages)) == {
        "Al": ["person"],
        "Bo": ["person"],
        "Oz": ["place"],
        "Duo": ["person_or_organization"],
        "Bank of Oz": ["organization"],
        "Green Party": ["organization"],
        "Oz (1999 film)": ["other"],
        "19": ["other"],
        "1999 Oz Open": ["other"],
        "Tram": ["other"],
    }


def test_held_out_pages_cast_no_vote(tmp_path):
    titles = [f"Page{number}" for number in range(20)]
    pages = [
        page(title, "text", infoboxes=["infobox river"], fields=[("spouse", title)])
        for title in titles
    ]
    votes = votes_of(tmp_path, pages)
    kept = [title for title, role in zip(titles, page_roles(tmp_path), strict=True) if role == "kb"]
    assert len(kept) == 17
    assert votes == {title: ["person", "place"] for title in kept}


@pytest.mark.parametrize(
    ("language", "infobox", "expected"),
    [
        ("en", "football club infobox", "organization"),
        ("en", "infobox football club season", "other"),
        ("en", "infobox film director", None),
        ("en", "infobox cours d'eau", None),
        ("fr", "infobox cours d'eau", "place"),
        ("fr", "infobox cinéma (personnalité)", "person"),
        ("fr", "infobox settlement", "place"),
        ("es", "ficha de persona", "person"),
        ("ja", "基礎情報 会社", "organization"),
    ],
)
def test_an_infobox_tells_the_type_in_its_language(language, infobox, expected):
    assert TypeClues(language).of_infobox(infobox) == expected


def test_seeds_need_clear_votes_and_enough_of_each_type():
    def seeds_of(votes):
        return choose_seeds(TypeVotes(votes, *np.zeros((3, len(votes)), np.int32)))

    clear = np.eye(len(TYPES), len(LABELS), dtype=np.int32).repeat(FEWEST_SEEDS, axis=0)
    assert seeds_of(clear[1:]) is None
    seeds = seeds_of(np.vstack([[1, 0, 1, 0, 0], [0, 0, 0, 0, 0], [1, 0, 0, 0, 5], clear]))
    assert seeds.entities.tolist() == list(range(2, 3 + len(clear)))
    assert LABELS[seeds.labels[0]] == "person_or_organization"


def test_a_label_of_two_types_teaches_against_the_others():
    # Rows of the first feature are known only to be people or organizations.
    labels = np.array([LABELS.index("person_or_organization")] * 20 + [TYPES.index("other")] * 60)
    marked = (np.arange(80) < 20).astype(np.float32)[:, None]
    features = EntityFeatures(np.ones((80, 1), np.float32), sparse.csr_array(marked))
    logits = fit_classifier(features, ALLOWED[labels], np.ones(80, np.float32)).logits(features)
    person, organization, place, other = logits[0]
    assert person == pytest.approx(organization, abs=1e-3)
    assert person > max(place, other)
    assert TYPES[logits[-1].argmax()] == "other"


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([], np.inf),
        ([True] * 3, np.inf),
        ([True, False] * 20, np.inf),
        ([True] * 10 + [False] * 10, 0.9),
        ([True] * 40 + [False], 0),
    ],
)
def test_the_needed_confidence_is_where_enough_answers_were_right(answers, expected):
    confidences = 0.99 - np.arange(len(answers)) / 100
    assert lowest_trusted(confidences, np.array(answers, bool)) == pytest.approx(expected)


@pytest.mark.parametrize(("signal", "is_typed"), [(0, False), (20, True)])
def test_only_a_classifier_that_passes_its_trials_types_more_than_its_seeds(signal, is_typed):
    kinds = np.arange(400) % len(TYPES)
    dense = np.random.default_rng(0).normal(size=(len(kinds), 200)).astype(np.float32)
    dense[np.arange(len(kinds)), kinds] += signal
    reader = SimpleNamespace(
        read=lambda rows: EntityFeatures(dense[rows], sparse.csr_array((len(rows), 1)))
    )
    votes = np.eye(len(LABELS), dtype=np.int32)[kinds]
    votes[200:] = 0
    evidence = TypeVotes(votes, *np.zeros((2, len(kinds)), np.int32), np.ones(len(kinds), bool))
    codes = classify(reader, evidence, choose_seeds(evidence))
    assert codes[:200].tolist() == kinds[:200].tolist()
    assert codes[200:].tolist() == np.where(is_typed, kinds[200:], UNKNOWN).tolist()


def test_a_name_like_those_of_entities_without_a_type_gets_none(tmp_path):
    with write_part(tmp_path, "types", [], {}) as folder:
        (folder / FOLDER).mkdir()
        np.save(folder / FOLDER / "dense.npy", 9 * np.eye(len(TYPES) + 1, dtype=np.float32))
        np.save(folder / FOLDER / "signs.npy", np.zeros((1, len(TYPES) + 1), np.float32))
    names = np.eye(len(TYPES) + 1, dtype=np.float32)[[TYPES.index("place"), len(TYPES)]]
    place, untyped = NameTypes(tmp_path).probabilities(names, np.zeros((2, 1), np.uint64))
    assert place.round().tolist() == [0, 0, 1, 0]
    assert np.isnan(untyped).all()


def test_entities_in_no_infobox_get_the_type_of_their_like(toy_model):
    entities, types = EntityTable(toy_model), EntityTypes(toy_model)
    pages = toy_wiki.pages(infoboxes=True)
    in_infoboxes = "".join(text.partition("}}")[0] for _, text in pages if "Infobox" in text)
    right = [
        types.name(entities.find(title)) == name
        for title, text in pages
        for field, name in set(toy_wiki.TOPIC_TYPES.values())
        if f"| {field} =" in text and f"[[{title}]]" not in in_infoboxes
    ]
    assert types.known
    assert len(right) > 100
    assert np.mean(right) > 0.85


def test_a_wiki_without_clues_has_no_types(toy_project):
    types = EntityTypes(toy_project / "model")
    assert (toy_project / "model/types").is_dir()
    assert (types.known, types.name(0), set(types.codes)) == (False, None, {-1})
