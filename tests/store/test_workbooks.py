"""Records from workbooks as people keep them."""

from datetime import date, datetime

import openpyxl
import pytest

from wikined.store.errors import InputError
from wikined.store.records import read_every_row, read_records
from workbooks import write_workbook

TABLE = [["ID", "Name ", "Note"], ["007", "Café", None], [8, "Kiln", "hot"]]
ROWS = [{"id": "007", "name": "Café", "note": ""}, {"id": "8", "name": "Kiln", "note": "hot"}]


def fields(path):
    return [record.fields for record in read_records(path, ["name"])]


@pytest.mark.parametrize(
    "sheets",
    [
        {"List": TABLE},
        {"Read me": [["Ask Jo about this list."]], "List": TABLE, "Empty": []},
        {"List": [["Name"], [], *TABLE[:2], [], [" "], TABLE[0], TABLE[2]]},
    ],
)
def test_the_table_is_found(tmp_path, sheets):
    assert fields(write_workbook(tmp_path / "a.xlsx", **sheets)) == ROWS


def test_two_sheets_that_fit_are_refused_unless_one_is_hidden(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", Old=TABLE[:2], New=TABLE)
    with pytest.raises(InputError, match="the sheets 'Old' and 'New' could each be the table"):
        fields(path)
    book = openpyxl.load_workbook(path)
    book.active, book["Old"].sheet_state = 1, "hidden"
    book.save(path)
    assert fields(path) == ROWS


def test_every_cell_is_text(tmp_path):
    values = [7, 7.0, 0.1 + 0.2, 4006381333931, True, date(2024, 2, 1), datetime(2024, 2, 1, 9, 5)]
    path = write_workbook(tmp_path / "a.xlsx", List=[["name"], *([value] for value in values)])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "000"
    book.save(path)
    texts = ["007", "7", "0.3", "4006381333931", "TRUE", "2024-02-01", "2024-02-01 09:05:00"]
    assert [row["name"] for row in fields(path)] == texts


def test_an_empty_cell_of_a_lone_column_is_a_row(tmp_path):
    workbook = write_workbook(tmp_path / "a.xlsx", List=[["Name"], ["a"], [], ["z"], [], [""]])
    (tmp_path / "a.csv").write_text("Name\na\n\nz\n\n")
    for path in (workbook, tmp_path / "a.csv"):
        rows = [record.as_written() for record in read_every_row(path, "name")]
        assert rows == [{"Name": "a"}, {"Name": ""}, {"Name": "z"}]


def test_a_margin_is_no_column_but_a_note_beside_the_table_is(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", List=[[], [None, "Name"], [None, "a", None, "hot"]])
    [record] = read_every_row(path, "name")
    assert record.as_written() == {"Name": "a", "column 4": "hot"}


def test_a_formula_that_was_never_worked_out_is_refused(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", List=[["id", "name"], [1, '=A2&"x"']])
    with pytest.raises(InputError, match="the formula in B2 has no stored result"):
        fields(path)
