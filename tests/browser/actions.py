"""What a visitor does on the live plot, and what they see."""

import re
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from harness import settle

_RANGES = "p => ['xaxis', 'yaxis'].map(name => p._fullLayout[name].range)"
_INK = """canvas => {
  const {data, width} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const box = canvas.getBoundingClientRect(), found = [];
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] === 255 && data[at] + data[at + 1] + data[at + 2] < 200)
      found.push([box.x + (at / 4) % width + 0.5, box.y + Math.floor(at / 4 / width) + 0.5]);
  return found;
}"""


def slider(page, name, nth=0):
    return page.get_by_role("slider", name=name).nth(nth)


def box(page, name, nth=0):
    return page.get_by_role("spinbutton", name=name).nth(nth)


def type_value(page, name, value, nth=0):
    box(page, name, nth).fill(str(value))
    box(page, name, nth).press("Enter")
    settle(page)


def hold(page, control, share):
    """Press a slider and move it to a share of its length, without letting go."""
    area = control.bounding_box()
    y = area["y"] + area["height"] / 2
    page.mouse.move(area["x"] + area["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(area["x"] + share * area["width"], y, steps=4)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def drag(page, control, share):
    hold(page, control, share)
    page.mouse.up()


def press(page, text):
    page.get_by_text(text, exact=True).filter(visible=True).click()
    settle(page)


def choose(page, label, option):
    """Streamlit closes an open list whenever the page scrolls, as it may on the first click."""
    control, entry = (
        page.get_by_role("combobox", name=label),
        page.get_by_role("option", name=option),
    )
    for _attempt in range(4):
        control.click()
        settle(page, 200)
        if entry.count():
            break
        page.keyboard.press("Escape")
        control.blur()
    entry.first.click()
    settle(page)


def download(page, name, nth=0):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).nth(nth).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def ranges(page):
    return np.array(page.locator(".bl-plotly").first.evaluate(_RANGES))


def _frame(page):
    area = page.locator(".nsewdrag").first.bounding_box()
    low, high = ranges(page).T
    return (
        np.array([area["x"], area["y"] + area["height"]]),
        low,
        [area["width"], -area["height"]] / (high - low),
    )


def pixel(page, point):
    corner, low, scale = _frame(page)
    return (corner + (np.array(point) - low) * scale).tolist()


def zoom(page, first, second):
    start, end = pixel(page, first), pixel(page, second)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()
    settle(page)


def inked(page):
    """The data coordinates of the pixels painted in solid ink, and the size of a pixel."""
    corner, low, scale = _frame(page)
    found = np.reshape(page.locator(".bl-chart canvas").last.evaluate(_INK), (-1, 2))
    return low + (found - corner) / scale, np.abs(1 / scale)


def pictures(page):
    return page.locator(".bl-chart canvas").evaluate_all("all => all.map(c => c.toDataURL())")


def verdict(page):
    return page.locator(".bl-live [role=status]").inner_text()


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def training_errors(page):
    return numbers(page.get_by_text("Training error").inner_text())[0]


def used(page, count, rows):
    expect(page.get_by_text(f"{count} of {rows} rows used")).to_be_visible()
