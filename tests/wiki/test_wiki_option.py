"""`wikined build` with `--wiki`, and the inputs that follow from a dump."""

import bz2
import random
import subprocess

import pyarrow.parquet as pq
import pytest
from made_dumps import dump, page

from command import run, wikined
from dump_server import WIKI, dump_server
from wikined.app.project import dumps
from wikined.store.params import read_params


def french_dump(word):
    pages = [page(title, word, f"<ns>0</ns><id>{ord(title)}</id>") for title in "AB"]
    padding = page("Discussion:A", random.Random(0).randbytes(200_000).hex(), "<ns>1</ns>")
    return bz2.compress(dump(*pages, padding, siteinfo=f"<dbname>{WIKI}</dbname>", language="fr"))


def articles(project):
    table = pq.read_table(project / "artifacts/articles", columns=["text", "disambiguation"])
    return [tuple(row.values()) for row in table.to_pylist()]


@pytest.mark.slow
def test_through_a_403_an_interruption_a_newer_dump_and_a_move(tmp_path):
    first, moved = tmp_path / "first", tmp_path / "moved"
    table = "(65,'wikibase_item','Q1',NULL),(66,'disambiguation','',NULL)"
    with dump_server() as server:

        def build(out, *options, check=True):
            source = ["--wiki", WIKI, "--mirror", server.url, *options]
            return wikined("build", *source, "--out", out, "--until", "extract", check=check)

        server.publish("20260101", french_dump("Ancien."), table)
        server.needs_contact, contact = True, ("--contact", "me@a.example")
        refused = build(first, check=False)
        assert refused.returncode == 1 and "--contact" in refused.stderr

        server.break_after, server.errors_after_break = 131_072, [400]
        assert "run the command again" in build(first, *contact, check=False).stderr

        server.break_after = None
        server.publish("20260120", french_dump("Nouveau."), table)
        build(first, *contact)
        assert server.ranges_asked() == [None, "bytes=131072-", "bytes=131072-"]
        assert articles(first) == [("Ancien.", False), ("Ancien.", True)]

        (download,), (tracked,) = first.glob("downloads/*.bz2"), first.glob("dumps/*/*.bz2")
        assert download.samefile(tracked)

        first.rename(moved)
        assert "Running stage" not in run("dvc", "repro", "extract", cwd=moved).stdout
        build(moved, *contact, "--date", "latest")
    assert articles(moved) == [("Nouveau.", False), ("Nouveau.", True)]
    params = read_params(moved / "params.yaml")
    assert params["wordsim"] == {}
    assert params["page_props"] == {
        "wikidata": f"{params['dump']}/{WIKI}-20260120-page_props.sql.gz"
    }
    committed = subprocess.check_output(["git", "ls-files", "dumps"], cwd=moved, text=True)
    assert committed.split() == ["dumps/.gitignore", f"dumps/{WIKI}-20260120.dvc"]


@pytest.mark.parametrize(
    ("header", "given", "kept"), [("en", None, 2), ("fr", None, 1), ("en", "de", 1)]
)
def test_only_english_builds_keep_the_default_word_pairs(header, given, kept, tmp_path):
    (tmp_path / "dump.xml").write_bytes(dump(page("A", "a"), language=header))
    wordsim = {"mine": "/pairs.tsv", "wordsim353": "artifacts/sample/wordsim353.tsv"}
    params = {"extract": {"language": given}, "page_props": {}, "wordsim": dict(wordsim)}
    dumps.drop_inputs_of_other_wikis([tmp_path / "dump.xml"], params)
    assert list(params["wordsim"]) == list(wordsim)[:kept]


def test_page_props_joins_a_new_dump_but_never_causes_an_extraction(tmp_path):
    project, files = tmp_path / "project", [tmp_path / "dump.xml"]

    def dump_after(earlier):
        params = {"dump": earlier, "page_props": {"wikidata": str(tmp_path / "table.gz")}}
        dumps.name_files(files, files, project, params)
        return params["dump"]

    folder = dump_after("another.xml")
    assert (project / folder / "page_props.sql").readlink() == tmp_path / "table.gz"
    assert dump_after(folder) == folder
    assert dump_after(str(files[0])) == str(files[0])
