"""Layouts in which a careless reader would take the wrong rows or columns."""

import numpy as np
import openpyxl
import pytest
import xlwt

import samples
from core import Refusal, load
from core.analysis.classification import classify
from core.analysis.scored_file import score_file
from core.tables.formats.file import File
from core.work.settings import Settings
from core.work.study import Study
from samples import HEAD, MEN, PEOPLE, ROWS, TABLE, WOMEN, X, csv_file, text, xlsx

SORTED = [*(["男", *row] for row in MEN), *(["女", *row] for row in WOMEN)]
CODED = [[*row[1:], int(row[0] == "男")] for row in PEOPLE]


def merged_xlsx():
    book = openpyxl.Workbook()
    for row in [HEAD, *SORTED]:
        book.active.append(["", *row])
    for cells in ("B2:B41", "B42:B61"):
        book.active.merge_cells(cells)
    return samples.saved(book)


def merged_xls():
    book = xlwt.Workbook(encoding="utf-8")
    sheet = book.add_sheet("a")
    for r, row in enumerate([HEAD, *SORTED]):
        for c in range(bool(r), 3):
            sheet.write(r, c, row[c])
    sheet.write_merge(1, 40, 0, 0, "男")
    sheet.write_merge(41, 60, 0, 0, "女")
    return samples.saved(book)


def numbered(rows, first=1, step=1):
    return [[first + step * place, *row] for place, row in enumerate(rows)]


LAYOUTS = {
    "an early row of words": [text([*PEOPLE[:2], ["女", "因病", "休学"], *PEOPLE[2:]])],
    "an early row with more words than the header": [
        xlsx([HEAD, PEOPLE[0], ["女", "免测", "因病", "已批"], *PEOPLE[1:]])
    ],
    "continued beside itself": [
        xlsx(
            [
                [*HEAD, "", *HEAD],
                *([*a, "", *b] for a, b in zip(PEOPLE[:30], PEOPLE[30:], strict=True)),
            ]
        )
    ],
    "columns for each sex": [
        xlsx(
            [
                ["男生身高", "男生体重", "女生身高", "女生体重"],
                *([*m, *w] for m, w in zip(MEN, WOMEN + [[]] * 20, strict=True)),
            ]
        )
    ],
    "a table of means below": [
        xlsx(
            [
                HEAD,
                *PEOPLE,
                [],
                ["性别", "平均身高", "平均体重"],
                ["男", 174.2, 66.9],
                ["女", 163.1, 51.2],
            ]
        )
    ],
    "a form's sample row": [xlsx([["编号", *HEAD], ["示例", "男", 175, 70], *numbered(PEOPLE)])],
    "an unlabelled mean": [text([*MEN, [], np.mean(MEN, axis=0).round(2).tolist()]), text(WOMEN)],
    "labelled statistics": [
        text([*numbered(MEN), ["均值μ", 170, 60], ["Std Dev", 170, 61]]),
        text(numbered(WOMEN)),
    ],
    "a counter in one file only": [text(numbered(MEN)), text(WOMEN)],
    "the same file twice": [text(PEOPLE)] * 2,
    "files with a class code": [text(CODED[:30]), text(CODED[30:])],
    "files with a rating": [
        text([[*row, 1 + i % 3] for i, row in enumerate(rows)]) for rows in (MEN, WOMEN)
    ],
    "student numbers": [text(numbered(PEOPLE, 20240100, 7))],
    "patient numbers": [text([["PatientID", "kind", "a", "b"], *numbered(PEOPLE, 900, -7)])],
    "parents' heights first": [
        text(
            [
                ["父亲身高", "理想体重", *HEAD],
                *([170 + i % 7 * 2, 60 + i % 5 * 2, *r] for i, r in enumerate(PEOPLE)),
            ]
        )
    ],
    "a line of counts": [text([[60, 2, "class_0", "class_1"], *CODED])],
    "rows from Python": [b"data = [\n" + text([[f"{row},"] for row in CODED]) + b"\n]"],
    "rows from MATLAB": [
        b"data = [\n" + text([[*row[:2], f"{row[2]};"] for row in CODED], " ") + b"\n];"
    ],
    "ARFF": [
        b"@relation r\n@attribute h real\n@attribute w real\n@attribute class {m,f}\n@data\n"
        + text([r[1:] + r[:1] for r in PEOPLE])
    ],
    "both kinds of comma": [text(PEOPLE[:40]) + b"\n" + text(PEOPLE[40:], "，")],
    "enumeration commas": [text(PEOPLE, "、")],
    "merged class cells": [merged_xlsx()],
    "merged class cells in xls": [merged_xls()],
    "sheets headed by sex": [
        xlsx([["男生身高", "男生体重"], *MEN], [["女生身高", "女生体重"], *WOMEN])
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_person_once_in_the_right_class(layout):
    contents = LAYOUTS[layout]
    data = load([File(f"{contents.index(data)}.txt", data) for data in contents])
    assert sorted(data.X[group].tolist() for group in data.groups) == sorted([MEN, WOMEN])


def test_small_whole_numbers_are_features():
    first, second = "1 0\n2 0\n1 1\n2 1\n3 1", "-1 0\n0 1\n-1 1\n-2 0\n0 0"
    assert load(File("w1.txt", first.encode()), File("w2.txt", second.encode())).classes == (
        "w1",
        "w2",
    )
    toy = b"x,y,c\n1,2,a\n2,3.5,a\n3,3,a\n4,7,b\n5,6,b\n6,9,b"
    assert load(File("toy.csv", toy)).features == ("x", "y")


def test_an_outcome_beats_sex_where_there_is_no_height():
    rows = [
        ["Sex", "Survived", "Age", "Fare"],
        *([r[0], i % 2, *r[1:]] for i, r in enumerate(PEOPLE)),
    ]
    assert load(csv_file(rows)).labelled.label == "Survived"


def test_a_name_with_a_space_makes_no_class():
    rows = [
        ["name", *HEAD],
        *(["Li Ming" if i % 9 == 0 else "Li", *r] for i, r in enumerate(PEOPLE)),
    ]
    data = load(File("a.txt", text(rows, " ")), label="性别")
    assert (data.classes, len(data.X) + len(data.left_out)) == (("女", "男"), 60)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            xlsx([HEAD, *PEOPLE[:35]], [HEAD, *PEOPLE[35:]], names=["1班", "2班"]),
            "on the sheets 1班, 2班",
        ),
        (text([HEAD, *PEOPLE, ["性别", "体重", "身高"], *PEOPLE]), "Row 62 .* in another order"),
    ],
    ids=["sheets", "order"],
)
def test_ambiguous_layouts_are_named(data, cause):
    with pytest.raises(Refusal, match=cause):
        load(File("a", data))


