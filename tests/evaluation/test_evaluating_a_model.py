import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from toy_wiki import NOUNS, SENSES, sentence_about
from wikined.datasets.gold import resolve_titles, unresolved_titles
from wikined.datasets.known_entities import KnownEntities
from wikined.datasets.related_entities import Ranking
from wikined.datasets.word_pairs import WordPair
from wikined.embedding.vectors import Vectors
from wikined.evaluation.labelled import evaluate_path, link_labelled
from wikined.evaluation.relatedness import score_rankings
from wikined.evaluation.word_similarity import score_word_pairs
from wikined.kb.entities import EntityTable
from wikined.kb.graph import LinkGraph
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.documents import Document, ListedCandidate
from wikined.store.errors import InputError

ELEMENT, PLANET = SENSES["Mercury"]["chemistry"], SENSES["Mercury"]["sky"]


def test_the_public_scores_equal_the_builds_metrics(toy_project):
    model = toy_project / "model"
    metrics = json.loads((toy_project / "metrics/wikipedia.json").read_text())
    documents = toy_project / "artifacts/documents/wikipedia.parquet"
    test, dev = (metrics[split] | {"skipped_mentions": 0} for split in ("test", "dev"))
    assert evaluate_path(model, documents) == test
    assert evaluate_path(model, documents, split="dev") == dev != test


def test_old_titles_resolve_and_unknown_ones_count_as_misses(toy_model, tmp_path):
    record = {"text": sentence_about("Mercury", "chemistry"), "spans": [[0, 7]]}
    golds = ["quicksilver", "No_such page", None]
    path = tmp_path / "set.jsonl"
    path.write_text("".join(json.dumps(record | {"entities": [gold]}) + "\n" for gold in golds))
    scores = evaluate_path(toy_model, path)
    assert (scores["mentions"], scores["candidate_recall"], scores["unresolved"]) == (2, 0.5, 1)
    with pytest.raises(InputError, match="has no dev split, only: test"):
        evaluate_path(toy_model, path, split="dev")


def test_a_set_without_a_test_split_is_scored_on_dev_alone(toy_model, tmp_path):
    record = {"text": "Venus", "spans": [[0, 5]], "entities": ["Venus"]}
    path = tmp_path / "set.jsonl"
    splits = ["train", "dev", "train"]
    path.write_text("".join(json.dumps(record | {"split": split}) + "\n" for split in splits))
    assert evaluate_path(toy_model, path)["mentions"] == 1


def test_titles_are_resolved_merged_and_listed(toy_model):
    entities = KnownEntities(toy_model)
    listed = [ListedCandidate(*one) for one in [("Zed", 1), (ELEMENT, 9), ("Quicksilver", 2)]]
    documents = [Document(1, "a b", [(0, 1), (2, 3)], ["Hydrargyrum", "no_page"], [listed, []])]
    (document,) = resolve_titles(documents, entities)
    assert document.entities == [ELEMENT, "No page"]
    assert document.candidates == [[(ELEMENT, 9), ("Zed", 1)], []]
    assert unresolved_titles([document], entities) == {"No page": 1}


def test_reversing_candidate_lists_changes_no_prediction(toy_model):
    lists = [[ELEMENT, PLANET, "Venus"], ["Unknown A", "Unknown B"]]  # the last two can only tie
    candidates = [[ListedCandidate(title, 5) for title in titles] for titles in lists]
    text = sentence_about("Mercury", "chemistry") + " Xyzzy"
    spans = [(0, 7), (len(text) - 5, len(text))]
    forward = Document(1, text, spans, [ELEMENT, "Unknown B"], candidates)
    backward = replace(forward, candidates=[listed[::-1] for listed in candidates])
    first, second = link_labelled(toy_model, [forward, backward], "wikipedia")
    assert first == second
    assert [one.candidates for one in first.predictions] == [3, 2]


def test_word_similarity_leaves_out_and_counts_unknown_words(toy_model):
    vocabulary, vectors = Vocabulary(toy_model), Vectors(toy_model)
    words = [word for nouns in NOUNS.values() for word in nouns[:3]]
    pairs = [WordPair(words[0], word, number) for number, word in enumerate(words[1:])]
    rows = vectors.words[vocabulary.ids(words)]
    cosines = rows[1:] @ rows[0] / np.linalg.norm(rows[1:], axis=1)
    unknown = WordPair(words[0], "xyzzy", 3)
    assert score_word_pairs([unknown, *pairs], vocabulary, vectors) == {
        "spearman": pytest.approx(stats.spearmanr(cosines, range(len(pairs))).statistic),
        "coverage": pytest.approx(len(pairs) / len(words)),
        "pairs": len(words),
    }
    assert score_word_pairs([unknown], vocabulary, vectors)["spearman"] is None


def test_relatedness_by_title_and_by_page_id(toy_model):
    entities = EntityTable(toy_model)
    model = (entities, LinkGraph(toy_model), Vectors(toy_model))
    titles = [PLANET, SENSES["Saturn"]["sky"], SENSES["Jaguar"]["cars"]]
    graded = score_rankings([Ranking(titles[0], [*titles[1:], "No page"], [3, 2, 1])], *model)
    assert (graded["spearman"], graded["wlm_spearman"]) == pytest.approx((1, 1))
    assert graded["coverage"] == pytest.approx(2 / 3)

    seed, near, far = (entities.page_id(entities.find(title)) for title in titles)
    binary = score_rankings([Ranking(seed, [far, near], [1, 0])], *model)
    assert (binary["ndcg_1"], binary["map"], binary["wlm_map"]) == (0, 0.5, 0.5)
    assert binary["ndcg_5"] == pytest.approx(1 / np.log2(3))
