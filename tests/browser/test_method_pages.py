"""Every method on the live plot, held equal to Python; and the Compare page."""

import pytest
from playwright.sync_api import expect

import actions
from actions import choose, drag, hold, numbers, pictures, pixel, press, slider, verdict
from core import classify, compare, open_study, tuning
from core.analysis.edits import apply_edit
from core.models.methods import METHODS
from core.work.examples import EXAMPLES
from core.work.links import write_link
from core.work.work import Work
from harness import go_to, settle, upload
from samples import csv_file, outings, text

MOONS = EXAMPLES["moons"].open()


def opened(visit, path, study=MOONS):
    return visit(f"/{path}?s={write_link(Work(study, 'moons'))}")


def assert_agrees(page, study):
    result, first_line = classify(study), verdict(page).splitlines()[0]
    x, y, posterior = numbers(first_line)
    answer = result.model.explain([x, y])
    assert f"is {result.data.classes[answer.winner]}," in first_line
    assert posterior == pytest.approx(answer.posteriors[answer.winner], abs=1.1e-4)
    assert actions.training_errors(page) == result.training.errors


def value(control):
    return float(control.get_attribute("aria-valuetext"))


def test_each_methods_verdict_is_pythons(visit):
    page = opened(visit, "classify")
    for method, learner in METHODS.items():
        choose(page, "Method", str(learner.title))
        page.mouse.click(*pixel(page, (0.1 * len(method) - 0.7, 0.42)))
        settle(page)
        assert_agrees(page, MOONS.changed(method=method))
        hold(page, control := slider(page, "Class prior"), 0.8)
        assert_agrees(
            page, apply_edit(MOONS.changed(method=method), ["class_prior", "A"], value(control))
        )
        page.mouse.up()
        settle(page)
        press(page, "From the data")


@pytest.mark.parametrize(
    ("method", "name", "option", "reason"),
    [
        ("parzen", "Window width", "width", "Densities from the window: A"),
        ("knn", "Neighbours", "k", "Nearest rows: "),
        ("mixture", "EM iterations", "iterations", "Each component's share"),
    ],
)
def test_a_methods_slider_is_exact_during_the_drag(visit, method, name, option, reason):
    study = apply_edit(MOONS.changed(method=method), ["points", "x1", "x2"], [[0.0, 0.4]])
    page = opened(visit, "classify", study)
    before = pictures(page)
    hold(page, control := slider(page, name), 0.3)
    assert pictures(page) != before
    moved, during = apply_edit(study, ["option", option], value(control)), verdict(page)
    assert_agrees(page, moved)
    assert reason in during
    page.mouse.up()
    settle(page)
    assert verdict(page) == during


def test_one_click_takes_the_least_error_and_gives_the_honest_figure(visit):
    page, found = (
        opened(visit, "classify", MOONS.changed(method="knn")),
        tuning(classify(MOONS.changed(method="knn"))),
    )
    press(page, "Least error")
    assert value(slider(page, "Neighbours")) == found.best
    honest = numbers(page.get_by_text("is optimistic").inner_text())[-1]
    assert honest == pytest.approx(100 * found.honest.rate, abs=0.051)


def test_a_zoom_gets_a_grid_of_its_own_and_is_no_step_to_undo(visit):
    study = MOONS.changed(method="parzen", width=0.05)
    page = opened(visit, "classify", study)
    actions.zoom(page, (-0.3, 0.3), (0.0, 0.7))
    places, size = actions.inked(page)
    model, decided = classify(study).model, []
    for step in ((3, 0), (-3, 0), (0, 3), (0, -3)):
        decided.append(model.decide(places + size * step))
    assert len(places) > 200
    assert (sum(decided) % 4 > 0).mean() > 0.9  # the rest are rings around mistakes
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_scaling_is_offered_when_one_feature_swamps_the_distance(visit):
    page = visit("/classify")
    choose(page, "Feature x₂", "vital capacity")
    expect(page.get_by_text("all but decides")).to_have_count(0)
    choose(page, "Method", "k nearest neighbours")
    expect(page.locator(".bl-verdict")).to_be_in_viewport(ratio=1)
    press(page, "Standardise the features")
    expect(page.get_by_text("all but decides")).to_have_count(0)
    study = EXAMPLES["survey"].open().changed(features=("3", "7"), method="knn", scale="standard")
    assert actions.training_errors(page) == classify(study).training.errors


def test_a_table_of_words_is_classified_from_lists(visit, tmp_path):
    (path := tmp_path / "outings.csv").write_bytes(text(outings()))
    upload(page := visit("/"), path)
    for name in ("Estimate", "Evaluate", "Compare", "Report", "Classify"):
        go_to(page, name)
        expect(page.get_by_test_id("stException")).to_have_count(0)
    page.locator(".bl-entry").get_by_label("Sky", exact=True).select_option("sun")
    press(page, "Classify point")
    hold(page, control := slider(page, "Smoothing"), 0.9)
    answer = classify(open_study(csv_file(outings()), alpha=value(control))).model.explain(
        ["sun", "calm"]
    )
    assert numbers(verdict(page))[0] == pytest.approx(answer.posteriors.max(), abs=5.1e-5)
    assert "Wind = calm: no (" in verdict(page)


def test_the_density_estimates_follow_their_sliders(visit):
    page = visit("/estimate")
    press(page, "Any shape")
    for name in ("Window width", "Neighbours", "Components", "Rows used"):
        before = pictures(page)
        hold(page, slider(page, name), 0.8)
        assert pictures(page) != before
        page.mouse.up()
        settle(page)
    press(page, "Window width against rows")
    expect(page.get_by_text("h₁ = 1.25, N = 10", exact=True)).to_be_visible()


def test_compare_moves_all_under_one_prior_and_makes_a_row_current(visit):
    page = opened(visit, "compare")
    expect(page.get_by_text("Clearly worse: 1, 2, 3, 6.")).to_be_visible()
    (control := slider(page, "Class prior")).scroll_into_view_if_needed()
    before = pictures(page)
    hold(page, control, 0.9)
    assert pictures(page) != before
    study = apply_edit(MOONS, ["class_prior", "A"], value(control))
    shown = [numbers(line)[-1] for line in page.locator(".bl-readout").all_inner_texts()]
    rates = [100 * one.errors.rate for one in compare(study).standings.values()]
    assert shown == pytest.approx(rates, abs=0.051)
    page.mouse.up()
    settle(page)
    for view in (
        "Boundaries side by side",
        "ROC and calibration",
        "Training size",
        "Confusion matrices",
    ):
        press(page, view)
    expect(page.get_by_text("Specificity")).to_have_count(6)

    for name, nth in (("Copy", 4), ("Remove", 0), ("Edit", 4)):
        page.locator(".st-key-listing_rivals").get_by_role("button", name=name).nth(nth).click()
        settle(page)
    page.get_by_role("textbox", name="Neighbours").fill("15")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text("5. k nearest neighbours · k = 15", exact=True)).to_be_visible()
    page.get_by_role("button", name="Use", exact=True).nth(4).click()
    settle(page)
    go_to(page, "Classify")
    assert value(slider(page, "Neighbours")) == 15
    drag(page, slider(page, "Neighbours"), 0.1)
