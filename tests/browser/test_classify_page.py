"""The live plot on Classify, held equal to Python."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import actions
import harness
from actions import box, drag, hold, numbers, pictures, pixel, press, ranges, slider, verdict
from core.analysis.classification import classify
from core.analysis.edits import apply_edit
from core.work.examples import EXAMPLES
from harness import go_to, settle

SURVEY = EXAMPLES["survey"].open()
ENGLISH = {"女": "female", "男": "male"}  # an example's names are shown in one language


def assert_agrees(page, study):
    """The verdict and the training error that the page shows are those of the library."""
    result = classify(study)
    x, y, *shown = numbers(verdict(page))
    answer = result.model.explain([x, y])
    name = result.data.classes[answer.winner]
    assert f"is {ENGLISH.get(name, name)}," in verdict(page)
    terms = [answer.likelihood_term, answer.prior_term, answer.likelihood_term + answer.prior_term]
    assert shown[1:4] == pytest.approx(terms, abs=5.1e-4)
    assert [shown[0], shown[4]] == pytest.approx(
        [answer.posteriors.max(), answer.flip_prior], abs=5.1e-5
    )
    assert actions.training_errors(page) == result.training.errors


def with_slider(study, target, control):
    return apply_edit(study, target, float(control.get_attribute("aria-valuetext")))


def test_first_visit_after_a_server_start_shows_everything_at_once(visit):
    with harness.serve() as fresh:
        page = visit("/classify", server=fresh)
        expect(page.get_by_role("link", name="Estimate")).to_be_visible()
        expect(page.get_by_text("346 of 350 rows used · Class survey (simulated)")).to_be_visible()
        expect(page.locator(".bl-points b")).to_have_text(["male", "female"])
        expect(page.get_by_text("an ellipse")).to_be_attached()
        press(page, "Bayesian")
        for part in (
            page.locator(".bl-chart"),
            page.locator(".bl-verdict"),
            slider(page, "Prior variance", 3),
        ):
            expect(part).to_be_in_viewport(ratio=1)
        assert_agrees(page, SURVEY.changed(bayesian=True))


def test_everything_follows_during_a_drag_and_the_server_hears_only_the_release(visit):
    sent = []
    page = visit(
        "/classify",
        before=lambda p: p.on("websocket", lambda s: s.on("framesent", lambda f: sent.append(f))),
    )
    before, control = pictures(page), slider(page, "Class prior")
    sent.clear()
    hold(page, control, 0.93)
    assert all(now != then for now, then in zip(pictures(page), before, strict=True))
    study = with_slider(SURVEY, ["class_prior", "女"], control)
    assert_agrees(page, study)
    assert "is female" in verdict(page)
    assert sum(float(box(page, "Class prior", n).input_value()) for n in (0, 1)) == pytest.approx(1)
    during = pictures(page)
    assert sent == []
    page.mouse.up()
    settle(page)
    assert pictures(page) == during
    expect(page.locator(".bl-table").first).to_contain_text(control.get_attribute("aria-valuetext"))


def test_drags_that_outrun_the_server_end_on_the_right_picture(visit):
    held, links = None, []

    def delay(link):
        links.append(link)
        link.connect_to_server().on_message(
            lambda m: link.send(m) if held is None else held.append(m)
        )

    page = visit("/classify", before=lambda p: p.route_web_socket("**/_stcore/stream", delay))
    press(page, "Bayesian")
    study, held = SURVEY.changed(bayesian=True), []
    for name, target, share in (
        ("Prior variance", ["belief", "身高(cm)", "女", "prior_variance"], 0.3),
        ("Class prior", ["class_prior", "女"], 0.6),
        ("Prior mean", ["belief", "身高(cm)", "女", "prior_mean"], 0.35),
    ):
        hold(page, slider(page, name), share)
        study = with_slider(study, target, slider(page, name))
        if name != "Prior mean":
            page.mouse.up()
    page.wait_for_timeout(500)
    late, held = held, None
    for message in late:  # the answers arrive in the middle of the last drag
        links[0].send(message)
    page.wait_for_timeout(500)
    page.mouse.up()
    settle(page)
    assert_agrees(page, study)
    assert classify(study).training != classify(SURVEY).training


def test_click_hover_type_and_remove(visit):
    page = visit("/classify")
    page.mouse.click(*pixel(page, (152, 62)))  # empty space
    settle(page)
    assert numbers(verdict(page))[:2] == pytest.approx([152, 62], abs=0.25)
    assert_agrees(page, SURVEY)

    page.mouse.move(*pixel(page, (166.5, 42)))
    x, y, first, *_ = numbers(page.locator(".bl-tip").inner_text())
    assert first == pytest.approx(classify(SURVEY).model.predict_proba([x, y]).max(), abs=5.1e-5)

    box(page, "height").fill("140")
    page.get_by_role("button", name="Classify point").click()
    expect(page.get_by_text("Give one number in each box")).to_be_visible()
    actions.type_value(page, "weight", 45.5)
    assert verdict(page).startswith("(140, 45.5) is female")
    assert ranges(page)[0, 0] < 140

    page.get_by_role("button", name="Remove (165, 50)").click()
    go_to(page, "Data")
    go_to(page, "Classify")
    expect(page.locator(".bl-points li")).to_have_count(3)
    expect(page.locator(".bl-points")).not_to_contain_text("(165, 50)")


def test_zoom_survives_and_the_curve_stays_exact(visit):
    page = visit("/classify")
    whole, model = ranges(page), classify(SURVEY).model
    heights = np.linspace(160, 175, 150_001)
    crossing = heights[
        np.argmax(model.decide(np.column_stack([heights, np.full_like(heights, 44.5)])))
    ]
    for reach in (3, 0.2, 0.01):
        actions.zoom(
            page, (crossing - reach, 44.5 + 2 * reach), (crossing + reach, 44.5 - 2 * reach)
        )
    expect(page.locator(".bl-points li")).to_have_count(2)  # a zoom is no click
    points, size = actions.inked(page)
    sides = np.array([model.decide(points + 2.5 * size * step) for step in ((1, -1), (-1, 1))])
    assert len(points) > 400
    assert (sides[0] != sides[1]).all()

    zoomed = ranges(page)
    drag(page, slider(page, "Class prior"), 0.5)
    page.mouse.click(*pixel(page, zoomed.mean(axis=1)))
    settle(page)
    press(page, "Bayesian")
    press(page, "Ellipses")
    np.testing.assert_array_equal(ranges(page), zoomed)
    expect(page.get_by_text("No boundary in view")).to_be_visible()

    page.mouse.dblclick(400, 300)
    settle(page)
    np.testing.assert_allclose(ranges(page), whole)
    expect(page.locator(".bl-points li")).to_have_count(3)


def test_three_classes_by_keyboard_and_presets(visit):
    page = visit()
    actions.choose(page, "Or a built-in example", "Iris")
    go_to(page, "Classify")
    page.mouse.click(*pixel(page, (5.6, 3.1)))
    slider(page, "Class prior", 1).press("PageUp")
    settle(page)
    iris = EXAMPLES["iris"].open()
    assert_agrees(
        page, with_slider(iris, ["class_prior", "versicolor"], slider(page, "Class prior", 1))
    )
    press(page, "Equal")
    press(page, "N − 1")
    assert_agrees(page, iris.changed(ddof=1))


def test_a_key_press_just_before_leaving_is_kept(visit):
    page = visit("/classify")
    slider(page, "Class prior").press("End")
    go_to(page, "Estimate")
    go_to(page, "Classify")
    expect(box(page, "Class prior")).to_have_value("0.995")


def test_saved_picture_has_the_shading_and_the_data(visit, tmp_path):
    page = visit("/classify")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as PNG").click()
    download.value.save_as(tmp_path / "plot.png")
    picture = Image.open(tmp_path / "plot.png").convert("RGB")
    red, _, blue = picture.getpixel((picture.width // 5, picture.height // 5))
    assert blue > red + 20
    pixels = np.asarray(picture).astype(int)[picture.height // 8 : picture.height // 3]
    assert (pixels[..., 2] - pixels[..., 0] > 100).sum() > 500  # the men's markers
