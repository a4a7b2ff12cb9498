"""The whole round: set a lab, answer it in pandas with slips planted, and mark it."""

import io
import zipfile

import docx
import pandas as pd
from labs import answers, sheet
from playwright.sync_api import expect

from actions import choose, download, press
from harness import go_to, settle

IDS = ["001", "002", "003", "<b>4</b>", "440301200101011234"]


def give(page, nth, path):
    page.locator("[data-testid=stMain] input[type=file]").nth(nth).set_input_files(path)
    settle(page)


def paste_roster(page):
    press(page, "Paste cells")
    page.get_by_role("textbox", name="Copy cells").fill("\n".join(IDS))
    press(page, "Use these cells")
    page.keyboard.press("Escape")


def test_a_lab_is_set_and_marked(visit, file):
    page = visit("/teach")
    paste_roster(page)
    press(page, "The survey lab's")
    press(page, "Set the lab")
    name, content = download(page, "The lab, as one ZIP file")
    lab = zipfile.ZipFile(io.BytesIO(content))
    table = pd.read_excel(lab.open("lecturer/key.xlsx"), dtype={"id": str})
    assert table["id"].tolist() == IDS
    questions = docx.Document(lab.open("students/questions.docx")).tables[0]
    assert questions.cell(1, 1).text == "Mean: 女 female, 肺活量 vital capacity"

    rows = []
    for student, own, slips in zip(
        IDS, table.File, [{}, {"ddof": 1}, {"equal": True}], strict=False
    ):
        data = lab.read(f"students/{own}")
        *features, capacity, label = pd.read_csv(io.BytesIO(data)).columns
        mean, variance, posterior, error = answers(
            data, label, "女", capacity, features, [165, 50], **slips
        )
        rows.append(
            [
                student,
                f"{mean:.2f}",
                f"{variance:.6g}",
                f"{posterior:.4%}",
                f"{round(60 * error)}/60",
            ]
        )
    rows.append([IDS[3], *rows[0][1:]])

    # Another visitor sees nothing of it, until they are given the files.
    page = visit("/teach")
    expect(page.get_by_text("5 students")).to_have_count(0)
    press(page, "Mark it")
    expect(page.get_by_text("Open: 5 students")).to_have_count(0)
    give(page, 0, file(name, content))
    give(page, 1, file("answers.csv", sheet(["id", "Q1", "Q3", "Q7", "Q9"], rows)))
    expect(page.get_by_text("4 of 5 students handed in")).to_be_visible()
    expect(page.get_by_text("The answers of <b>4</b> to question 1, 3")).to_contain_text(
        "key of 001"
    )
    grid = page.locator(".bl-marks tr")
    assert grid.nth(1).inner_text().split() == ["001", *"✓–✓–––✓–✓", "4"]
    assert "divisor N − 1" in grid.nth(2).locator("td").nth(3).get_attribute("title")
    assert "equal priors" in grid.nth(3).locator("td").nth(7).get_attribute("title")

    marks = page.get_by_test_id("stDataFrame").last
    marks.scroll_into_view_if_needed()
    area = marks.bounding_box()
    page.mouse.dblclick(area["x"] + area["width"] - 30, area["y"] + 88, delay=60)
    page.locator("#portal input").fill("0.75")
    page.keyboard.press("Enter")
    settle(page)
    go_to(page, "Data")
    go_to(page, "Teach")
    assert pd.read_excel(io.BytesIO(download(page, "The marks, as Excel")[1])).Total[0] == 4.75
    feedback = zipfile.ZipFile(io.BytesIO(download(page, "中文")[1]))
    assert "原因" in feedback.read("feedback-002.txt").decode()

    # A reload keeps the mark that was typed, though the browser holds no key and no answers.
    page.reload()
    expect(page.get_by_text("Your points and marks are kept")).to_be_visible()
    assert rows[0][2] not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    give(page, 0, file(name, content))
    give(page, 1, file("answers.csv", sheet(["id", "Q1", "Q3", "Q7", "Q9"], rows)))
    assert pd.read_excel(io.BytesIO(download(page, "The marks, as Excel")[1])).Total[0] == 4.75


def test_a_reload_keeps_the_plan_until_the_copy_is_cleared(visit):
    def key():
        press(page, "Set the lab")
        lab = zipfile.ZipFile(io.BytesIO(download(page, "The lab, as one ZIP file")[1]))
        return lab.read("lecturer/key.json")

    page = visit("/teach")
    paste_roster(page)
    press(page, "The survey lab's")
    before = key()
    page.reload()
    settle(page)
    assert key() == before
    press(page, "My work")
    press(page, "Clear this browser's copy")
    press(page, "Keep a copy again")
    page.reload()
    settle(page)
    assert key() == before
    press(page, "My work")
    press(page, "Clear this browser's copy")
    page.reload()
    settle(page)
    expect(page.get_by_text("Give a roster and at least one question first")).to_be_visible()


def test_a_lab_from_the_sandbox(visit):
    page = visit("/teach")
    choose(page, "Source", "The sandbox's model")
    for label, text in (("Names of the classes", "cod，鲈鱼"), ("Rows of each class", "8, 13")):
        page.get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Enter")
        settle(page)
    paste_roster(page)
    press(page, "Add this question")
    press(page, "Set the lab")
    lab = zipfile.ZipFile(io.BytesIO(download(page, "The lab, as one ZIP file")[1]))
    frame = pd.read_csv(lab.open("students/data-001.csv"))
    assert frame["class"].value_counts().to_dict() == {"cod": 8, "鲈鱼": 13}
