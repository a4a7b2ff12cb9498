"""The other methods on the live plot: the first picture, and the drags.

python benchmarks/live_methods.py [ROWS]
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page

from browsing import opened
from common import print_header, print_row, simulated_classes
from live import box_of, redraws

from harness import chromium, go_to, serve, settle, upload

METHODS = {
    "Parzen windows": ["Window width", "Class prior"],
    "k nearest neighbours": ["Neighbours", "Class prior"],
    "Gaussian mixture": ["EM iterations", "Components"],
    "Logistic regression": ["Class prior"],
}


def report(page: Page, what: str, sliders: list[str]) -> None:
    """Just after the click that asked for the picture."""
    settle(page)
    first = page.evaluate("watch.frames.at(-1) - watch.start")
    tracks = ((name, page.get_by_role("slider", name=name).first) for name in sliders)
    rates = [f"{name} {redraws(page, box_of(one), box_of(one)):.0f}" for name, one in tracks]
    print_row([what, f"{first / 1000:.2f} s", ", ".join(rates)])


def main(rows: int = 1000) -> None:
    print_header(f"{rows:,} rows", "First picture", "Redraws a second")
    X, y = simulated_classes(rows, 2)
    with tempfile.TemporaryDirectory() as name, chromium() as browser, serve() as address:
        table = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "class": y})
        table.to_csv(file := Path(name) / "rows.csv", index=False)
        page = opened(browser, address)
        page.set_default_timeout(120_000)
        upload(page, file)
        go_to(page, "Classify")
        for method, sliders in METHODS.items():
            page.get_by_role("combobox", name="Method").click()
            page.get_by_role("option", name=method).click()
            report(page, method, sliders)
        go_to(page, "Estimate")
        page.get_by_text("Any shape").click()
        report(page, "Estimate, any shape", ["Window width", "Neighbours", "Rows used"])
        go_to(page, "Compare")
        report(page, "Compare, overlaid", ["Class prior"])
        page.get_by_text("Boundaries side by side").click()
        report(page, "Compare, side by side", ["Class prior"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
