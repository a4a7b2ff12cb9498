"""The Estimate page, and the language."""

import pytest
from playwright.sync_api import expect

import actions
from actions import box, hold, numbers, pictures, press, slider, type_value
from core.work.examples import EXAMPLES
from harness import go_to, settle


def posterior(page, nth):
    return numbers(page.locator(".bl-side").get_by_text("Posterior mean").nth(nth).inner_text())


def textbook(values, prior_mean, prior_variance, known):
    variance = 1 / (len(values) / known + 1 / prior_variance)
    return pytest.approx(
        [variance * (values.sum() / known + prior_mean / prior_variance), variance], rel=1e-5
    )


def test_lab_values_then_every_slider_in_mid_drag(visit):
    data = EXAMPLES["survey"].open().using(["肺活量"])
    men = data.X[data.y == "男", 0]
    page = visit("/estimate")
    press(page, "Survey lab's values")
    assert posterior(page, 1) == textbook(men, 4500, 10_000, 550_000)
    expect(page.locator(".bl-table").first.locator("tbody tr")).to_have_count(10)

    names = ("Prior mean", "Prior variance", "Known variance", "Rows used")
    for name in names:
        before = pictures(page)
        hold(page, slider(page, name, 1), 0.2)
        *given, rows = (float(box(page, each, 1).input_value()) for each in names)
        assert posterior(page, 1) == textbook(men[: int(rows)], *given)
        assert pictures(page) != before
        page.mouse.up()
        settle(page)


def test_exact_values_are_checked_and_shared_with_classify(visit):
    page = visit("/estimate")
    before = posterior(page, 0)
    type_value(page, "Prior variance", -4)
    expect(page.get_by_text("Give a number above 0.")).to_be_visible()
    assert posterior(page, 0) == before
    type_value(page, "Prior variance", 0.0123)
    type_value(page, "Prior mean", 250.125)  # beyond the slider's range
    assert posterior(page, 0)[0] > 240
    go_to(page, "Classify")
    press(page, "Bayesian")
    expect(box(page, "Prior mean")).to_have_value("250.125")
    expect(box(page, "Prior variance")).to_have_value("0.0123")


def test_language_follows_the_browser_and_the_switch(visit):
    page = visit("/classify", locale="zh-CN", color_scheme="dark")
    assert actions.verdict(page).startswith("(175, 55) 判为 男")
    press(page, "贝叶斯估计")
    press(page, "English")
    assert actions.verdict(page).startswith("(175, 55) is male")
    expect(slider(page, "Prior mean")).to_be_visible()
    go_to(page, "Estimate")
    page.reload()
    settle(page)
    expect(page.get_by_text("Weak default")).to_be_visible()
