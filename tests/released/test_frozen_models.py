"""The models that earlier releases built open whole, and link no worse than they did."""

import json
from pathlib import Path

import pytest

import catalogues
from released.answers import examine
from wikined import InputError, Linker
from wikined.linking.old_formats import catalogue_2

FROZEN = Path(__file__).parent
RELEASED = {
    f"{path.parent.name}/{name}": found
    for path in sorted(FROZEN.glob("v*/scores.json"))
    for name, found in json.loads(path.read_text()).items()
}


def losses(then, now):
    return {
        (ranker, measure): f"{now[ranker][measure]}, was {count}"
        for ranker, counts in then.items()
        for measure, count in counts.items()
        if now[ranker][measure] < count
    }


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_opens_whole_and_links_no_worse(name):
    then, now = RELEASED[name], examine(FROZEN / name)
    assert now["info"].items() >= then["info"].items()  # `info` also verifies every file
    assert not losses(then["scores"], now["scores"])


@pytest.mark.parametrize("name", ["v2/catalogue", "v2/packed", "v3/catalogue", "v3/packed"])
def test_a_released_catalogue_loses_nothing_as_a_base(name, tmp_path):
    model = catalogues.build(tmp_path, "id,name\nn,Quorvane\n", base={"model": str(FROZEN / name)})
    assert catalogues.ids(Linker(model), "We like Quorvane.") == [("Quorvane", "n")]
    assert not losses(RELEASED[name]["scores"], examine(model)["scores"])


@pytest.mark.parametrize("cache", ["writable", "a file"])
def test_a_released_catalogue_tells_codes_apart_with_or_without_a_cache(
    cache, tmp_path, monkeypatch
):
    if cache == "a file":
        (tmp_path / "cache").touch()
    monkeypatch.setattr(catalogue_2, "user_cache_path", lambda _: tmp_path / "cache")
    text = "Is DB-PROD-01 up, or DB_PROD_0.1, or DB_PROD_01+?"
    for _ in range(2):
        assert catalogues.ids(Linker(FROZEN / "v2/catalogue"), text) == [("DB-PROD-01", "s-1")]
    assert len(list(tmp_path.glob("cache/indexes/*"))) == (cache == "writable")


def test_a_model_without_types_refuses_a_choice_of_them():
    with pytest.raises(InputError, match="knows no types"):
        Linker(FROZEN / "v1/extended").link("Venus", types=["place"])
