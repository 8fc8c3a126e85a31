"""Pieces of wikitext with the text and anchors that a reader sees."""

import json

import pytest

from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site


def faults_of(case):
    german = case["name"].startswith("dewiki")
    markup = (
        Markup(Site("de"), {"Datei": 6, "Kategorie": 14})
        if german
        else Markup(Site(case.get("language", "en")), {})
    )
    page = markup.parse(case["wikitext"])
    text = " ".join(page.text.split())
    anchors = [(page.text[start:end], target) for start, end, target in page.links]
    if "policy_" in case["name"]:
        anchors = page.outside_links + anchors
    faults = [f"lacks {part!r}" for part in case["must_contain"] if part not in text]
    faults += [f"has {part!r}" for part in case["must_not_contain"] if part in text]
    if anchors != [tuple(anchor) for anchor in case["anchors"]]:
        faults.append(f"anchors {anchors}")
    return faults


@pytest.mark.parametrize(
    ("name", "count"), [("wikitext-cases.jsonl", 69), ("template-cases.jsonl", 12)]
)
def test_every_case(name, count, outside_data):
    lines = (outside_data / name).read_text(encoding="utf-8").splitlines()
    faults = {case["name"]: faults_of(case) for case in map(json.loads, lines)}
    assert len(faults) >= count
    assert {name: found for name, found in faults.items() if found} == {}
