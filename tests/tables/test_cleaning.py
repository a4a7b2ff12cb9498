"""The rules for doubtful cells, and the record of each."""

import datetime

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn import datasets

from core import Refusal, load
from core.analysis.classification import classify
from core.analysis.edits import with_rows
from core.tables.cleaning.doubtful import unusual, wild
from core.tables.cleaning.holdout import shared_rows
from core.tables.cleaning.labelled import Cleaning
from core.tables.formats.file import File
from core.tables.spelling import read_legend
from core.work.settings import Settings
from core.work.study import Study
from samples import HEADER, ROWS, TABLE, X, csv_file, rewritten, text, with_cell, xls, xlsx


def record(data):
    return [(note.row, note.column, note.value, str(note.reason)) for note in data.left_out]


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("", "blank"),
        *(
            (cell, "not a number")
            for cell in ("NA", "×", "7. .9", "u 10", "60-65", "nan", "inf", "1_0", "6²")
        ),
        ("130斤", "not in the column's unit"),
        (6500, "wild value, far from the rest of its class"),
    ],
)
@pytest.mark.parametrize("write", [xlsx, xls, text])
def test_bad_cell_leaves_its_row_out_of_that_column_only(write, cell, reason):
    file = File("a", write(with_cell(8, 3, cell)))
    data = load(file)
    assert record(data) == [(8, "体重(kg)", str(cell), reason)]
    np.testing.assert_array_equal(data.X, np.delete(X[:, :2], 6, axis=0))
    assert len(load(file, features=["height", "肺活量"]).X) == 60


@pytest.mark.parametrize("cell", [True, datetime.date(2024, 7, 5), "#DIV/0!"])
def test_dates_truth_values_and_errors_are_no_numbers(cell):
    data = load(File("a.xlsx", xlsx(with_cell(8, 3, cell))))
    assert [(row, reason) for row, _, _, reason in record(data)] == [(8, "not a number")]


@pytest.mark.parametrize(
    "cell", ["60,5", "60，5", "60。5", " 60.5kg", "60.5 公斤", "６０．５", "'60.5", "6.05e1"]
)
def test_untidy_number_is_read_and_recorded(cell):
    data = load(File("a.xlsx", xlsx(with_cell(8, 3, cell))))
    assert data.X[6, 1] == 60.5
    assert [(note.row, str(note.reason)) for note in data.tidied()] == [(8, "read as 60.5")]


def test_labels_that_are_left_out():
    table = [["编号", "性别 男1女0", *HEADER[2:]], *rewritten(1, "女男".index)]
    for row, label in ((3, ""), (4, 0.5), (5, "1\n\n1"), (6, 2), (7, 2), (8, "男")):
        table[row - 1][1] = label
    outside = "not in the header's legend"
    assert [(row, why) for row, _, _, why in record(load(File("a", xlsx(table))))] == [
        (3, "no class given"),
        *((row, outside) for row in (4, 5, 6, 7)),
    ]
    assert record(load(csv_file(with_cell(5, 1, "南")))) == [
        (5, "性别", "南", "the only row with this label")
    ]


@pytest.mark.parametrize(
    ("header", "legend"),
    [
        ("性别男1女0", {"1": "男", "0": "女"}),
        ("性别（1-男，2-女）", {"1": "男", "2": "女"}),
        ("性别（男为1，女为0）", {"1": "男", "0": "女"}),
        ("sex (0=female, 1=male)", {"0": "female", "1": "male"}),
        ("class: good 1, bad -1", {"1": "good", "-1": "bad"}),
        ("50米成绩", {}),
        ("x1 x2", {}),
    ],
)
def test_legends(header, legend):
    assert read_legend(header) == legend


def test_row_numbers_are_those_that_excel_and_an_editor_show():
    table = [[], [], ["title"], [], *with_cell(8, 3, "?")]
    for write in (xlsx, xls, text):
        assert [note.row for note in load(File("a", write(table))).left_out] == [12]


def test_shifted_cells_are_never_read_from_the_wrong_column():
    misaligned = "too many or too few cells to tell their columns"
    for data in (text(with_cell(8, 2, "175,5")), text(with_cell(8, 2, ""), " ")):
        assert [(row, why) for row, _, _, why in record(load(File("a", data)))] == [(8, misaligned)]


def test_ambiguous_comma_asks_and_takes_an_answer():
    rows = rewritten(3, round, rewritten(4, "{:,}".format))
    file = File("a.tsv", text([HEADER, *rows], "\t"))
    assert len(load(file).X) == 60  # the column is not in use
    with pytest.raises(Refusal, match=r"row 2 of 肺活量.*decimal mark or a thousands"):
        load(file, features=[5])
    np.testing.assert_array_equal(load(file, features=[5], decimal="point").X[:, 0], X[:, 2])
    np.testing.assert_allclose(load(file, features=[5], decimal="comma").X[:, 0], X[:, 2] / 1000)