TRAINING = {
    "headed": (csv_file(TABLE),),
    "a file a class": (File("male.txt", text(MEN)), File("female.txt", text(WOMEN))),
}
TESTS = {
    "headed": [HEAD, *PEOPLE],
    "label first": PEOPLE,
    "label last": [[*row[1:], row[0]] for row in PEOPLE],
    "with a counter": numbered([[*row[1:], row[0]] for row in PEOPLE]),
    "with another measurement": [[*row[2:], row[1]] for row in ROWS],
    "in another order": [row[::-1] for row in PEOPLE],
}


@pytest.mark.parametrize("training", TRAINING)
@pytest.mark.parametrize("test", TESTS)
def test_a_test_files_columns_are_found(training, test):
    study = Study(TRAINING[training], Settings(), (csv_file(TESTS[test]),))
    np.testing.assert_array_equal(study.test.X, X[:, :2])
    assert classify(study).test == classify(study).training


def test_rows_to_score_with_a_counter_or_without_the_features():
    result = classify(Study((csv_file(TABLE),), Settings()))
    scored = score_file(result, [csv_file([[1, 165, 50], [2, 185, 80]])])
    np.testing.assert_array_equal(
        scored.posteriors, result.model.predict_proba([[165, 50], [185, 80]])
    )
    with pytest.raises(Refusal, match="has no column"):
        score_file(result, [csv_file([[7, 4000, 9], [8, 3000, 9]])])
