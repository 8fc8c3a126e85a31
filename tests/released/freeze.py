"""Freeze a release: build tiny models of every kind, and store how well it links with them.

Run it once for each release, with that release checked out:

    PYTHONPATH=lib:tests python tests/released/freeze.py tests/released/vN

The models are never changed afterwards. Later code has to open them and link no worse.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import toy_wiki
from catalogues import labelled
from command import build, wikined
from released.answers import examine

CATALOGUE = """\
id,name,text,aliases,type,url,links
e-1,Orla Fenwick,She works upstairs. She handles payroll and invoices.,,person,,o-1
e-2,Orla Fenwick,She works downstairs. She checks backups and cables.,,person,,s-1|s-2
s-1,DB_PROD_01,The main database server. It stands in the cellar.,,server,,
s-2,DB_PROD_02,The standby database server. It stands in the attic.,,server,,
o-1,Thames Office,Our warehouse by the river.,Reading|RDG,office,https://intra.example/o-1,
p-1,Quillmere Travel Adapter,A plug for every country.,Globeplug,product,,
"""


def write_inputs(folder):
    """Two labelled sets and Wikidata ids, so that a model has every kind of part."""
    senses = [
        (name, *sense) for name, titles in toy_wiki.SENSES.items() for sense in titles.items()
    ]
    lines = [
        {
            "text": toy_wiki.sentence_about(name, topic),
            "spans": [[0, len(name)]],
            "entities": [gold],
        }
        for name, topic, gold in senses
    ]
    splits = ["train"] * 8 + ["dev", "test"]
    in_splits = [json.dumps(line | {"split": split}) for split in splits for line in lines]
    (folder / "own.jsonl").write_text("\n".join(in_splits))
    (folder / "borrowing.jsonl").write_text("\n".join(map(json.dumps, lines)))
    rows = ",".join(f"({page},'wikibase_item','Q{7 * page}',NULL)" for page in range(1, 300))
    (folder / "page_props.sql").write_text(f"INSERT INTO `page_props` VALUES {rows};\n")
    return [
        f"++datasets.own={folder / 'own.jsonl'}",
        f"++datasets.borrowing={folder / 'borrowing.jsonl'}",
        f"++page_props.wikidata={folder / 'page_props.sql'}",
    ]


def write_catalogue_labels(path):
    """Enough mentions to train the catalogue's finder and ranker."""
    texts = [
        ("Restart Bertha after DB_PROD_01.", ("Bertha", "s-2"), ("DB_PROD_01", "s-1")),
        ("Send a Globeplug to the Thames Office.", ("Globeplug", "p-1"), ("Thames Office", "o-1")),
        ("Orla Fenwick sent the invoices from RDG.", ("Orla Fenwick", "e-1"), ("RDG", "o-1")),
        ("Orla Fenwick has backups of DB_PROD_02.", ("Orla Fenwick", "e-2"), ("DB_PROD_02", "s-2")),
    ]
    records = [labelled(*text, split=split) for split in ["train"] * 15 + ["dev"] for text in texts]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def freeze_wikis(scratch, out):
    """`extended` has the default features, and `paper` the paper's with several rankers."""
    dump = toy_wiki.write_dump(scratch / "toywiki.xml.bz2")
    for feature_set, inputs in (("extended", []), ("paper", write_inputs(scratch))):
        build(dump, scratch / feature_set, f"features.set={feature_set}", *inputs, until="rank")
        _store(scratch / feature_set / "model", out / feature_set)


def freeze_catalogues(scratch, out):
    """`catalogue` stands alone, with labels. `packed` is its rows on a wiki with types, packed."""
    rows, typed = scratch / "things.csv", scratch / "typed"
    rows.write_text(CATALOGUE)
    labels = f"++datasets.own={write_catalogue_labels(scratch / 'labels.jsonl')}"
    settings = ["-S", labels, "-S", "rank.trees=30"]
    # In English it would hold the table of common words a second time.
    wikined(
        "build", rows, "--out", scratch / "catalogue", *settings, "-S", "catalogue.language=sco"
    )
    _store(scratch / "catalogue/model", out / "catalogue")

    build(toy_wiki.write_dump(scratch / "typed.xml.bz2", infoboxes=True), typed, until="rank")
    wikined("build", rows, "--base", typed / "model", "--out", scratch / "both", *settings)
    wikined("pack", "--model", scratch / "both/model", scratch / "packed")
    _store(scratch / "packed", out / "packed")


def record_scores(out):
    """Ask the release that is checked out about each of its models."""
    scores = {model.name: examine(model) for model in sorted(out.iterdir()) if model.is_dir()}
    (out / "scores.json").write_text(json.dumps(scores, indent=1) + "\n")


def _store(model, copy):
    shutil.copytree(model, copy, copy_function=shutil.copyfile)


if __name__ == "__main__":
    release = Path(sys.argv[1]).absolute()
    with TemporaryDirectory() as name:
        freeze_wikis(Path(name), release)
        freeze_catalogues(Path(name), release)
    record_scores(release)
