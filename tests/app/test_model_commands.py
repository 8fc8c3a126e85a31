"""`wikined evaluate`, `neighbors`, `info` and `export`, run on the toy model."""

import json
import shutil

import pytest

from command import wikined
from toy_wiki import NOUNS, SENSES, sentence_about
from wikined.store.manifest import FORMAT_VERSION


def printed(*arguments):
    return json.loads(wikined(*arguments, "--json").stdout)


def test_evaluate_prints_one_flat_object(toy_model, tmp_path):
    labelled = tmp_path / "set.jsonl"
    documents = [
        {"text": sentence_about("Mercury", topic), "spans": [[0, 7]], "entities": [title]}
        for topic, title in [*SENSES["Mercury"].items(), ("sky", "Venus"), ("sky", None)]
    ]
    labelled.write_text("\n".join(map(json.dumps, documents)))
    scores = printed("evaluate", "--model", toy_model, labelled)

    expected = {"mentions": 3, "micro": 2 / 3, "macro": 2 / 3, "candidate_recall": 2 / 3}
    expected |= {"ambiguous": 1, "prior_micro": 1 / 3, "prior_ambiguous": 1 / 2}
    assert {name: scores[name] for name in expected} == expected


def test_neighbors_are_those_that_gensim_finds_in_the_export(toy_model, tmp_path):
    gensim = pytest.importorskip("gensim.models", reason="gensim has no wheel for this Python")
    wikined("export", "--model", toy_model, "--format", "word2vec", tmp_path / "vectors.txt")
    exported = gensim.KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    ranked = [key for key, _ in exported.most_similar("ENTITY/Jaguar_Cars", topn=len(exported))]
    titles = [key[7:].replace("_", " ") for key in ranked if key.startswith("ENTITY/")]

    found = printed("neighbors", "--model", toy_model, "jaguar_cars", "--count", 3)
    assert [neighbor["name"] for neighbor in found] == titles[:3]


def test_a_name_in_lower_case_is_a_word_and_a_miss_suggests_titles(toy_model):
    found = printed("neighbors", "--model", toy_model, "guitar", "--count", 3)
    assert {neighbor["name"] for neighbor in found} <= set(NOUNS["music"])
    missed = wikined("neighbors", "--model", toy_model, "Jaguar Carz", check=False)
    assert "did you mean 'Jaguar Cars'" in missed.stderr


def test_info_describes_a_copy_and_notices_a_missing_file(toy_model, tmp_path):
    copy = shutil.copytree(toy_model, tmp_path / "copy")
    info = printed("info", "--model", copy)
    assert (info["wiki"], info["language"], info["dim"]) == ("toywiki", "en", 32)
    assert (info["rankers"], info["format_version"]) == (["wikipedia"], FORMAT_VERSION)

    (copy / "graph/in_links.npy").unlink()
    assert "in_links.npy is missing" in wikined("info", "--model", copy, check=False).stderr
