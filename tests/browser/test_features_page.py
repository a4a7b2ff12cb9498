"""The Features page, and the planes on Classify, held equal to scikit-learn."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import actions
from actions import box, choose, hold, numbers, pixel, press, slider, verdict
from core import project
from core.work.examples import EXAMPLES
from harness import go_to, settle


def direction(page):
    return np.array(numbers(page.get_by_text("w = ±(").first.inner_text()))


def test_the_line_turns_and_snaps(visit):
    page, data = visit("/features"), EXAMPLES["survey"].open().dataset
    w = LinearDiscriminantAnalysis().fit(data.X, data.y).coef_[0]
    fisher = w / np.linalg.norm(w)
    np.testing.assert_allclose(direction(page), fisher, atol=1e-3)
    [written] = numbers(page.get_by_text("and J(w) is").inner_text().partition("J(w)")[2])[:1]
    shown = numbers(page.get_by_text("J(w) = ").first.inner_text())
    assert shown == pytest.approx([written], rel=1e-3)
    hold(page, control := slider(page, "Angle"), 0.7)
    angle = np.radians(float(control.get_attribute("aria-valuetext")))
    np.testing.assert_allclose(direction(page), [np.cos(angle), np.sin(angle)], atol=1e-3)
    page.mouse.up()
    settle(page)
    page.mouse.click(*pixel(page, data.X.mean(axis=0) + 15))
    settle(page)
    assert float(box(page, "Angle").input_value()) == pytest.approx(45, abs=2)
    press(page, "First principal axis")
    np.testing.assert_allclose(
        direction(page), np.abs(np.linalg.eigh(np.cov(data.X.T))[1][:, 1]), atol=1e-3
    )
    page.get_by_role("button", name="Fisher's direction").click()
    settle(page)
    np.testing.assert_allclose(direction(page), fisher, atol=1e-3)


def test_a_click_on_the_scatter_matrix_takes_that_pair(visit):
    page = visit()
    choose(page, "Or a built-in example", "Iris")
    go_to(page, "Features")
    press(page, "Separability")
    (panel := page.locator(".nsewdrag").last).scroll_into_view_if_needed()
    area = panel.bounding_box()
    page.mouse.click(area["x"] + 20, area["y"] + 20)
    settle(page)
    go_to(page, "Classify")
    expect(page.locator(".xtitle")).to_have_text("petal length (cm)")


def test_the_analysts_walk_through(visit):
    page, (X, y) = visit(), load_wine(return_X_y=True)
    choose(page, "Or a built-in example", "Wines")
    go_to(page, "Features")
    press(page, "Discriminant analysis")
    for figure in ("9.0817", "4.1284", "0.01934"):  # the two eigenvalues, and Wilks' Λ
        expect(page.get_by_text(figure).first).to_be_attached()
    go_to(page, "Classify")
    expect(page.locator(".xtitle")).to_have_text("LD1")
    choose(page, "Covariance", "Shared")
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert actions.training_errors(page) == (oracle.predict(X) != y).sum()
    page.mouse.click(*pixel(page, (1.2, -0.4)))
    settle(page)
    *point, name, posterior = numbers(verdict(page).splitlines()[0])
    expected = oracle.predict_proba(project(X, y).undo(np.array([point])))[0]
    assert (name, posterior) == (expected.argmax() + 1, pytest.approx(expected.max(), abs=2e-4))
