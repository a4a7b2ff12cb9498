"""Text files in which another character could pass for the delimiter."""

import csv
import io

import pytest

from core import load
from core.tables.formats.file import File
from samples import HEAD, PEOPLE, text

pytestmark = pytest.mark.parametrize("delimiter", ",;\t")
MEASURED = [row[1:] for row in PEOPLE]
NOTES = ["138 1000 5678", "1;3;4", "1, 3, 4", "Plot 3\nRow 5", "on day 3, 4 or 5", "甲、乙，丙"]


def written(rows, delimiter, before="", after=""):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return File("a.txt", (before + file.getvalue() + after).encode())


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize("place", [0, 2, 3])
def test_a_column_of_notes_that_hold_other_delimiters(place, note, delimiter):
    rows = [
        [*row[:place], "note" if row is HEAD else note, *row[place:]] for row in [HEAD, *PEOPLE]
    ]
    assert load(written(rows, delimiter)).X.tolist() == MEASURED


@pytest.mark.parametrize(("before", "after"), [("", ""), ("Table 1\n", ""), ("", "From 1986\n")])
@pytest.mark.parametrize(
    "ages", [("young", "old"), ("under 30", "30 to 40"), ("1 to 998", "999 or more")]
)
def test_a_table_of_words_among_which_are_numbers(ages, before, after, delimiter):
    rows = [[ages[n % 2], ("high", "low")[n % 3 > 0], ("yes", "no")[n % 4 > 0]] for n in range(14)]
    data = load(written([["age", "income", "class"], *rows], delimiter, before, after))
    assert data.X.tolist() == [row[:2] for row in rows]


@pytest.mark.parametrize("complete", [range(3), range(25), range(500, 540)])
def test_rows_that_omit_an_empty_last_cell(complete, delimiter):
    rows = [[*row, 20][: 3 + (n in complete)] for n, row in enumerate(PEOPLE * 9)]
    assert load(written([[*HEAD, "age"], *rows], delimiter)).X.tolist() == MEASURED * 9


@pytest.mark.parametrize("line", ["", "Notes on the survey", "# probe 7 at 20 degrees", "gain{}3"])
@pytest.mark.parametrize("lines", [120, 260])
def test_a_long_preamble_above_the_header_row(lines, line, delimiter):
    file = written([HEAD, *PEOPLE], delimiter, f"{line.format(delimiter)}\n" * lines)
    assert load(file, header_row=lines + 1).X.tolist() == MEASURED


def test_more_sentences_than_rows(delimiter):
    sentences = "".join(f"Sample {n} was taken in week {n % 9}\n" for n in range(90))
    assert load(written([HEAD, *PEOPLE], delimiter, sentences)).X.tolist() == MEASURED


def test_rows_that_alternate_with_comments(delimiter):
    rows = [line for row in [HEAD, *PEOPLE * 3] for line in (["# next"], row)]
    assert load(File("a.csv", text(rows, delimiter))).X.tolist() == MEASURED * 3


def test_a_longer_table_of_something_else_below(delimiter):
    other = [["time", "heat"], *([n, 20.5] for n in range(900))]
    assert load(written([HEAD, *PEOPLE * 3, [], *other], delimiter)).X.tolist() == MEASURED * 3
