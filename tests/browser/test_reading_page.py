"""How a file was read, doubtful numbers and test rows, in the browser."""

import csv
import io

from playwright.sync_api import expect

import actions
from actions import box, choose, press, used
from harness import go_to, settle, upload
from samples import HEAD, PEOPLE, TABLE, text, xlsx

THINGS = [
    ["year", "a", "b", "c", "kind"],
    *([2001 + i // 12, h, w, i * 7 % 11, sex] for i, (sex, h, w) in enumerate(PEOPLE)),
]


def test_a_wild_value_is_kept_and_a_code_can_be_named(visit, file):
    rows = [list(row) for row in THINGS]
    rows[1][2], rows[2][1] = 6500, 150
    page = visit()
    upload(page, file("things.csv", text(rows)))
    used(page, 60, 60)
    expect(page.get_by_text("Leaving them out would change the mean of b")).to_be_visible()
    press(page, "Leave out the wild values (1)")
    used(page, 59, 60)
    press(page, "Codes for missing values")
    table = page.get_by_test_id("stDataFrame").last
    table.scroll_into_view_if_needed()
    area = table.bounding_box()
    page.mouse.dblclick(area["x"] + 420, area["y"] + 52, delay=60)
    page.locator("#portal textarea").fill("150")
    page.keyboard.press("Enter")
    used(page, 58, 60)
    press(page, "Use all 3 measurements")
    page.reload()
    settle(page)
    used(page, 58, 60)
    expect(page.get_by_text("Features: a, b, c")).to_be_visible()


def test_rows_are_set_aside_for_testing(visit, file):
    page = visit()
    upload(page, file("things.csv", text(THINGS)))
    press(page, "Rows set aside for testing")
    page.get_by_role("textbox", name="Value").fill("1999")
    press(page, "Set these aside")
    expect(page.get_by_test_id("stAlert")).to_contain_text("holds for 0 of the 60 rows")
    page.get_by_role("textbox", name="Value").fill("2005")
    press(page, "Set these aside")
    used(page, 48, 48)
    press(page, "Draw them")
    used(page, 42, 42)
    press(page, "Undo")
    go_to(page, "Evaluate")
    expect(page.locator(".bl-table tr", has_text="Rows set aside")).to_contain_text("/ 12")


def test_the_encoding_is_shown_can_be_changed_and_outlasts_the_language(visit, file):
    rows = [["class", "a", "b"], *([{"男": "鱸魚", "女": "鮭魚"}[s], h, w] for s, h, w in PEOPLE)]
    page = visit()
    upload(page, file("fish.csv", text(rows, encoding="big5")))
    press(page, "Reading options")
    choose(page, "Encoding", "Big5")
    page.keyboard.press("Escape")
    expect(page.locator(".bl-plotly")).to_contain_text("鱸魚")

    page = visit(locale="zh-CN")
    upload(page, file("marks.csv", text(rows, encoding="gbk")))
    press(page, "English")
    page.reload()
    settle(page)
    expect(page.locator(".bl-plotly")).to_contain_text("鱸魚")


def test_a_layout_is_named_and_a_small_class_can_be_switched_off(visit, file):
    page = visit()
    rows = [HEAD, *PEOPLE, ["x", 170, 60], ["x", 160, 55]]
    upload(page, file("across.xlsx", xlsx(list(zip(*rows, strict=True)))))
    page.get_by_role("button", name="Switch x off").click()
    used(page, 60, 62)
    expect(page.get_by_text("one sample a column")).to_be_visible()


def test_far_points_are_marked_and_a_comma_is_no_digit(visit, file):
    page = visit("/classify")
    for height, said in (("165,5", None), ("1650", "far from every class"), ("1e17", "too far")):
        box(page, "height").fill("")
        box(page, "height").press_sequentially(height)
        box(page, "weight").fill("55")
        press(page, "Classify point")
        if said:
            assert said in actions.verdict(page)
        else:
            expect(page.get_by_text("with a point as its decimal mark")).to_be_visible()
            expect(page.locator(".bl-points li")).to_have_count(2)

    go_to(page, "Evaluate")
    press(page, "Score a file")
    upload(page, file("new.csv", text([TABLE[0][:1] + TABLE[0][2:4], ["001", 1600, 60]])))
    expect(page.get_by_text("Columns used: 身高(cm), 体重(kg)")).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_contain_text("far from every class: 1")
    content = actions.download(page, "With classes (CSV)")[1].decode("utf-8-sig")
    [_header, row] = csv.reader(io.StringIO(content))
    assert (row[0], row[-1]) == ("001", "far from every class")
