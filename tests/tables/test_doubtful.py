"""Which doubtful numbers and labels stay, and which are left out."""

import numpy as np
import pytest

from core import Cleaning, Refusal, load, open_study
from core.tables.formats.file import File
from core.topics import remarks
from samples import HEAD, PEOPLE, csv_file, text, xlsx

THINGS = [["kind", "a", "b"], *([{"男": "p", "女": "q"}[sex], *rest] for sex, *rest in PEOPLE)]


def with_values(table, values, column=2):
    rows = [list(row) for row in table]
    for row, value in enumerate(values, 1):
        rows[row][column] = value
    return csv_file(rows)


def rows_left_out(data):
    return [note.row for note in data.left_out]


def test_a_wild_value_is_kept_outside_body_measurements():
    file = with_values(THINGS, [6500])
    assert len(load(file).X) == 60
    assert rows_left_out(load(file, drop_wild=True)) == [2]
    study = open_study(file)
    assert (
        next(str(note.reason)[:4] for note in study.dataset.notes(study.dataset.suspects)) == "wild"
    )
    men = [row[2] for row in THINGS[2:] if row[0] == "p"]
    said = str(remarks.wild_text(study, study.features))
    assert "kept: 1." in said
    assert f"mean of b in class p from {np.mean([6500, *men]):.4g} to {np.mean(men):.4g}" in said


@pytest.mark.parametrize(
    ("table", "left_out"),
    [
        ([HEAD, *PEOPLE], [2]),
        ([["Gender", "Height (m)", "BMI"], *([s, h / 100, w] for s, h, w in PEOPLE)], [2]),
        ([["team", "height", "weight"], *THINGS[1:]], []),
        ([["sex", "height", "weight"], *([s, h / 1000, w / 100] for s, h, w in PEOPLE)], []),
        ([["sex", "height", "income"], *PEOPLE], []),
    ],
    ids=["people", "in metres", "not by sex", "shellfish", "no body measurement"],
)
def test_a_wild_body_measurement_is_a_slip(table, left_out):
    file = with_values(table, [6500])
    assert rows_left_out(load(file)) == left_out
    assert len(load(file, keep_wild=True).X) == 60


@pytest.mark.parametrize("code", [-999, -99, 999, 9999, -9999.0, 999.9, "-99999"])
@pytest.mark.parametrize("count", [1, 3, 35])
def test_a_far_code_is_left_out_however_often_it_occurs(code, count):
    file = with_values(THINGS, [code] * count)
    assert rows_left_out(load(file)) == list(range(2, 2 + count))
    assert len(load(file, keep_wild=True).X) == 60


@pytest.mark.parametrize(
    ("values", "code", "is_code"),
    [
        (range(400, 1600, 20), 999, False),
        (range(-600, 600, 20), -99, False),
        ([199, 299, 399, 499] * 15, 999, False),
        ([0] * 50 + list(range(3000, 43000, 4000)), 99999, False),
        (range(2000, 6200, 70), 9999, True),
        (range(20000, 80000, 1000), -99, True),
        ([*range(150, 268, 2), 17000], 999, True),
    ],
    ids=["among", "negative", "prices", "long tail", "capacity", "income", "beside a slip"],
)
def test_a_code_must_be_far_from_the_other_values(values, code, is_code):
    data = load(with_values(THINGS, [code, *list(values)[1:]]))
    assert rows_left_out(data) == [2] * is_code


def test_codes_that_cannot_be_guessed_are_named():
    file = with_values(THINGS, [99, 0])
    assert len(load(file).X) == 60
    assert rows_left_out(load(file, missing={"b": [99, 0]}, keep_wild=True)) == [2, 3]
    study = open_study(file, test=[file], cleaning=Cleaning(missing={"3": ("99",)}))
    assert rows_left_out(study.test) == [2]
    assert load(with_values(THINGS, ["x"] * 5, 0), missing={"kind": "x"}).classes == ("p", "q")
    for missing, cause in (({"c": 1}, "no column c"), ({"b": "many"}, "many is no number")):
        with pytest.raises(Refusal, match=cause):
            load(file, missing=missing)


def labelled(*labels, gap=None):
    rows = [[labels[i % len(labels)], *row[1:]] for i, row in enumerate(PEOPLE)]
    rows[0][2] = gap or rows[0][2]
    return [["class", "a", "b"], *rows]


