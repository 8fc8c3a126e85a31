"""Real dumps in three scripts go all the way to linked text."""

import json

import pytest

from command import build, wikined


@pytest.mark.parametrize(
    ("dump", "text", "name", "title"),
    [
        ("ltgwiki-complete.xml.bz2", "Rēzne irā mīsts Latgolā.", "Latgolā", "Latgola"),
        ("elwikivoyage.xml.bz2", "Η Αθήνα είναι η πρωτεύουσα της Ελλάδας.", "Αθήνα", "Αθήνα"),
        ("jawiki-cut-off.xml.bz2", "この漫画はフランスでも出版された。", "フランス", "フランス"),
    ],
    ids=["Latgalian", "Greek", "Japanese"],
)
def test_from_dump_to_linked_text(dump, text, name, title, outside_data, tmp_path):
    settings = ["embed.epochs=1", "extract.allow_cut_off=true"]
    build(outside_data / "dumps" / dump, tmp_path / "project", *settings)
    linked = wikined("link", "--model", tmp_path / "project/model", "--format", "jsonl", input=text)
    mentions = json.loads(linked.stdout)["mentions"]
    assert (name, title) in [
        (text[found["start"] : found["end"]], found["entity"]) for found in mentions
    ]
