"""What the browser benchmarks share: a watched page, and the plain app as the peer."""

import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from common import simulated_people

from harness import STREAMLIT, serve, settle

HERE = Path(__file__).resolve().parent
PRESSES = 9
PEER_ROWS = 1000
# All else is at its default. These two keep the peer, too, from talking to other machines.
LOOPBACK = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]


def latency(page: Page, act: Callable[[int], None]) -> float:
    """Median milliseconds from the input event until the frame that shows it is rendered."""
    delays = []
    for turn in range(PRESSES):
        time.sleep(random.random() / 60)  # at any phase of the display's frames
        page.evaluate("watch.frames = []")
        act(turn)
        time.sleep(0.05)
        page.wait_for_function("watch.frames.some(t => t > watch.start)", polling=100)
        delays.append(page.evaluate("watch.frames.find(t => t > watch.start) - watch.start"))
        settle(page)
    return float(statistics.median(delays))


def press_arrow(page: Page, turn: int) -> None:
    page.keyboard.press("ArrowLeft" if turn % 2 else "ArrowRight")


def opened(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US")
    page.add_init_script(path=HERE / "watch.js")
    page.goto(address)
    settle(page)
    return page


@contextmanager
def plain_app(folder: Path, rows: int = PEER_ROWS) -> Iterator[str]:
    simulated_people(rows).to_csv(peer_file := folder / "peer.csv", index=False)
    os.environ["PEOPLE_CSV"] = str(peer_file)
    with serve([*STREAMLIT, str(HERE / "plain_app.py"), *LOOPBACK], folder) as address:
        yield address