@pytest.mark.parametrize(
    ("table", "classes"),
    [
        (labelled("EU", "NA", "APAC"), ("APAC", "EU", "NA")),
        (labelled("EU", "NA", "APAC", gap="NA"), ("APAC", "EU", "NA")),
        (labelled("Europe", "NA", "Asia"), ("Asia", "Europe", "NA")),
        (labelled(*["K", "Ca"] * 7, "Na"), ("Ca", "K", "Na")),
        (labelled("wren", "NA", "robin", gap="NA"), ("robin", "wren")),
        (labelled(*["EU", "AS"] * 7, "NA"), ("AS", "EU")),
        (labelled("M", "F", "NA"), ("F", "M")),
        (labelled("yes", "no", "NA"), ("no", "yes")),
        (labelled(1, 2, -999), ("1", "2")),
        (labelled("1.1", "1.10", "1.2"), ("1.1", "1.10", "1.2")),
        (labelled("AA", "Aa", "aa"), ("AA", "Aa", "aa")),
        (labelled("+", "-", "0"), ("+", "-", "0")),
        (labelled("null", "het", "wt"), ("het", "null", "wt")),
        (labelled("(1)", "(2)"), ("(1)", "(2)")),
        (labelled("1", "1.0", "2", "02"), ("1", "2")),
        (labelled("0.50", "1.50"), ("0.5", "1.5")),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
@pytest.mark.parametrize("write", [text, xlsx])
def test_which_labels_are_classes(write, table, classes):
    file = File("a", write(table))
    study = open_study(file, test=[file])
    assert study.dataset.classes == classes
    assert study.test.counts.tolist() == study.dataset.counts.tolist()


def test_a_gap_can_be_switched_on():
    file = csv_file(labelled("M", "F", "NA"))
    study = open_study(file, test=[file], cleaning=Cleaning(renames={"NA": "NA"}))
    assert study.dataset.classes == study.test.classes == ("F", "M", "NA")


@pytest.mark.parametrize(
    ("cells", "decimal", "values"),
    [
        ("965 1.010 1.226 1.000", None, [965, 1010, 1226, 1000]),
        ("12 40 730 2.300", None, [12, 40, 730, 2300]),
        ("965 1.010 1.226 1.234.567", None, [965, 1010, 1226, 1234567]),
        ("965 1.010 1.226 1.000", "point", [965, 1.01, 1.226, 1]),
        ("1.017 1.010 1.226 1.000", "comma", [1017, 1010, 1226, 1000]),
        ("2.5 1.010 1.226 3", "comma", [2.5, 1010, 1226, 3]),
        ("1.017 1.010 1.226 1.000", None, [1.017, 1.01, 1.226, 1]),
        ("2 1.010 1.226 3", None, [2, 1.01, 1.226, 3]),
        ("170 1.750 1.626 1.801", None, [170, 1.75, 1.626, 1.801]),
        ("965 1.010 1.226 12.5", None, [965, 1.01, 1.226, 12.5]),
    ],
)
@pytest.mark.parametrize("delimiter", [";", ",", "\t"])
def test_a_point_is_judged_by_the_columns_other_numbers(cells, decimal, values, delimiter):
    rows = [
        ["class", "a", "b"],
        *([c, cell, 4.5] for c, cell in zip("ppqq", cells.split(), strict=True)),
    ]
    data = load(File("a", text(rows, delimiter)), decimal=decimal, features="a")
    assert data.X[:, 0].tolist() == values


@pytest.mark.parametrize(
    "header",
    [
        "Height (in cm)",
        "身高（必填）",
        "Height (no shoes)",
        "h [cm standing]",
        "身高（单位：厘米）",
    ],
)
def test_a_bracket_need_not_be_a_unit(header):
    first = csv_file([["sex", header, "w"], ["男", "170cm", 60], *PEOPLE], "a.csv")
    other = csv_file(
        [
            ["sex", f"{header[:2] if not header.isascii() else header.split()[0]} (cm)", "w"],
            *PEOPLE,
        ],
        "b.csv",
    )
    data = load(first, other, features=[2])
    assert (len(data.X), data.X[0, 0]) == (121, 170)


def test_a_correction_with_three_decimals_stays_a_decimal():
    study = open_study(with_values(THINGS, [1e6, 70000]), corrections={(5, "b"): "70.791"})
    assert study.dataset.X[5, 1] == 70.791


@pytest.mark.parametrize("negative", ["({})", "{}-", "-${}", "$-{}"])
def test_amounts_as_accounts_write_them(negative):
    sign = "$" * ("$" in negative)
    rows = [
        ["kind", "a"],
        ["p", f"{sign}1.5"],
        ["p", negative.format(2.5)],
        ["q", f"{sign}3"],
        ["q", f"{sign}4"],
    ]
    assert load(csv_file(rows)).X[:, 0].tolist() == [1.5, -2.5, 3, 4]


def test_unknown_units_are_still_units():
    first = csv_file([["kind", "p (psi)", "w"], ["p", "170 psi", 60], *THINGS[1:]], "a.csv")
    assert load(first).X[0, 0] == 170
    with pytest.raises(Refusal, match="Use the same unit"):
        load(first, csv_file([["kind", "p (bar)", "w"], *THINGS[1:]], "b.csv"))
    files = (csv_file([["kind", h, "w"], *THINGS[1:]], h) for h in ("h (in cm)", "h (in inches)"))
    with pytest.raises(Refusal, match="Use the same unit"):
        load(*files)
