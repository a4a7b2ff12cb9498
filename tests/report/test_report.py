"""Reports: each format holds the library's numbers, and users' text as text."""

import ast
import io
import json
import re
import subprocess
import sys
from html import unescape

import docx
import numpy as np
import openpyxl
import plotly.graph_objects as go
import pytest
from PIL import Image
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from core import Cleaning, Refusal, classify, fit, leave_one_out, load, open_study
from core.cli import main
from core.report import html
from core.report.contents import SECTIONS, describe, iris_preset, survey_preset, with_sections
from core.report.excel import as_excel
from core.report.page_widths import PAGE_WIDTH, page_parts
from core.report.script import as_script, needs_saved_work
from core.report.word import as_word
from core.tables.formats.file import File
from core.topics.blocks import MOST_PRINTED_ROWS, Formula, Summary, Table
from core.work.examples import EXAMPLES
from core.work.saved import write_work
from core.work.settings import Report
from core.work.work import Work
from samples import HEADER, ROWS, TABLE, VERSION_1, csv_file, rewritten, text, with_cell

SHEET = csv_file(with_cell(8, 3, "NA"), "班级.csv")
IRIS = iris_preset(EXAMPLES["iris"].open())


def in_language(study, code):
    return study.changed(report=Report(study.settings.report.sections, language=code))


def word(document):
    Image.new("RGB", (64, 30)).save(picture := io.BytesIO(), "PNG")
    packed = as_word(document, [picture.getvalue()] * len(document.figures))
    return docx.Document(io.BytesIO(packed))


def word_cells(document):
    return [cell.text for t in word(document).tables for row in t.rows for cell in row.cells]


def html_cells(document):
    return [unescape(cell) for cell in re.findall("<td[^>]*>(.*?)</td>", html.body(document))]


def workbook(document):
    return openpyxl.load_workbook(io.BytesIO(as_excel(document)))


def excel_numbers(document):
    cells = (cell for sheet in workbook(document) for row in sheet.values for cell in row)
    return [cell for cell in cells if isinstance(cell, int | float)]


def numbers_in(texts):
    return [float(n) for t in texts for n in re.findall(r"-?\d+\.?\d*(?:e[+-]\d+)?", t)]


