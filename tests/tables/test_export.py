"""The cleaned table and the list of changes."""

import csv
import io

import numpy as np
import openpyxl
import pytest

from core import load
from core.tables import export
from core.tables.formats.file import File
from core.work.examples import EXAMPLES

FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =A1"]


@pytest.mark.parametrize("write", [export.as_csv, export.as_xlsx])
def test_cleaned_table_opens_with_the_same_numbers(write):
    study = EXAMPLES["survey"].open()
    file = File("cleaned", write(export.cleaned(study.all_measurements)))
    for features in (study.features, ["肺活量"]):
        again = load(file, features=features)
        np.testing.assert_array_equal(again.X, study.using(features).X)
        assert {str(note.reason) for note in again.left_out} == {"blank"}


def test_changes_list_every_kind():
    study = EXAMPLES["survey"].open().changed(corrections={(56, "身高(cm)"): "172"})
    changes = {row[2]: row[4:] for row in export.changes(study.original, study.all_measurements)}
    assert changes[58] == ["1.72", "corrected", "corrected by you to 172"]
    assert changes[97] == ["NA", "left out", "not a number"]
    assert changes[203] == ["7，8", "tidied", "read as 7.8"]


def test_text_never_becomes_a_formula():
    rows = [[*FORMULAS, -1.5, "a\x07b"]]
    cells = next(openpyxl.load_workbook(io.BytesIO(export.as_xlsx(rows))).active.rows)
    assert [(c.value, c.data_type) for c in cells[:6]] == [
        *((f, "s") for f in FORMULAS),
        (-1.5, "n"),
    ]
    written = next(csv.reader(io.StringIO(export.as_csv(rows).decode("utf-8-sig"))))
    assert written[:6] == [*(f"'{formula}" for formula in FORMULAS), "-1.5"]
