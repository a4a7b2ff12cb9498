"""Scoring a file: the user's cells come back as they were, and strange rows are marked."""

import csv
import datetime
import io

import openpyxl

from core import Cleaning, classify, open_study
from core.analysis.scored_file import score_file
from core.tables import export
from core.tables.formats.file import File
from samples import TABLE, csv_file, xlsx

RESULT = classify(open_study(csv_file(TABLE)))
GIVEN = [
    ["id", "card", "code", "Weight", "Height"],
    ["001", "110101200503071234", "1e5", "50.50", "160"],
    ["020", "110101200503071235", "-1.10", "80.0", "185"],
]


def downloaded_csv(rows):
    return list(csv.reader(io.StringIO(export.as_csv(rows).decode("utf-8-sig"))))


def test_cells_come_back_as_they_were():
    scored = score_file(RESULT, [csv_file(GIVEN)])
    assert [row[:5] for row in downloaded_csv(scored.rows())] == GIVEN
    sheet = openpyxl.load_workbook(io.BytesIO(export.as_xlsx(scored.rows()))).active
    assert [cell.value for cell in sheet[2][:6]] == [*GIVEN[1][:3], 50.5, 160, "女"]
    assert sheet["D2"].number_format == "0.00"
    assert (
        str(scored.columns_used())
        == "Columns used: Height as 身高(cm) height, Weight as 体重(kg) weight."
    )


def test_a_workbooks_cells_keep_their_kind():
    row = ["001", datetime.datetime(2024, 7, 5, 8), True, 160, 50]
    file = File("a.xlsx", xlsx([["id", "day", "paid", "身高", "体重"], row]))
    book = openpyxl.load_workbook(io.BytesIO(export.as_xlsx(score_file(RESULT, [file]).rows())))
    assert [cell.value for cell in book.active[2][:5]] == row


def test_the_cleaned_table_keeps_identifiers_too():
    rows = [TABLE[0], *([f"{row[0]:018}", *row[1:]] for row in TABLE[1:])]
    cleaned = downloaded_csv(export.cleaned(open_study(csv_file(rows)).dataset))
    assert [row[0] for row in cleaned] == [row[0] for row in rows]


def test_rows_far_from_every_class_are_marked():
    heights = [170, 1600, 1.75, 0, 165, 180]
    scored = score_file(RESULT, [csv_file([["身高", "体重"], *([h, 62] for h in heights)])])
    assert scored.far.tolist() == [False, True, True, True, False, False]
    assert [row[-1] for row in scored.rows()][1:3] == ["", "far from every class"]


def test_codes_for_missing_values_are_not_scored():
    result = classify(RESULT.study.changed(cleaning=Cleaning(missing={"weight": ("0",)})))
    rows = [["身高", "体重"], [170, -999], [171, 0], [160, 50], [180, 80], [175, 66]]
    assert score_file(result, [csv_file(rows)]).usable.tolist() == [False, False, True, True, True]
