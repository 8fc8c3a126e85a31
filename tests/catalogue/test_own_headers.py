"""Catalogues with headers of their own, or a row for each synonym."""

import pytest

from wikined import InputError
from wikined.app import cli
from wikined.learning.catalogue.rows import check_catalogue, read_entries


def entries(tmp_path, content, headers=None):
    (tmp_path / "a.csv").write_text(content)
    rows = read_entries([tmp_path / "a.csv"], headers=headers)
    return sorted((row["id"], row["title"], row["aliases"], row["description"]) for row in rows)


def test_the_option_takes_headers_with_spaces_and_commas():
    arguments = ["build", "--out", "x", "--columns", "Name=Name, in full,id = SKU"]
    assert cli._parser().parse_args(arguments).columns == {"name": "Name, in full", "id": "SKU"}


def test_own_headers_take_the_place_of_ours(tmp_path):
    content = "Nr,Full Name,Title,ID,Also\n007,Ann Lee,Engineer,x,Annie|AL\n"
    headers = {"id": "nr", "name": "Full Name", "aliases": "Also"}
    assert entries(tmp_path, content, headers) == [("007", "Ann Lee", ["Annie", "AL"], None)]


@pytest.mark.parametrize(
    ("headers", "message"),
    [({"id": "SKU"}, 'no field "sku"; the fields are: nr, name'), ({"code": "nr"}, "not 'code'")],
)
def test_a_wrong_header_or_field_is_refused(tmp_path, headers, message):
    (tmp_path / "a.csv").write_text("nr,name\n1,Kiln\n")
    with pytest.raises(InputError, match=message):
        check_catalogue([tmp_path / "a.csv"], False, headers)


def test_rows_with_one_id_are_synonyms(tmp_path):
    content = "id,name,aliases,description\n1,Kiln,,\n2,Vat,,\n1,Oven,,Hot.\n1,Kiln,K1,Hot.\n"
    assert entries(tmp_path, content) == [
        ("1", "Kiln", ["Oven", "K1"], "Hot."),
        ("2", "Vat", [], None),
    ]


def test_two_files_may_not_share_an_id(tmp_path):
    (tmp_path / "a.csv").write_text("id,name\n1,Kiln\n")
    (tmp_path / "b.csv").write_text("id,name\n1,Vat\n")
    with pytest.raises(InputError, match=r"already that of .*a\.csv, line 2"):
        list(read_entries([tmp_path / "a.csv", tmp_path / "b.csv"]))
