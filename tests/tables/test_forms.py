"""One table, in every form in which people save or type it, gives the same numbers."""

import numpy as np
import pytest

import samples
from core import load
from core.tables.formats.file import File
from samples import HEADER, ROWS, TABLE, X, Y, rewritten, text, xls, xlsx

WIDE = str.maketrans("0123456789.", "０１２３４５６７８９．")
TITLES = [["2024 级体测数据"], ["班级", 3, "人数", 60], []]
TOTALS = ["合计", "", *X.sum(axis=0).round(1).tolist()]
MEANS = ["", "平均", *X.mean(axis=0).tolist()]
COMMAS = rewritten(3, lambda weight: str(weight).replace(".", ","))
SIDE = [[*row, "", 34 + r, 220 + 5 * r] if r < 9 else row for r, row in enumerate(ROWS)]
ENGLISH = [["ID", "Sex", "Body height", "Body weight", "Vital capacity"], *ROWS]

FORMS = {
    "xls": xls(TABLE),
    "xlsx": xlsx(TABLE),
    "xlsm": samples.xlsm(TABLE),
    "xlsb": samples.xlsb(TABLE),
    "ods": samples.ods(TABLE),
    "html": samples.html(TABLE),
    "html in GBK": b'<meta charset="gb2312">' + samples.html(TABLE, encoding="gbk"),
    "html with a merged title": samples.html(TABLE, '<tr><td colspan="5">体测</td></tr>'),
    "Excel 2003 XML": samples.excel_xml(TABLE),
    "csv": text(TABLE),
    "csv with a mark": text(TABLE, encoding="utf-8-sig"),
    "csv in GBK with CRLF": text(TABLE, newline="\r\n", encoding="gbk"),
    "csv with CR": text(TABLE, newline="\r"),
    "csv with spaces": text(TABLE, ", "),
    "csv with full-width commas": text(TABLE, "，"),
    "csv all quoted": text([[f'"{cell}"' for cell in row] for row in TABLE]),
    "csv with Excel's sep line": b"sep=;\n" + text(TABLE, ";"),
    "UTF-16 text": text(TABLE, "\t", "\r\n", "utf-16"),
    "pasted cells": text(TABLE, "\t") + b"\n",
    "trailing tabs": text([[*row, "", ""] for row in TABLE], "\t"),
    "pipes": text(TABLE, "|"),
    "spaces": text(TABLE, " "),
    "aligned with spaces": text([[f"{cell:>9}" for cell in row] for row in TABLE], ""),
    "tabs and spaces mixed": text(TABLE[:30], "\t") + b"\n" + text(TABLE[30:], " \t  "),
    "tabs, then spaces": text(TABLE[:50], "\t") + b"\n" + text(TABLE[50:], "  "),
    "spaces inside headings": text(ENGLISH, "   "),
    "units set off by spaces": text(
        [["id", "sex", "height (cm)", "weight (kg)", "vc"], *ROWS], " "
    ),
    "R's row names": text([HEADER[1:], *ROWS], " "),
    "no header": text(ROWS),
    "no header in a workbook": xls(ROWS),
    "pandas' numbered header": text([range(5), *ROWS]),
    "comment as header": b"# measured in May\n# " + text(TABLE, " "),
    "comment as header, commas": b"#" + text(TABLE),
    "row commented out": text([*TABLE[:9], ["#99", "男", 150, 99, 9000], *TABLE[9:]]),
    "title rows": xlsx([*TITLES, *TABLE]),
    "title rows in text": text([*TITLES, *TABLE]),
    "merged group titles": xlsx(
        [["编号", "性别", "身体指标", "", ""], ["", "", *HEADER[2:]], *ROWS]
    ),
    "units row": xlsx(
        [["编号", "性别", "身高", "体重", "肺活量"], ["", "", "cm", "kg", "ml"], *ROWS]
    ),
    "empty rows and columns": xlsx(
        [[], *(["", *r[:2], "", *r[2:]] for r in [*TABLE[:9], [], *TABLE[9:]])]
    ),
    "blank lines": text(TABLE, newline="\n\n"),
    "ragged rows": text([[*HEADER, "备注"], *([*r, "补测"] if r[0] % 7 == 0 else r for r in ROWS)]),
    "a note past the last column": text([*TABLE[:5], [*TABLE[5], "late"], *TABLE[6:]]),
    "repeated header": xlsx([*TABLE[:21], HEADER, *TABLE[21:41], HEADER, *TABLE[41:]]),
    "totals and means": xlsx([*TABLE, TOTALS, MEANS, MEANS]),
    "a note below": text([*TABLE, [], ["注：身高精确到厘米"]]),
    "look-up table beside": xlsx([[*HEADER, "注：见右", "身高(cm)", "脚长"], *SIDE]),
    "data on the second sheet": xlsx([["说明"], ["人数", 60]], TABLE),
    "empty first sheet": xlsx([], TABLE),
    "repeated column names": text([["编号", "性别", "值", "值", "值"], *ROWS]),
    "numbers as text": xlsx([[str(cell) for cell in row] for row in TABLE]),
    "full-width digits": text([HEADER, *rewritten(3, lambda value: str(value).translate(WIDE))]),
    "units": text([HEADER, *rewritten(2, "{}厘米".format, rewritten(3, "{} kg".format))], "\t"),
    "decimal commas": text([HEADER, *COMMAS], ";"),
    "decimal commas, no header": text(COMMAS, ";"),
    "decimal commas and spaces": text([HEADER, *COMMAS], " "),
    "decimal commas, quoted": text([HEADER, *rewritten(3, '"{}"'.format, COMMAS)]),
    "thousands with commas": text([HEADER, *rewritten(4, '"{:,}"'.format)]),
    "thousands with commas and tabs": text([HEADER, *rewritten(4, "{:,}".format)], "\t"),
    "thousands with points": text(
        [HEADER, *rewritten(4, lambda v: f"{v / 1000:.3f}", COMMAS)], ";"
    ),
    "thousands with spaces": text(
        [HEADER, *rewritten(4, lambda v: f"{v:,}".replace(",", "\xa0"))], "\t"
    ),
    "one cell with thousands": xlsx(samples.with_cell(5, 4, f"{ROWS[3][4]:,}")),
    "invisible marks": xlsx(
        [HEADER, *rewritten(1, "\ufeff{}\u200b".format, rewritten(2, " {}\n".format))]
    ),
    "legend in the header": xls(
        [["编号", "性别 男1女0", *HEADER[2:]], *rewritten(1, "女男".index)]
    ),
    "legend and spaces": text(
        [["编号", "性别 男1女0", *HEADER[2:]], *rewritten(1, "女男".index)], " "
    ),
    "sexes spelled in many ways": text(
        [
            HEADER,
            *(
                [r[0], {0: "F", 1: "M", 2: "Male."}[r[0] % 3] if r[0] > 40 else r[1], *r[2:]]
                for r in ROWS
            ),
        ]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_numbers(form):
    data = load(File("成绩.xls", FORMS[form]), features=samples.FEATURES)
    np.testing.assert_array_equal(data.X, X)
    assert data.y.tolist() == Y


@pytest.mark.parametrize("form", FORMS)
def test_height_and_weight_are_found(form):
    np.testing.assert_array_equal(load(File("data.txt", FORMS[form])).X, X[:, :2])


def of_sex(sex):
    return [row[2:] for row in ROWS if row[1] == sex]


SEVERAL = {
    "a file for each class": [File(f"{sex}.txt", text(of_sex(sex), "\t")) for sex in "男女"],
    "one with a header": [
        File("男.csv", text([HEADER[2:], *of_sex("男")])),
        File("女.xls", xls(of_sex("女"))),
    ],
    "a sheet for each class": [
        File("a.xlsx", xlsx(*([HEADER[2:], *of_sex(sex)] for sex in "男女"), names="男女"))
    ],
    "a labelled sheet for each class": [
        File("a.xlsx", xlsx(*([HEADER, *(r for r in ROWS if r[1] == sex)] for sex in "男女")))
    ],
    "labelled files": [
        File("1班.csv", text(TABLE[:25])),
        File("2班.xlsx", xlsx([HEADER, *TABLE[25:]])),
    ],
    "columns in another order and language": [
        File("a.csv", text(TABLE[:25])),
        File("b.csv", text(row[::-1] for row in [ENGLISH[0], *TABLE[25:]])),
    ],
}


@pytest.mark.parametrize("form", SEVERAL)
def test_several_files_or_sheets(form):
    data = load(*SEVERAL[form])
    assert data.classes == ("女", "男")
    for sex in "男女":
        np.testing.assert_array_equal(data.X[data.y == sex], np.array(of_sex(sex))[:, :2])


def test_a_yes_no_column_does_not_beat_the_file_names():
    files = [
        File(
            f"{name}.csv",
            text([["a", "b", "sport"], *([*r[:2], i % 2] for i, r in enumerate(of_sex(sex)))]),
        )
        for name, sex in (("cats", "男"), ("dogs", "女"))
    ]
    assert load(*files).classes == ("cats", "dogs")


def test_unlabelled_totals_row_is_left_out():
    men = [*of_sex("男")[:10], np.sum(of_sex("男")[:10], axis=0).round(1).tolist()]
    data = load(File("男.txt", text(men)), File("女.txt", text(of_sex("女"))))
    assert [(n.file, n.row, str(n.reason)) for n in data.left_out] == [
        ("男.txt", 11, "a total or other summary")
    ]


def test_sheet_and_header_row_can_be_chosen():
    numbered = [["note"], ["kind", 2019, 2020], *([r[1], r[2], r[3]] for r in ROWS[:30])]
    data = load(File("a.xlsx", xlsx(TABLE, numbered)), sheet="sheet2", header_row=2)
    assert data.features == ("2019", "2020")
    np.testing.assert_array_equal(data.X, X[:30, :2])