def test_wild_rule():
    body = np.arange(100.0, 120)  # its middle 90% spans 17
    assert not wild(np.append(body, [150, 240])).any()  # each gap is within twice the span so far
    assert wild(np.append(body, [0, 700])).tolist() == [False] * 20 + [True, True]
    assert not wild(np.append(body[:18], 1e6)).any()  # fewer than 20 values
    assert not wild(np.append(np.ones(40), 9)).any()  # no span


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_wild_rule_leaves_real_data_alone(name):
    rows, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    assert not any(wild(column).any() for c in set(labels) for column in rows[labels == c].T)


def test_wild_and_unusual_values_follow_their_switches():
    table = with_cell(8, 3, 6500)
    table[10][3] = 105
    study = Study((csv_file(table),), Settings())
    assert [note.row for note in study.dataset.notes(study.dataset.suspects)] == [11]
    assert len(study.changed(cleaning=Cleaning(keep_wild=True)).dataset.X) == 60
    assert [
        n.row for n in study.changed(cleaning=Cleaning(drop_unusual=True)).dataset.left_out
    ] == [8, 11]


def test_correct_leave_out_and_restore():
    table = with_cell(8, 3, "?")
    table[3][2] = 1.72
    study = Study((csv_file(table),), Settings())
    with pytest.raises(Refusal, match="Row 8 lacks"):
        with_rows(study, {6: True})
    study = with_rows(study.changed(corrections={(6, "体重(kg)"): "70"}), {0: False, 2: True})
    assert [(n.row, str(n.reason)) for n in study.dataset.left_out] == [(2, "left out by you")]
    assert study.dataset.X[[1, 5], [0, 1]].tolist() == [1.72, 70]
    assert with_rows(study, {0: True}).dataset.left_out == []


def test_classes_can_be_renamed_merged_and_switched_off():
    rows = [[r[0], "abcd"[r[0] % 4], *r[2:]] for r in ROWS]
    cleaning = Cleaning(renames={"a": "z", "b": "z", "c": None})
    data = Study((csv_file([HEADER, *rows]),), Settings(cleaning=cleaning)).dataset
    assert dict(zip(data.classes, data.counts, strict=True)) == {"d": 15, "z": 30}
    assert {str(note.reason) for note in data.left_out} == {"its class is switched off"}


def test_repeated_rows_are_kept_and_counted():
    data = load(csv_file([*TABLE, ROWS[0], ROWS[0]]), features=[3, 4, 5])
    assert (len(data.X), data.repeated) == (62, 2)


def test_test_file_with_its_own_codes():
    coded = File("test.txt", text(rewritten(1, lambda sex: 1 if sex == "男" else 2), " "))
    study = Study((csv_file(TABLE),), Settings(), (coded,))
    with pytest.raises(Refusal, match="labels 1, 2 are not among the classes 女, 男"):
        _ = study.test
    right = study.changed(test_classes={"1": "male", "2": "女"})
    assert classify(right).test == classify(right).training
    assert shared_rows(right.test, right.dataset) == 60
    swapped = classify(study.changed(test_classes={"1": "女", "2": "男"}))
    assert swapped.test.errors == 60 - swapped.training.errors


def test_test_file_in_english_with_one_row_of_a_class():
    rows = [["Weight", "Height", "Gender"], [50, 160, "F"], [70, 180, "M"], [49, 158, "m"]]
    assert classify(Study((csv_file(TABLE),), Settings(), (csv_file(rows),))).test == (3, 1)


@pytest.mark.parametrize("seed", range(12))
def test_wild_and_unusual_values_of_a_long_column(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=120_000)
    span = np.ptp(values)
    far = random.choice(len(values), seed % 3, replace=False)
    values[far] = random.choice([-1, 1]) * (span * 3)
    assert np.flatnonzero(wild(values)).tolist() == sorted(far)
    np.testing.assert_array_equal(unusual(values), np.abs(zscore(values)) > 3)


def test_a_long_column_with_evenly_placed_wild_values():
    values = np.random.default_rng(0).normal(0, 0.001, 100_000)
    values[::100] = np.linspace(-50, 50, 1000).round(-1)  # all that a quick look sees
    assert np.count_nonzero(wild(values)) == np.count_nonzero(np.abs(values) > 1)


def test_a_label_that_begins_with_a_number_is_kept_as_it_is_written():
    labels = ("1st Class", "30 to 40", "999 or more")
    rows = [[label, n + len(label)] for label in labels for n in range(3)]
    assert load(csv_file([["class", "x"], *rows])).classes == labels
