"""The Iris lab, the other views of Evaluate, and the wider model on Classify."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris

import actions
from actions import choose, hold, numbers, press, slider, type_value, verdict
from core.analysis import training_size
from core.analysis.classification import classify
from core.analysis.edits import apply_edit
from core.models.gaussian.thresholds import thresholds
from core.work.examples import EXAMPLES
from harness import go_to, settle, upload
from samples import text, xls

SURVEY = EXAMPLES["survey"].open()


def value(control):
    return float(control.get_attribute("aria-valuetext"))


def test_the_whole_iris_lab_from_three_headerless_workbooks(visit, tmp_path):
    files = [tmp_path / f"data{n}.xls" for n in (1, 2, 3)]
    for file, rows in zip(files, np.split(load_iris().data, 3), strict=True):
        file.write_bytes(xls(rows.tolist()))
    page = visit()
    upload(page, *files)
    go_to(page, "Evaluate")
    press(page, "Set up the Iris lab")
    tables = page.locator(".bl-table")
    expect(tables).to_have_count(24)
    expect(page.locator(".bl-chart")).to_have_count(24)
    expect(tables.first).to_contain_text("Cannot be fitted")
    expect(tables.nth(2).locator("tbody tr").first.locator("td")).to_have_text(
        ["5†", *["4.0% (2/50)", "34.0% (17/50)"] * 2]
    )

    sizes = page.get_by_role("textbox", name="Training sizes")
    sizes.fill("10, many")
    sizes.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("whole numbers above 0")
    expect(sizes).to_have_value("10, many")
    expect(tables.first.locator("tbody tr")).to_have_count(7)


def test_views_and_scoring(visit, tmp_path):
    page = visit("/evaluate")
    expect(page.get_by_text("of new cases to be misclassified")).to_be_visible()
    press(page, "ROC and prior")
    choose(page, "Scored by", "Training rows")
    before = actions.pictures(page)
    hold(page, control := slider(page, "Class prior"), 0.8)
    errors = classify(apply_edit(SURVEY, ["class_prior", "女"], value(control))).training
    expect(page.get_by_text(f"All rows: {errors.rate:.1%} wrong")).to_be_visible()
    assert actions.pictures(page) != before
    page.mouse.up()

    press(page, "Score a file")
    (file := tmp_path / "new.csv").write_bytes(
        text([["height", "weight"], [150, 42], [180, "=1+1"], [190, 90]])
    )
    upload(page, file)
    with page.expect_download() as download:
        page.get_by_text("With classes (CSV)").click()
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [(row[1], row[2], row[-1]) for row in rows[1:]] == [
        ("42", "女", ""),
        ("'=1+1", "", "weight: not a number"),
        ("90", "男", ""),
    ]

    press(page, "Best features")
    page.get_by_role("button", name="Apply").first.click()
    expect(page.locator(".st-key-listing_ranking button").first).to_have_text("In use")
    for view, words in (("Mistakes", "Confusion matrix"), ("Is it normal?", "normal distribution")):
        press(page, view)
        expect(page.get_by_text(words)).to_be_visible()


def test_one_feature_under_each_rule(visit):
    page = visit("/classify")
    choose(page, "Feature x₂", "None")
    page.mouse.click(380, 300)
    study = SURVEY.changed(features=SURVEY.features[:1])
    for rule, title, name, target in (
        ("error", "Minimum error", "Class prior", ["class_prior", "女"]),
        ("risk", "Minimum risk", "Loss ratio", ["loss_ratio", "女", "男"]),
        ("hold", "Neyman–Pearson", "Error rate held for", ["held_rate"]),
    ):
        press(page, "More")
        press(page, title)
        page.keyboard.press("Escape")
        settle(page)
        hold(page, control := slider(page, name), 0.7)
        result = classify(study := apply_edit(study.changed(rule=rule), target, value(control)))
        shown = numbers(page.locator(".bl-side").get_by_text("Thresholds").inner_text())
        assert shown == pytest.approx(thresholds(result.model), rel=1e-5)
        assert actions.training_errors(page) == result.training.errors
        x, posterior, *rest = numbers(verdict(page))
        answer = result.model.explain([x])
        assert posterior == pytest.approx(answer.posteriors[answer.winner], abs=1e-4)
        if rule == "risk":
            assert rest[-2:] == pytest.approx(answer.risks, rel=1e-3)
        page.mouse.up()
        settle(page)


def test_a_slice_of_four_features_with_a_loss_table(visit):
    page = visit()
    choose(page, "Or a built-in example", "Iris")
    go_to(page, "Evaluate")
    press(page, "Set up the Iris lab")
    go_to(page, "Classify")
    choose(page, "Picture", "Slice")
    type_value(page, "Slice: petal length", 4.9)
    type_value(page, "Slice: petal width", 1.7)
    press(page, "More")
    press(page, "Minimum risk")
    for loss, problems in (("-3", 1), ("5", 0)):  # deciding versicolor for virginica
        page.get_by_test_id("stDataFrame").scroll_into_view_if_needed()
        area = page.get_by_test_id("stDataFrame").bounding_box()
        page.mouse.dblclick(area["x"] + area["width"] - 40, area["y"] + 85, delay=60)
        page.locator("#portal input").fill(loss)
        page.keyboard.press("Enter")
        settle(page)
        expect(page.get_by_text("must be a number from 0")).to_have_count(problems)
    page.mouse.click(8, 400)
    settle(page)

    lab = training_size.with_handout(EXAMPLES["iris"].open())
    result = classify(lab.changed(rule="risk", losses={("versicolor", "virginica"): 5}))
    assert actions.training_errors(page) == result.training.errors
    page.mouse.click(*actions.pixel(page, (6.1, 2.9)))
    settle(page)
    *point, _ = numbers(verdict(page))[:5]
    assert point[2:] == [4.9, 1.7]
    assert numbers(verdict(page))[-3:] == pytest.approx(result.model.explain(point).risks, rel=1e-3)
    points, size = actions.inked(page)
    sides = [
        result.model.decide(
            np.column_stack([points + 3 * size * step, np.tile([4.9, 1.7], (len(points), 1))])
        )
        for step in ((1, 1), (-1, -1), (1, -1), (-1, 1))
    ]
    assert (np.ptp(sides, axis=0) > 0).mean() > 0.7  # the rest are rings, crosses and the point
