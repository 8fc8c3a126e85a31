"""What a catalogue's model holds, and what a build on it inherits."""

import re
from argparse import Namespace

import pytest

import catalogues
from catalogues import ids, labelled
from command import ROOT, wikined
from wikined import InputError, Linker
from wikined.app.pack import pack
from wikined.learning.catalogue.entries import join_rows
from wikined.learning.catalogue.rows import read_entries

STAFF = """\
id,name,text,aliases
1,Orla Fenwick,Works here. Zealously handles payroll before midnight audits.,
2,Orla Fenwick,Works here. Checks backups and cables.,
3,Thames Office,Our warehouse.,RDG
"""


@pytest.fixture(scope="module")
def staff_model(tmp_path_factory):
    labels = [labelled("Drive to Bertha now.", ("Bertha", "3"))]
    return catalogues.build(tmp_path_factory.mktemp("staff"), STAFF, labels=labels)


def joined(base, tmp_path, row):
    (tmp_path / "new.csv").write_text(f"id,name,description,aliases\n{row}\n")
    return join_rows(read_entries([tmp_path / "new.csv"]), base)


def test_the_text_cannot_be_read_in_the_model(staff_model):
    assert not list(staff_model.rglob("*.parquet"))
    stored = b"".join(path.read_bytes() for path in staff_model.rglob("*") if path.is_file())
    assert b"payroll" in stored
    assert not re.search(rb"(?i)zealously.?handle|payroll.?before|before.?midnight", stored)


def test_describing_words_aliases_and_labels_outlast_two_builds(staff_model, tmp_path):
    model = staff_model
    for name in ("Quorvane", "Zentrix"):
        model = catalogues.build(tmp_path / name, f"name\n{name}\n", base={"model": str(model)})
    linker = Linker(model)
    assert ids(linker, "Ask Orla Fenwick about payroll audits.") == [("Orla Fenwick", "1")]
    assert ids(linker, "Ask Orla Fenwick about backups and cables.") == [("Orla Fenwick", "2")]
    found = ids(linker, "Take Quorvane from RDG to Bertha.")
    assert found == [("Quorvane", "Quorvane"), ("RDG", "3"), ("Bertha", "3")]


@pytest.mark.parametrize(
    "row", ["3,THAMES office,,", "3,RDG,,", "3,Depot,,Thames Office", "3,Depot,Our warehouse.,"]
)
def test_a_row_replaces_the_same_thing(staff_model, tmp_path, row):
    table, replaced = joined(staff_model, tmp_path, row)
    assert (table["title"].to_pylist()[2:], replaced) == ([row.split(",")[1]], 1)


@pytest.mark.parametrize("row", ["3,Kiln,,", "3,Kiln,,RDG", "1,Kiln,Works here.,"])
def test_the_id_of_another_thing_is_refused(staff_model, tmp_path, row):
    with pytest.raises(InputError, match="there and 'Kiln' here"):
        joined(staff_model, tmp_path, row)


def test_the_command_names_a_clash_before_any_work(staff_model, tmp_path):
    (tmp_path / "new.csv").write_text("id,name\n3,Kiln\n")
    command = ["build", "new.csv", "--base", staff_model, "--out", "out"]
    result = wikined(*command, cwd=tmp_path, check=False)
    assert result.returncode == 1 and "'3' is 'Thames Office' there" in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_build_counts_the_replaced_rows(staff_model, tmp_path, capsys):
    catalogues.build(tmp_path, "id,name\n3,Thames Office\n", base={"model": str(staff_model)})
    assert "replaced by id: 1" in capsys.readouterr().err


def test_packing_a_catalogue_of_format_2_leaves_its_text_out(tmp_path):
    old = ROOT / "tests/released/v2/catalogue"
    assert list(old.rglob("*.parquet"))
    pack(Namespace(model=old, out=tmp_path / "packed"))
    assert not list(tmp_path.rglob("*.parquet"))
    text = "We drove to the Thames Office."
    assert Linker(tmp_path / "packed").link(text) == Linker(old).link(text) != []
