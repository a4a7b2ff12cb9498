"""No change loses work: Undo and Redo on every page, and what a reload brings back."""

import harness
from actions import box, choose, download, press, training_errors, type_value
from core.tables.formats.file import File
from core.work.saved import read_work
from harness import go_to, settle, upload
from samples import TABLE, text, xlsx


def source(page):
    return page.locator(".st-key-rows_in_use").inner_text()


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_an_upload_is_one_undo_away_after_two_samples_and_a_reload(visit, file):
    page = visit()
    upload(page, file("一班.xlsx", xlsx(TABLE)))
    go_to(page, "Sandbox")
    press(page, "Draw a sample")
    for seed in (1, 2):
        type_value(page, "Seed", seed)
        press(page, "Draw it and use it")
    page.keyboard.press("Escape")
    go_to(page, "Classify")
    page.reload()
    settle(page)
    assert "一班" not in (sample := source(page))
    click(page, "Undo")
    assert "一班" in source(page)
    click(page, "Redo")
    assert source(page) == sample


def test_work_that_is_larger_than_one_upload_comes_back(visit, file):
    rows = [[*TABLE[0], "note"], *([*row, "n" * 100] for row in TABLE[1:] * 100)]
    files = [file(name, text(rows)) for name in ("a.csv", "b.csv")]
    assert 1e6 < sum(each.stat().st_size for each in files) < 2e6
    with harness.serve((*harness.BAYESLAB, "--server.maxUploadSize", "1")) as address:
        page = visit(server=address)
        upload(page, *files)
        go_to(page, "Classify")
        before = source(page)
        page.reload()
        settle(page)
        assert source(page) == before
        assert "12,000" in before


def test_priors_typed_in_turn_keep_their_values(visit):
    page = visit()
    choose(page, "Or a built-in example", "Iris")
    go_to(page, "Classify")
    for place, prior in enumerate((0.2, 0.3, 0.5)):
        type_value(page, "Class prior", prior, place)
    assert [float(box(page, "Class prior", c).input_value()) for c in range(3)] == [0.2, 0.3, 0.5]


def test_a_change_of_method_is_a_step(visit):
    page = visit("/classify")
    gaussian = training_errors(page)
    choose(page, "Method", "Nearest mean")
    assert training_errors(page) != gaussian
    click(page, "Undo")
    assert training_errors(page) == gaussian
    assert page.get_by_role("combobox", name="Method").input_value() == "Gaussian"


def test_a_title_that_was_just_typed_is_in_the_download(visit):
    page = visit("/report")
    press(page, "Survey lab")
    page.get_by_label("Title").fill("Lab one")
    assert b"<h1>Lab one</h1>" in download(page, "HTML")[1]
    page.get_by_label("Title").fill("Lab two")
    saved = File(*download(page, "Save work"))
    assert read_work(saved).study.settings.report.title == "Lab two"


def test_typed_parameters_outlast_their_menu(visit):
    page = visit("/sandbox")
    press(page, "Type parameters")
    mean = page.get_by_role("textbox", name="ω1 · Mean")
    mean.fill("[7 7]")
    page.keyboard.press("Escape")
    settle(page)
    assert mean.count() == 0
    press(page, "Type parameters")
    assert mean.input_value() == "[7 7]"
