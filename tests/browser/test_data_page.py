"""Uploading, cleaning and correcting, in the browser."""

import re

from playwright.sync_api import expect

import actions
from actions import choose, press, used
from core import load
from core.work.examples import DATA
from harness import go_to, settle, upload
from samples import HEADER, ROWS, TABLE, rewritten, text, with_cell, xlsx

ROW_HEIGHT, HEADER_HEIGHT = 28, 34


def cell(page, x, row):
    """The place of a cell in the table, which is painted on a canvas."""
    area = page.get_by_test_id("stDataFrame").first.bounding_box()
    return area["x"] + x, area["y"] + HEADER_HEIGHT + ROW_HEIGHT * (row + 0.5)


def test_upload_the_survey_and_classify_the_labs_points(visit, file):
    page = visit()
    upload(page, file("作业数据.xls", (DATA / "simulated-survey.xls").read_bytes()))
    used(page, 346, 350)
    expect(page.locator(".bl-plotly")).to_contain_text("280 (80.9%)")
    expect(page.locator(".bl-table tr", has_text="131")).to_contain_text(
        "not in the header's legend"
    )
    press(page, "Keep the wild values and codes (1)")
    press(page, "See the boundary →")
    expect(page.get_by_text("347 of 350 rows used · 作业数据.xls")).to_be_visible()
    expect(page.locator(".bl-points b")).to_have_text(["男 male", "女 female"])


def test_a_failed_upload_loses_nothing(visit, file):
    page = visit()
    upload(page, file("good.csv", text(TABLE)))
    choose(page, "Feature x₂", "肺活量")
    for data, cause in (
        (b"", "bad.xls is empty"),
        (xlsx(TABLE)[:900], "damaged"),
        (text([HEADER, *rewritten(1, lambda _: "男")]), "only one class, 男"),
        (text([HEADER, *rewritten(3, lambda _: 60)]), "体重(kg) is 60 in every row"),
    ):
        upload(page, file("bad.xls", data))
        expect(page.get_by_test_id("stAlert")).to_contain_text(cause)
        expect(page.get_by_text("Read from good.csv")).to_be_visible()
        expect(page.get_by_role("combobox", name="Feature x₂")).to_have_value(
            "肺活量 vital capacity"
        )
    press(page, "Go on anyway, and fix it here")
    choose(page, "Feature x₂", "肺活量")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    expect(page.get_by_text("Read from bad.xls")).to_be_visible()


def test_correct_a_cell_leave_out_a_row_undo_and_download(visit, file, tmp_path):
    page = visit()
    upload(page, file("slip.csv", text(with_cell(3, 2, "?"))))
    used(page, 59, 60)
    page.mouse.dblclick(*cell(page, 400, 1), delay=60)
    page.locator("#portal textarea").fill("171")
    page.keyboard.press("Enter")
    used(page, 60, 60)
    for _ in range(2):  # the same edit works again after it was undone
        settle(page)
        page.mouse.click(*cell(page, 80, 4), delay=60)
        used(page, 59, 60)
        expect(page.locator(".bl-table")).to_contain_text("left out by you")
        press(page, "Undo")
        used(page, 60, 60)
    with page.expect_download() as download:
        page.get_by_text("Cleaned table (Excel)").click()
    download.value.save_as(tmp_path / "out.xlsx")
    assert load(tmp_path / "out.xlsx").X[1].tolist() == [171, ROWS[1][3]]
    go_to(page, "Classify")
    used(page, 60, 60)


def test_one_file_a_class_uploaded_in_turn_then_a_test_file(visit, file):
    page = visit()
    for name, sex in (("MALE.TXT", "男"), ("FEMALE.TXT", "女")):
        upload(page, file(name, text([row[2:4] for row in ROWS if row[1] == sex], "\t")))
    used(page, 60, 60)
    press(page, "A separate test file")
    upload(page, file("test.txt", text([[*row[2:4], 1 + (row[1] == "女")] for row in ROWS], "\t")))
    for label, name in (("1", re.compile("^MALE")), ("2", "FEMALE")):
        choose(page, re.compile(f"test file's.*{label}"), name)
    errors = actions.numbers(page.get_by_text("Test error").inner_text())[0]
    go_to(page, "Classify")
    assert actions.training_errors(page) == errors


def test_pasted_cells_with_an_unclear_comma_ask_one_question(visit):
    page = visit()
    press(page, "Paste cells")
    rows = [["class", "a", "b"], *([row[1], row[2], f"{row[4]:,}"] for row in ROWS)]
    page.get_by_role("textbox").fill(text(rows, "\t").decode())
    press(page, "Use these cells")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stAlert")).to_contain_text("decimal mark or a thousands separator")
    press(page, "Point, as in 1,234.5")
    used(page, 60, 60)


def test_sheet_override(visit, file):
    page = visit()
    upload(page, file("two.xlsx", xlsx(TABLE, TABLE[:31], names=["all", "half"])))
    expect(page.get_by_test_id("stAlert")).to_contain_text("has data on the sheets all, half")
    press(page, "All sheets together")
    used(page, 90, 90)
    press(page, "Reading options")
    choose(page, "Sheet", "half")
    used(page, 30, 30)


def test_users_text_stays_text(visit, file):
    markup = [
        "![a](/leak.png) `$x^2$",
        "<img src=/leak.png><b>b</b>",
        "<a href='/leak'>**c**</a> :red[%{x}]",
    ]
    classes = {"男": "[m](/leak) {0} $\\frac12$", "女": "<i>f</i> :smile: www.leak.example"}
    rows = [[classes[row[1]], *row[2:4]] for row in ROWS] + [[classes["男"], markup[1], 1]]
    page = visit()
    upload(page, file("![n](leak) _x_.xlsx", xlsx([markup, *rows])))
    press(page, "Scatter matrix, to help choose features")
    upload(page, file("one.xlsx", xlsx([markup, *rows[:2]])))
    expect(page.get_by_test_id("stAlert")).to_be_visible()
    for name in ("Data", "Estimate", "Classify"):
        go_to(page, name)
        main = page.get_by_test_id("stMain")
        expect(main.locator("img, a[href*=leak], em, i:not([data-testid])")).to_have_count(0)
        for words in (*classes.values(), markup[1]):
            expect(main).to_contain_text(words)
            expect(main.locator(".bl-plotly").last).to_contain_text(words)
