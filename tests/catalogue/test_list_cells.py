"""Cells with several aliases or links."""

import csv

import pytest

from wikined import InputError
from wikined.learning.catalogue.rows import read_entries

PERSON, MACHINE = "Imre Halloran", "Torvane Press"


def read(tmp_path, *rows, column="aliases"):
    with (tmp_path / "things.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", column), *rows])
    return [entry[column] for entry in read_entries([tmp_path / "things.csv"])]


@pytest.mark.parametrize("separator", ["|", "; ", ";", ", ", ",", "\n", "\r\n"])
def test_any_separator_gives_the_same_values(tmp_path, separator):
    row = (MACHINE, separator.join(["TVP", "Old Grey"]))
    assert read(tmp_path, row) == [["TVP", "Old Grey"]]
    [links] = read(tmp_path, row, column="links")
    assert [link["target"] for link in links] == ["TVP", "Old Grey"]


@pytest.mark.parametrize(
    "alias",
    ["Halloran, Imre", "HALLORAN, I.", "Halloran, Inc.", "The 1,000 Club", "Imre (a; b, c)", "NA"],
)
def test_a_name_stays_whole_even_among_lists(tmp_path, alias):
    assert read(tmp_path, (PERSON, alias)) == [[alias]]
    assert read(tmp_path, (PERSON, alias), (MACHINE, "TVP, Grey")) == [[alias], ["TVP", "Grey"]]


@pytest.mark.parametrize(
    ("other", "values"),
    [
        ("IH, Red, Boss", ["Grey", "Old Iron"]),
        ("Halloran, Imre", ["Grey, Old Iron"]),
        ("IH; Red", ["Grey, Old Iron"]),
        ("IH|", ["Grey, Old Iron"]),
    ],
)
def test_the_columns_habit_decides_an_unclear_comma(tmp_path, other, values):
    assert read(tmp_path, (MACHINE, "Grey, Old Iron"), (PERSON, other))[0] == values


@pytest.mark.parametrize("others", [[], [(PERSON, "Halloran, Imre"), ("Kiln", "KLN, Oven")]])
def test_without_a_habit_it_is_refused(tmp_path, others):
    with pytest.raises(InputError, match=r"line 2: .* one name or several: 'Grey, Old Iron'"):
        read(tmp_path, (MACHINE, "Grey, Old Iron"), *others)


@pytest.mark.parametrize("column", ["aliases", "links"])
@pytest.mark.parametrize("cell", ["N/A", "#N/A", "n.a.", "NA", "-", "—", "?", "none", "['N/A']"])
def test_a_placeholder_is_no_value(tmp_path, cell, column):
    assert read(tmp_path, (PERSON, cell), (MACHINE, cell), column=column) == [[], []]