def script_output(folder, work, saved_as=None):
    for file in [File(saved_as, write_work(work))] if saved_as else work.files:
        (folder / file.name).write_bytes(file.data)
    (folder / "lab.py").write_bytes(as_script(work, saved_as))
    command = [sys.executable, "-X", "utf8", "lab.py"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def survey_figures():
    data, capacity = load(SHEET), load(SHEET, features="肺活量")
    model, men = fit(data.X, data.y), capacity.X[capacity.y == "男", 0]
    variance = 1 / (len(men) / 550_000 + 1 / 10_000)
    bayesian = [variance, variance * (men.sum() / 550_000 + 4500 / 10_000)]
    posteriors = model.predict_proba([[165, 50], [175, 55]])
    arrays = (model.means, model.covariances, model.priors, posteriors)
    return [men.mean(), men.var(), *bayesian, *np.concatenate([a.ravel() for a in arrays])]


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize(
    ("read", "tolerance"),
    [
        (lambda study, _folder: numbers_in(word_cells(describe(study))), 6e-6),
        (lambda study, _folder: numbers_in(html_cells(describe(study))), 6e-6),
        (lambda study, _folder: excel_numbers(describe(study)), 1e-13),
        (lambda study, folder: numbers_in([script_output(folder, Work(study))]), 1e-7),
    ],
    ids=["Word", "HTML", "Excel", "script"],
)
def test_each_format_holds_the_librarys_numbers(read, tolerance, code, tmp_path):
    held = np.array(read(in_language(survey_preset(open_study(SHEET)), code), tmp_path))
    for value in survey_figures():
        assert np.isclose(held, value, rtol=tolerance, atol=0).any(), value


def test_rows_left_out_and_errors_are_listed():
    document, data = describe(open_study(SHEET)), load(SHEET)
    wrong = np.sum(np.array(data.classes)[leave_one_out(data.X, data.y).argmax(1)] != data.y)
    for cells in (word_cells(document), html_cells(document)):
        place = cells.index("NA")
        assert cells[place - 2 : place + 2] == [
            str(data.left_out[0].row),
            "体重(kg) weight",
            "NA",
            "not a number",
        ]
        assert cells[cells.index("Leave-one-out") + 2] == f"{wrong} / 59"


def test_the_iris_lab_is_whole_and_has_the_published_counts(tmp_path):
    document = describe(IRIS)
    captions = [b.caption for b in document.blocks if isinstance(b, Table)]
    assert sum("against N" in caption for caption in captions) == 6 * 4
    sheet = next(s for s in workbook(document) if "N: versicolor, virginica" in s["A1"].value)
    header, *rows = list(sheet.values)[2:]
    counts = [j for j, name in enumerate(header) if name.endswith("Errors")]
    published = [[2, 17, 2, 17], [3, 1, 3, 1], [2, 0, 1, 1], [2, 1, 1, 1], [2, 0, 1, 1]]
    assert [[row[j] for j in counts] for row in rows[:5]] == published
    assert rows[0][counts[1] - 1] == 0.34
    for cells in (word_cells(document), html_cells(document)):
        assert "34.0% (17/50)" in cells
        assert any(re.fullmatch("Cannot be fitted: .* singular.", cell) for cell in cells)
    output = script_output(tmp_path, Work(IRIS), "鸢尾.bayeslab")
    assert "N: 5 error rates: [[0.04, 0.34], [0.04, 0.34]]" in output


def test_the_script_carries_every_setting(tmp_path):
    study = with_sections(open_study(VERSION_1), list(SECTIONS))
    output, result = script_output(tmp_path, Work(study)), classify(study)
    assert all(str(share) in output for share in result.model.predict_proba([170, 60])[0])
    assert str(result.test) in output


VARIANTS = [
    {"features": ("3",), "rule": "hold", "overlays": True},
    {"features": ("3",), "bayesian": True, "unknown_variance": True, "uncertainty": True},
    {"features": ("3", "4", "5"), "covariance": "spherical", "shrinkage": 0.2, "rule": "risk"},
    {"covariance": "shared", "ddof": 1, "bayesian": True, "ellipses": True, "overlays": True},
    {"covariance": "diagonal", "priors": {"男": 1e-30}},
    {"points": {("体重(kg)", "身高(cm)"): ((1e9, 0),)}},
]  # fmt: skip


@pytest.mark.parametrize("changes", VARIANTS)
def test_every_section_is_written_under_any_model(changes):
    document = describe(with_sections(open_study(SHEET, **changes), list(SECTIONS)))
    for chart in html.charts(document):
        go.Figure(
            json.loads(json.dumps({k: chart[k] for k in ("data", "layout")}, allow_nan=False))
        )
    body, file = html.body(document), word(document)
    formulas = sum(isinstance(block, Formula) for block in document.blocks)
    assert body.count('class="bl-formula"') == formulas <= len(file.element.xpath("//m:oMath"))
    written = "".join(file.element.xpath("//m:t/text()")) + re.sub("<.*?>", "", body)
    assert not re.search(r"[\\{}]|frac|\bnan\b", written)
    assert len(file.inline_shapes) == len(document.figures)
    assert len(workbook(document).sheetnames) == 1 + sum(
        isinstance(b, Table) for b in document.blocks
    )


def test_the_drawn_boundary_is_where_the_classes_are_equally_likely():
    data = load(SHEET)
    [figure] = describe(with_sections(open_study(SHEET), ["boundary"])).figures
    [line] = [t for t in figure.chart["data"] if t.get("line") == {"width": 2.5}]
    points = [point for point in zip(line["x"], line["y"], strict=True) if None not in point]
    assert len(points) > 100
    posteriors = QuadraticDiscriminantAnalysis().fit(data.X, data.y).predict_proba(points)
    np.testing.assert_allclose(posteriors, 0.5, atol=2e-4)


def test_a_chinese_report_has_no_english_words():
    study = with_sections(survey_preset(open_study(SHEET)), list(SECTIONS))
    document = describe(in_language(study, "zh"))
    charts = json.dumps(html.charts(document), ensure_ascii=False)
    labels = re.findall(r'"(?:text|name)": "([^"]*)"', charts)
    said = " ".join([re.sub("<math.*?</math>|<.*?>|&\\w+;", " ", html.body(document)), *labels])
    names = {"csv", "PNG", "SVG", "ROC", "AUC", "Chernoff", "Bhattacharyya", "Shapiro", "Wilk"}
    assert set(re.findall("[A-Za-z]{3,}", said)) <= names | {
        "Agostino",
        "Pearson",
        "Parzen",
        "McNemar",
        "Holm",
        *("Excel", "Fisher", "SPSS", "SAS", "Wilks", "Box", "Rao"),
    }


def test_users_text_stays_text(tmp_path):
    odd = ['=1+1<b>&"', "</script><img src=x>\\frac{0}'''"]
    table = [
        [*HEADER[:2], "@h\x01<i>", "$w_1$"],
        *(r[:4] for r in rewritten(1, lambda s: odd[s == "男"])),
    ]
    study = open_study(File("=a.csv", text(table, "\t")), label="2", features=("3", "4"))
    work = Work(study.changed(report=Report(title=odd[1] + "\n\0", names=odd[0])))
    document, classes = describe(work.study), study.dataset.classes
    page = html.as_html(document).decode()
    ours = page[: page.index("<script>")] + page[page.index('<script type="module">') :]
    assert not re.search("<(img|i|b>&)", ours)
    assert ours.count("</script>") == 1
    assert set(classes) <= set(html_cells(document)) & set(word_cells(document))
    cells = [c for sheet in workbook(document) for row in sheet.iter_rows() for c in row]
    assert set(classes) <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
    strings = {n.value for n in ast.walk(ast.parse(as_script(work))) if isinstance(n, ast.Constant)}
    assert set(study.features) <= strings
    assert str(classes) in script_output(tmp_path, work)


def test_a_wide_table_is_split_and_loses_no_column():
    header = ["Class", *(f"column {j}" for j in range(30))]
    row = ["a", *(f"{j}.23456" for j in range(30))]
    parts = list(page_parts(Summary(header, [row, ["b", "a reason"]])))
    assert [cell for part, _widths in parts for cell in part.rows[0][1:]] == row[1:]
    assert all(p.rows[0][0] == "a" and sum(widths) <= PAGE_WIDTH + 1e-9 for p, widths in parts)


def test_excel_lists_rows_that_the_documents_cut_short():
    blanks = [[n, "男", "", 60, 4000] for n in range(61, MOST_PRINTED_ROWS + 71)]
    study = open_study(csv_file([*TABLE, *blanks]), features=("3", "4"))
    document = describe(with_sections(study, ["data"]))
    assert html_cells(document).count("blank") == MOST_PRINTED_ROWS
    assert "The report as Excel has them all" in html.body(document)
    assert [row[-1] for row in workbook(document)["Table 2"].values].count("blank") == len(blanks)


def test_presets_keep_what_the_visitor_chose():
    study = open_study(VERSION_1)
    assert survey_preset(study).settings.beliefs["肺活量", "男"].rows == 10
    assert iris_preset(study).settings.lab == study.settings.lab


def test_a_model_that_cannot_be_fitted_is_refused():
    with pytest.raises(Refusal, match="singular"):
        describe(open_study(csv_file([HEADER, *([*r[:3], r[2], r[4]] for r in ROWS)])))


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / SHEET.name).write_bytes(SHEET.data)
    (tmp_path / "w.bayeslab").write_bytes(VERSION_1.data)
    line = "report 班级.csv -o 报告.html --lang zh --preset survey --title 实验一 --point 150,40"
    assert main(line.split()) == 0
    page = (tmp_path / "报告.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<h1>实验一</h1>", "(150, 40)", ">550000<", "贝叶斯估计"))

    assert (
        main(["report", "w.bayeslab", "-o", "r.xlsx", "--sections", "conventions", "--ddof", "0"])
        == 0
    )
    conventions = dict(list(openpyxl.load_workbook("r.xlsx")["表 1"].values)[3:])
    assert (conventions["除数"], conventions["收缩系数"]) == ("N", 0.25)
    assert main(["report", "w.bayeslab", "-o", "r.py", "--ddof", "0"]) == 0
    assert "ddof=0" in (tmp_path / "r.py").read_text(encoding="utf-8")

    (tmp_path / "data.xlsx").write_bytes(SHEET.data)
    for target, cause in (
        ("data.xlsx", "holds the data"),
        ("r.docx", "Word"),
        ("no/r.html", "folder"),
    ):
        assert main(["report", "data.xlsx", "-o", target]) == 2
        assert cause in capsys.readouterr().err
    assert (tmp_path / "data.xlsx").read_bytes() == SHEET.data


