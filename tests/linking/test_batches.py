"""Linking many texts at once changes no answer."""

import copy
import pickle
import random
from dataclasses import asdict, replace

import pyarrow.parquet as pq
import pytest

from command import ROOT
from toy_wiki import SENSES, sentence_about
from wikined import InputError, Linker
from wikined.linking.linker import explain_spans
from wikined.linking.wikipedia.batch import WikiBatch

ODD = ["", " ", "Mercury", "...", "Mr.", "the end. Mercury", "\n\nVenus-\n", "水星", "\ud800 Rust"]


def mixed(sentences):
    """Texts of a few sentences each, some with spans, among odd ones."""
    chance = random.Random(1)
    texts = [" ".join(chance.sample(sentences, chance.randint(1, 4))) for _ in range(30)]
    texts += [(text, [(0, 4), (2, 9), (len(text) - 1, len(text))]) for text in texts[:5]] + ODD
    chance.shuffle(texts)
    return texts


def assert_same_alone(linker, texts):
    pairs = (text if isinstance(text, tuple) else (text,) for text in texts)
    alone = [linker.link(*pair, unlinked=True) for pair in pairs]
    assert sum(map(len, alone)) > len(texts) / 2
    assert list(linker.link_many(texts, unlinked=True)) == alone


@pytest.mark.parametrize("model", ["extended", "paper"])
def test_with_a_released_model(model):
    sentences = [sentence_about(name, topic) for name in SENSES for topic in SENSES[name]]
    assert_same_alone(Linker(ROOT / "tests/released/v1" / model), mixed(sentences))


def test_with_a_learnt_finder(named_model):
    pages = pq.read_table(named_model.parent / "artifacts/documents/wikipedia.parquet")["text"]
    sentences = [one + "." for text in pages.to_pylist()[:9] for one in text.split(". ")]
    assert_same_alone(Linker(named_model), mixed(sentences))


@pytest.mark.parametrize(("read_ahead", "read"), [(None, 1), (False, 1), (True, 3)])
def test_a_generator_is_read_ahead_only_on_request(toy_model, read_ahead, read):
    left = iter(["Venus"] * 3)
    next(Linker(toy_model).link_many((text for text in left), read_ahead=read_ahead))
    assert len(list(left)) == 3 - read


def test_the_texts_before_a_fault_get_their_answers(toy_model):
    answers = Linker(toy_model).link_many(["Venus", "Sulfur", None, "Venus"])
    assert [next(answers)[0].entity, next(answers)[0].entity] == ["Venus", "Sulfur"]
    with pytest.raises(InputError, match="document 2"):
        next(answers)


@pytest.mark.parametrize(
    "use", [asdict, repr, hash, replace, copy.copy, lambda one: pickle.loads(pickle.dumps(one))]
)
def test_unread_candidates_behave_like_any_field(toy_model, use):
    [unread], [read] = Linker(toy_model).link_many([("Mercury", [(0, 7)])] * 2)
    assert isinstance(read.candidates, tuple) and len(read.candidates) > 1
    assert use(unread) == use(read)
    assert not hasattr(read, "candidate")


def test_explaining_every_mention_links_the_text_twice(toy_model, monkeypatch):
    linker, batches, initialize = Linker(toy_model), [], WikiBatch.__init__
    text = " ".join(sentence_about("Mercury", topic) for topic in list(SENSES["Mercury"]) * 4)
    spans = [(one.start, one.end) for one in linker.link(text)]
    alone = [linker.explain(text, span) for span in spans]
    monkeypatch.setattr(WikiBatch, "__init__", lambda *all_: batches.append(initialize(*all_)))
    assert explain_spans(linker, text, spans, None, "all", None) == alone
    assert len(spans) >= 8 and len(batches) == 2
