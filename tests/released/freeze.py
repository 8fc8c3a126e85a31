"""Freeze a release: build tiny models of the toy wiki, and store them with their answers.

Run it once for each new format version, with that release checked out:

    PYTHONPATH=lib:tests python tests/released/freeze.py tests/released/vN

What it wrote is never changed afterwards. Later code has to give the same answers.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import toy_wiki
from command import build, wikined
from released.answers import answers


def write_inputs(folder):
    """Two labelled sets and Wikidata ids, so that a model has every kind of part."""
    senses = [(name, *sense) for name, own in toy_wiki.SENSES.items() for sense in own.items()]
    lines = [
        {
            "text": toy_wiki.sentence_about(name, topic),
            "spans": [[0, len(name)]],
            "entities": [gold],
        }
        for name, topic, gold in senses
    ]
    splits = ["train"] * 8 + ["dev", "test"]
    own = [json.dumps(line | {"split": split}) for split in splits for line in lines]
    (folder / "own.jsonl").write_text("\n".join(own))
    (folder / "borrowing.jsonl").write_text("\n".join(map(json.dumps, lines)))
    rows = ",".join(f"({page},'wikibase_item','Q{7 * page}',NULL)" for page in range(1, 300))
    (folder / "page_props.sql").write_text(f"INSERT INTO `page_props` VALUES {rows};\n")
    return [
        f"++datasets.own={folder / 'own.jsonl'}",
        f"++datasets.borrowing={folder / 'borrowing.jsonl'}",
        f"++page_props.wikidata={folder / 'page_props.sql'}",
    ]


def freeze(out):
    with TemporaryDirectory() as name:
        scratch = Path(name)
        dump = toy_wiki.write_dump(scratch / "toywiki.xml.bz2")
        for feature_set, inputs in (("extended", []), ("paper", write_inputs(scratch))):
            settings = [f"features.set={feature_set}", *inputs]
            project, model = scratch / feature_set, out / feature_set
            build(dump, project, *settings, until="rank", env={"WIKINED_THREADS": "1"})
            shutil.copytree(project / "model", model, copy_function=shutil.copyfile)
            rankers = json.loads(wikined("info", "--model", model, "--json").stdout)["rankers"]
            lines = [json.dumps(answer) for ranker in rankers for answer in answers(model, ranker)]
            (out / f"{feature_set}.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]).absolute())
