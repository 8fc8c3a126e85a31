"""Builds from a download, from pages of one's own, and with inputs added later."""

import json
import re
import shutil

import pyarrow.parquet as pq
import pytest

import toy_wiki
from command import TOY_PARAMS, build, wikined
from stages_in_process import build_model

pytestmark = pytest.mark.slow


def first_mention(model, text):
    return json.loads(wikined("link", "--model", model, input=text).stdout)["mentions"][0]


def own_page(title, wikitext):
    text, links = "", []
    for number, piece in enumerate(re.split(r"\[\[(.*?)\]\]", wikitext.replace("'''", ""))):
        surface = piece.split("|")[-1]
        if number % 2:
            end = len(text) + len(surface)
            links.append({"start": len(text), "end": end, "target": piece.split("|")[0]})
        text += surface
    return {"title": title, "text": text, "links": links}


def test_pages_of_ones_own_go_from_json_lines_to_linked_text(tmp_path):
    skipped = {*toy_wiki.REDIRECTS, toy_wiki.DISAMBIGUATION}
    pages = [own_page(*page) for page in toy_wiki.pages() if page[0] not in skipped]
    pages = [page | {"id": f"#{page['title']}", "type": "thing"} for page in pages]
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    build(tmp_path / "pages.jsonl", tmp_path / "own", until="extract")
    assert pq.read_table(tmp_path / "own/artifacts/articles").num_rows == len(pages)

    model = build_model(tmp_path / "pages.jsonl", TOY_PARAMS)
    mention = first_mention(model, toy_wiki.sentence_about("Jaguar", "cars"))
    assert (mention["entity"], mention["url"]) == ("Jaguar Cars", None)
    assert (mention["entity_id"], mention["type"]) == ("#Jaguar Cars", "thing")


def test_inputs_can_be_added_and_removed_without_training_again(toy_project, tmp_path):
    project = shutil.copytree(toy_project, tmp_path / "project", symlinks=True)
    page_id = [title for title, _ in toy_wiki.pages()].index("Venus") + 1
    rows = f"INSERT INTO `page_props` VALUES ({page_id},'wikibase_item','Q313',NULL);\n"
    (tmp_path / "page_props.sql").write_text(rows)
    text = toy_wiki.sentence_about("Venus", "sky")
    labelled = {"text": text, "spans": [[0, 5]], "entities": ["Morning Star"]}
    (tmp_path / "my set.jsonl").write_text(json.dumps(labelled))

    inputs = ["--page-props", "page_props.sql", "-S", "++datasets.mine=my set.jsonl"]
    added = wikined("build", "--out", project, *inputs, "--until", "evaluate", cwd=tmp_path)
    assert not re.search("Running stage '(embed|rank@wikipedia)'", added.stdout)
    assert first_mention(project / "model", text)["wikidata_id"] == "Q313"
    assert json.loads((project / "metrics/mine.json").read_text())["test"]["micro"] == 1

    removals = ["-S", "~page_props.wikidata", "-S", "~datasets.mine"]
    wikined("build", "--out", project, *removals, "--until", "entities")
    info = json.loads(wikined("info", "--model", project / "model", "--json").stdout)
    assert (info["rankers"], info["wikidata_ids"]) == (["wikipedia"], False)
