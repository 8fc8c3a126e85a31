"""The models that earlier releases built open whole, and give the answers stored beside them."""

import json
from pathlib import Path

import pytest

from command import wikined
from released.answers import answers

STORED = sorted(Path(__file__).parent.glob("v*/*.jsonl"))


def assert_holds(given, stored, place):
    """Later releases may add fields. Numbers may differ by another CPU's rounding."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(given[key], value, f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(given) == len(stored), place
        for number, pair in enumerate(zip(given, stored, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    elif isinstance(stored, float):
        assert given == pytest.approx(stored, rel=1e-4, abs=1e-5), place
    else:
        assert given == stored, place


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_model_gives_its_stored_answers(path):
    model = path.with_suffix("")
    rankers = json.loads(wikined("info", "--model", model, "--json").stdout)["rankers"]
    given = [answer for ranker in rankers for answer in answers(model, ranker)]
    assert_holds(given, [json.loads(line) for line in path.read_text().splitlines()], path.stem)
