"""Every kind of live slider, and a click, beside the plain Streamlit app.

python benchmarks/live.py [ROWS [CLASSES]]
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, FloatRect, Locator, Page

from browsing import PEER_ROWS, latency, opened, plain_app, press_arrow
from common import print_header, print_row, simulated_people

from harness import chromium, go_to, serve, settle, upload

DRAG_SECONDS = 3
DRAG_STEP = 3  # pixels between pointer events
FIRST_MEAN = """plot => {
  const {xaxis, yaxis} = plot._fullLayout, {x, y} = plot.getBoundingClientRect();
  return [x + xaxis._offset + xaxis.l2p(-1.5), y + yaxis._offset + yaxis.l2p(0)];
}"""


def box_of(locator: Locator) -> FloatRect:
    locator.scroll_into_view_if_needed()
    if (box := locator.bounding_box()) is None:
        raise LookupError(locator)
    return box


def redraws(page: Page, thumb: FloatRect, track: FloatRect) -> float:
    """Frames a second in which the plot changed, while the pointer sweeps to and fro."""
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    left, right = track["x"] + 0.1 * track["width"], track["x"] + 0.9 * track["width"]
    page.mouse.move(x, y)
    page.mouse.down()
    step, deadline = DRAG_STEP, time.perf_counter() + DRAG_SECONDS
    while time.perf_counter() < deadline:
        step = DRAG_STEP if x < left else -DRAG_STEP if x > right else step
        page.mouse.move(x := x + step, y)
    page.mouse.move((left + right) / 2, y)
    page.mouse.up()
    settle(page)
    rate: float = page.evaluate(
        "1000 * watch.frames.filter(t => t > watch.down && t < watch.up).length"
        " / (watch.up - watch.down)"
    )
    return rate


def peer_delay(browser: Browser, folder: Path) -> float:
    with plain_app(folder) as address:
        page = opened(browser, address)
        slider = page.get_by_role("slider")
        rate = redraws(page, box_of(slider), box_of(page.get_by_test_id("stSlider")))
        slider.focus()
        delay = latency(page, partial(press_arrow, page))
        page.close()
    print_row([f"Plain app, {PEER_ROWS:,} rows", f"{rate:.0f}", f"{delay:.0f} ms", "1"])
    return delay


def bayeslab(browser: Browser, file: Path, peer: float) -> None:
    def report(what: str, rate: str, delay: float) -> None:
        print_row([what, rate, f"{delay:.0f} ms", f"{peer / delay:.0f}"])

    def sliders(where: str, *names: str) -> None:
        for name in names:
            slider = page.get_by_role("slider", name=name).first
            if not slider.count():  # the rules' sliders exist for two classes only
                continue
            rate = redraws(page, box_of(slider), box_of(slider))
            report(
                f"{where}: {name.lower()}", f"{rate:.0f}", latency(page, partial(press_arrow, page))
            )

    def choose_rule(title: str) -> None:
        page.get_by_role("button", name="More").click()
        settle(page)
        for option in page.get_by_role("radio", name=title).all():
            option.click()
        page.keyboard.press("Escape")
        settle(page)

    with serve() as address:
        page = opened(browser, address)
        upload(page, file)
        go_to(page, "Classify")
        sliders("Classify", "Class prior")
        plane = box_of(page.locator(".nsewdrag"))
        x, y = plane["x"] + 100, plane["y"] + 200
        report(
            "Classify: a click's verdict",
            "",
            latency(page, lambda n: page.mouse.click(x + 30 * n, y)),
        )
        page.get_by_text("Bayesian", exact=True).click()
        settle(page)
        sliders("Classify", "Prior variance", "Prior mean")
        choose_rule("Minimum risk")
        sliders("Classify", "Loss ratio")
        choose_rule("Neyman–Pearson")
        sliders("Classify", "Error rate held")
        choose_rule("Minimum error")
        page.get_by_role("combobox", name="Feature x₂").click()
        page.get_by_role("option", name="None").click()
        settle(page)
        sliders("Classify, one feature", "Class prior")
        go_to(page, "Evaluate")
        page.get_by_text("ROC and prior").click()
        settle(page)
        sliders("Evaluate", "Class prior")
        go_to(page, "Estimate")
        sliders("Estimate", "Prior variance", "Prior mean", "Known variance", "Rows used")
        go_to(page, "Sandbox")
        sliders("Sandbox", "Class prior", "Std. deviation", "Correlation", "Mean")
        page.reload()
        settle(page)
        x, y = page.locator(".bl-plotly").evaluate(FIRST_MEAN)
        mean: FloatRect = {"x": x, "y": y, "width": 0, "height": 0}
        print_row(
            [
                "Sandbox: a mean on the plot",
                f"{redraws(page, mean, box_of(page.locator('.nsewdrag'))):.0f}",
                "",
                "",
            ]
        )


def main(rows: int = 1000, classes: int = 2) -> None:
    print_header(
        f"{rows:,} rows, {classes} classes", "Redraws a second", "Input to redraw", "Times sooner"
    )
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        simulated_people(rows, classes).to_csv(file := Path(name) / "people.csv", index=False)
        bayeslab(browser, file, peer_delay(browser, Path(name)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
