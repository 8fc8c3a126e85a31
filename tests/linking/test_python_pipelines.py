"""The linker among other Python tools."""

import dataclasses
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pyarrow as pa
import pytest

import wikined
from toy_wiki import sentence_about
from wikined import InputError, Linker

TEXTS = [sentence_about("Mercury", topic) for topic in ("sky", "chemistry")]


@pytest.fixture(scope="module")
def linker(toy_model):
    return Linker(toy_model)


def test_a_pickle_names_the_model_and_its_ranker(paper_model, tmp_path, monkeypatch):
    monkeypatch.chdir(paper_model.parent)
    linker, other = Linker("model", ranker="own"), Linker("model")
    answer = linker.link(TEXTS[0])
    assert answer != other.link(TEXTS[0])
    monkeypatch.chdir(tmp_path)
    pickled = pickle.dumps(linker)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).link(TEXTS[0]) == answer


@pytest.mark.slow
def test_a_pool_of_processes_gives_the_same_answers(linker):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(linker.link, TEXTS)) == list(linker.link_many(TEXTS))


def test_results_are_exported_classes_that_turn_into_plain_data(linker):
    why = linker.explain(TEXTS[0], (0, 7))
    assert isinstance(why, wikined.Explanation)
    assert isinstance(why.mention, wikined.Mention)
    assert isinstance(why.mention.candidates[0], wikined.Candidate)
    assert isinstance(why.features[0], wikined.Contribution)
    assert isinstance(why.words[0], wikined.Pull)
    assert why.to_dict() == json.loads(json.dumps(dataclasses.asdict(why)))
    assert why.mention.to_dict()["candidates"][0]["entity"] == "Mercury (planet)"


def test_the_version_is_the_command_lines(capsys):
    from wikined.app.cli import _parser

    with pytest.raises(SystemExit):
        _parser().parse_args(["--version"])
    assert capsys.readouterr().out == f"wikined {wikined.__version__}\n"


@pytest.mark.parametrize("table", [{"text": TEXTS}, pa.table({"text": TEXTS})])
def test_a_whole_table_is_not_taken_for_its_column_names(linker, table):
    with pytest.raises(InputError, match="give it one column"):
        list(linker.link_many(table))


def test_the_columns_of_an_arrow_table_are_linked(linker):
    table = pa.table({"text": TEXTS, "spans": [[{"start": 0, "end": 2}]] * len(TEXTS)})
    assert list(linker.link_many(table["text"])) == list(linker.link_many(TEXTS))
    pairs = zip(table["text"], table["spans"], strict=True)
    assert list(linker.link_many(pairs)) == [linker.link(text, [(0, 2)]) for text in TEXTS]


@pytest.mark.parametrize("threshold", ["0.5", [0.5], 5])
def test_a_threshold_that_is_no_fraction_is_refused(linker, threshold):
    with pytest.raises(InputError, match="from 0 to 1"):
        linker.link(TEXTS[0], threshold=threshold)


def test_spans_as_other_tools_write_them(linker):
    wanted = linker.link(TEXTS[0], [(0, 7)])
    for spans in ([{"start": 0, "end": 7}], [[0.0, 7.0]], np.array([[0, 7]], np.float32)):
        assert linker.link(TEXTS[0], spans) == wanted
    for spans in ([[0, 6.5]], ["07"], [{"begin": 0, "stop": 7}], float("nan"), {"start": 0}):
        with pytest.raises(InputError, match="start"):
            linker.link(TEXTS[0], spans)