def test_the_discriminants_are_those_of_the_formula():
    data, held = load(SHEET), excel_numbers(describe(open_study(SHEET)))
    for name in data.classes:
        rows = data.X[data.y == name]
        offset, covariance = (165, 50) - rows.mean(axis=0), np.cov(rows.T, ddof=0)
        distance = offset @ np.linalg.solve(covariance, offset)
        g = -distance / 2 - np.log(np.linalg.det(covariance)) / 2 + np.log(len(rows) / len(data.X))
        assert np.isclose(held, g, rtol=1e-12).any()


def test_a_feature_without_an_estimate_does_not_stop_the_report(tmp_path):
    rows = [
        ["class", "a", "b"],
        *zip("AAABBB", (1, 1, 1, 2, 3, 5), (2, 3, 5, 4, 7, 6), strict=True),
    ]
    study = open_study(csv_file(rows), shrinkage=0.1, cleaning=Cleaning(renames={"B": "C"}))
    body = html.body(describe(study))
    assert "a is 1 in every row of class A" in body
    assert "Rows labelled B count as class C." in body
    assert "leave_one_out" in script_output(tmp_path, Work(study))


def test_files_of_one_name_are_read_from_saved_work():
    other = csv_file(TABLE, SHEET.name)
    assert not needs_saved_work(Work(open_study(SHEET, test=[SHEET])))
    assert needs_saved_work(Work(open_study(SHEET, test=[other])))
