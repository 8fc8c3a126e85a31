"""What a release offered is still offered, and requires nothing new. Additions pass."""

import json
from pathlib import Path

import pytest

from released.interface import AREAS, piece

STORED = sorted(Path(__file__).parent.glob("v*/interface.json"))
EXTRAS = {"http": "fastapi", "spacy": "spacy"}
# The breaks whose upgrade step CHANGELOG.md gives, by the release and the area that they touch.
ANNOUNCED = {("v2", "pipeline"): ["parameter embed lost projection"]}


def breaks(released, current):
    for name, old in released.items():
        if name not in current:
            yield f"{name} is gone"
            continue
        new = current[name]
        yield from (f"{name} lost {one}" for one in old["offers"] if one not in new["offers"])
        yield from (
            f"{name} requires {one}" for one in new["requires"] if one not in old["requires"]
        )


@pytest.mark.parametrize("area", AREAS)
def test_the_released_interface_holds(area):
    if area in EXTRAS:
        pytest.importorskip(EXTRAS[area])
    current = dict(AREAS[area]())
    assert STORED
    for path in STORED:
        assert list(breaks(json.loads(path.read_text())[area], current)) == ANNOUNCED.get(
            (path.parent.name, area), []
        ), path


def test_removals_and_new_demands_are_breaks_and_additions_are_not():
    released = {"link": piece(["text", "spans"], ["text"])}
    assert not list(breaks(released, {"link": piece(["text", "spans", "types"]), "new": piece([])}))
    assert list(breaks(released, {})) == ["link is gone"]
    renamed = {"link": piece(["text", "ranges"], ["text", "ranges"])}
    assert list(breaks(released, renamed)) == ["link lost spans", "link requires ranges"]
