"""The Sandbox, and links."""

import numpy as np
import pytest
from playwright.sync_api import expect

import actions
from actions import box, choose, numbers, pictures, pixel, press, verdict
from core import from_parameters
from harness import go_to, settle


def close_menu(page):
    page.keyboard.press("Escape")
    settle(page)


def copied_link(page):
    press(page, "Link")
    address = page.get_by_test_id("stCode").locator("code").inner_text()
    close_menu(page)
    return address[address.index("/", len("http://")) :]


def test_drag_a_mean_and_the_boundary_is_named_as_it_changes(visit):
    page = visit("/sandbox")
    choose(page, "Start from", "two straight lines")
    name, before = page.locator(".bl-side").get_by_text("Boundary between"), pictures(page)
    expect(name).to_contain_text("two straight lines")
    page.mouse.move(*pixel(page, (0, 0)))
    page.mouse.down()
    page.mouse.move(*pixel(page, (-2, 1)), steps=5)
    expect(name).to_contain_text("a parabola")
    assert pictures(page) != before
    page.mouse.up()
    page.mouse.click(*pixel(page, (-1, -1)))  # before the server has answered
    settle(page)
    mean = [float(box(page, f"Mean μ{mark}").input_value()) for mark in "₁₂"]
    assert mean == pytest.approx([-2, 1], abs=0.11)

    point = np.array(numbers(verdict(page))[:2])
    offsets = point - [mean, (1, 0)]
    distances = numbers(verdict(page).splitlines()[-1].replace("ω1", "").replace("ω2", ""))
    expected = [*np.hypot(*offsets.T), *np.hypot(*(offsets / [(0.5, 1), (2, 1)]).T)]
    assert distances == pytest.approx(expected, rel=1e-3)
    model = from_parameters([mean, (1, 0)], [np.diag([0.25, 1]), np.diag([4, 1])])
    assert f"{model.predict_proba(point).max():.4f}" in verdict(page)


def test_typed_parameters_stay_when_refused(visit):
    page = visit("/sandbox")
    press(page, "Type parameters")
    covariance = page.get_by_role("textbox", name="ω2 · Covariance")
    covariance.fill("[1 2; 2 1]")
    press(page, "Apply")
    expect(page.get_by_test_id("stAlert")).to_contain_text("class ω2 is not positive definite")
    expect(covariance).to_have_value("[1 2; 2 1]")
    covariance.fill("array([[0.5, 0. ],\n       [0. , 2. ]])")
    press(page, "Apply")
    close_menu(page)
    expect(page.locator(".bl-side")).to_contain_text("a straight line")


def test_a_sample_and_links_in_a_fresh_browser(visit):
    page = visit("/sandbox")
    choose(page, "Start from", "Duda")
    expect(page.locator(".bl-side")).to_contain_text("0.2073%")
    actions.type_value(page, "Correlation", 0.123)
    page.mouse.click(*pixel(page, (5, 2)))
    settle(page)
    assert pictures(visit(copied_link(page))) == pictures(page)

    press(page, "Draw a sample")
    press(page, "Draw it and use it")
    close_menu(page)
    go_to(page, "Evaluate")
    expect(page.get_by_text("200 of 200 rows used · Simulated sample")).to_be_visible()
    expect(page.locator(".bl-table")).to_contain_text("True Bayes error")
    go_to(page, "Classify")
    press(page, "Bayesian")
    link = copied_link(page)
    assert pictures(visit(link)) == pictures(page)

    broken = visit(link[:-20])
    expect(broken.get_by_test_id("stAlert")).to_contain_text("The link is damaged")
    assert verdict(broken).startswith("(175, 55)")


def test_a_prior_as_an_interval_that_conflicts_with_the_data(visit):
    page = visit("/estimate")
    press(page, "Prior as an interval")
    box(page, "lies between").fill("150")
    page.get_by_role("spinbutton", name="and", exact=True).fill("152")
    press(page, "Apply")
    close_menu(page)
    expect(box(page, "Prior mean")).to_have_value("151")
    expect(page.get_by_text("plainly conflict")).to_be_visible()
    press(page, "Unknown")
    press(page, "As rows arrive")
    expect(page.get_by_text("Posterior after N rows")).to_be_attached()
