"""Controls, page changes, the first plot, a large upload and the report, beside the plain app."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, Page

from browsing import latency, opened, plain_app, press_arrow
from common import ROOT, duration, memory, print_header, print_row, seconds, simulated_people

from harness import chromium, go_to, serve, settle, upload

TURNS = 7
SURVEY = ROOT / "data" / "simulated-survey.xls"
SURVEY_ROWS = 350
PAGES = ("Data", "Estimate", "Classify", "Evaluate", "Sandbox", "Report")


def response(page: Page, act: Callable[[], object]) -> float:
    """Seconds from the last input event until the script has ended and all is painted."""
    act()
    settle(page)
    return float(page.evaluate("watch.end - watch.start")) / 1000


def median(measure: Callable[[int], float]) -> float:
    return statistics.median(measure(turn) for turn in range(TURNS))


def report(what: str, ours: float, peer: float) -> None:
    print_row([what, duration(ours), duration(peer), f"{ours / peer:.2f}"])


def first_plot(page: Page) -> float:
    return float(page.evaluate("watch.frames[0]")) / 1000


def fresh_visit(browser: Browser, address: str, _turn: int = 0) -> float:
    taken = first_plot(page := opened(browser, address))
    page.close()
    return taken


def reload(page: Page, _turn: int = 0) -> float:
    page.reload()
    settle(page)
    return first_plot(page)


def controls(page: Page, step: float) -> None:
    def alternate(where: str, what: str, *texts: str) -> None:
        def click(turn: int) -> float:
            target = page.get_by_text(texts[turn % len(texts)], exact=True).first
            return response(page, target.click)

        go_to(page, where)
        report(f"{where}: {what}", median(click), step)

    def choose(where: str, label: str, *options: str) -> None:
        def pick(turn: int) -> float:
            page.get_by_role("combobox", name=label).click()
            settle(page)
            return response(page, page.get_by_role("option", name=options[turn % 2]).first.click)

        go_to(page, where)
        report(f"{where}: {label.lower()}", median(pick), step)
        pick(1)

    def arrive(name: str, _turn: int) -> float:
        go_to(page, PAGES[PAGES.index(name) - 1])
        link = page.get_by_test_id("stHeader").get_by_role("link", name=name, exact=True)
        return response(page, link.click)

    for name in PAGES:
        report(f"Change of page to {name}", median(partial(arrive, name)), step)
    choose("Data", "Feature x₂", "vital capacity", "weight")
    choose("Estimate", "Feature", "vital capacity", "height")
    alternate("Estimate", "divisor", "N − 1", "N")
    choose("Classify", "Covariance", "Shared", "Full")
    alternate("Classify", "Bayesian means", "Bayesian", "Maximum likelihood")
    page.get_by_text("Maximum likelihood", exact=True).click()
    alternate("Evaluate", "view", "Mistakes", "ROC and prior", "Training size", "Error rates")
    alternate("Report", "a section", "Conventions")


def reports(page: Page) -> None:
    go_to(page, "Classify")
    warm = median(partial(reload, page))
    go_to(page, "Report")
    for preset, example in (("Survey lab", False), ("Iris lab", True)):
        if example:
            go_to(page, "Data")
            upload(page, ROOT / "data" / "iris.csv")
            go_to(page, "Report")
        preview = response(page, page.get_by_role("button", name=preset).click)
        for kind in ("Word", "HTML", "Excel"):
            started = time.perf_counter()
            with page.expect_download() as download:
                page.get_by_role("button", name=kind).click()
            download.value.path()
            taken = time.perf_counter() - started
            settle(page)
            report(f"{preset}: preview and {kind}, beside a warm load", preview + taken, warm)


def large_upload(browser: Browser, folder: Path, peer_plot: float) -> None:
    simulated_people(1_000_000).to_csv(file := folder / "large.csv", index=False)
    [reading] = seconds(partial(pd.read_csv, file), budget=0)
    with serve() as address:
        page = opened(browser, address)
        taken = response(page, partial(upload, page, file))
        link = page.get_by_role("link", name="See the boundary")
        taken += response(page, link.click)
        report("A million-row CSV, from upload to boundary", taken, reading + peer_plot)
        if sys.platform == "linux":
            print_row(
                ["The server's peak memory", f"{memory(address.process, 'VmHWM'):.0f} MB", "", ""]
            )


def main() -> None:
    print_header("On the survey", "BayesLab", "Peer", "BayesLab ÷ peer")
    with tempfile.TemporaryDirectory() as name, chromium() as browser, serve() as address:
        with plain_app(Path(name), SURVEY_ROWS) as plain:
            ours, theirs = opened(browser, f"{address}/classify"), opened(browser, plain)
            visits = [
                (
                    fresh_visit(browser, f"{address}/classify"),
                    fresh_visit(browser, plain),
                    reload(ours),
                    reload(theirs),
                )
                for _turn in range(TURNS)
            ]
            cold, peer_cold, warm, peer_warm = map(statistics.median, zip(*visits, strict=True))
            report("First plot, in a new browser", cold, peer_cold)
            report("First plot, on a reload", warm, peer_warm)
            theirs.get_by_role("slider").focus()
            step = latency(theirs, partial(press_arrow, theirs)) / 1000
            theirs.close()
        go_to(ours, "Data")
        upload(ours, SURVEY)
        go_to(ours, "Classify")
        report(
            "First plot, on a reload that restores an upload",
            median(partial(reload, ours)),
            peer_warm,
        )
        controls(ours, step)
        reports(ours)
        ours.close()
        large_upload(browser, Path(name), peer_cold)


if __name__ == "__main__":
    main()
