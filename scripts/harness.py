"""A server on loopback and a real browser, for the browser tests and the benchmarks."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from environment import ROOT, find_browser

STREAMLIT = (sys.executable, "-m", "streamlit", "run")
BAYESLAB = (*STREAMLIT, str(ROOT / "app.py"))
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
START_SECONDS = 90


class Address(str):
    port: int
    process: int


@contextmanager
def serve(
    command: Sequence[str] = BAYESLAB, folder: Path = ROOT, port: int = 0
) -> Iterator[Address]:
    """Start a Streamlit server, by default on a free port, and give its address."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    options = ["--server.port", str(port), "--server.headless", "true"]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        server = subprocess.Popen([*command, *options], cwd=folder, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read()}")
                time.sleep(0.1)
            address = Address(f"http://127.0.0.1:{port}")
            address.port, address.process = port, server.pid
            yield address
        finally:
            server.kill()
            server.wait()
        log.seek(0)
        if "Traceback" in (output := log.read()):
            raise RuntimeError(f"The server logged an exception:\n{output}")


def _listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
        yield browser
        browser.close()


_SETTLED = """quiet => {
  const CHARTS = '.stBidiComponent:not([class*=st-key-unseen] *, .st-key-preview *, .st-key-word *,'
    + ' .st-key-copy_link *)';
  const plots = [...document.querySelectorAll('.bl-live')];
  const idle = document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-testid=stFileChip], [data-testid=stSkeleton]')
    && !document.querySelector('.st-key-restoring, [data-busy=true]')
    && document.querySelector('.st-key-lang, .js-plotly-plot')
    && plots.length === document.querySelectorAll(CHARTS).length
    && plots.every(plot => plot.dataset.settled === 'true');
  if (!idle) window.idleSince = performance.now();
  return performance.now() - (window.idleSince ??= performance.now()) > quiet;
}"""


def settle(page: Page, quiet: int = 350) -> None:
    """Wait until the server has answered and every plot is painted, and stays so for a while."""
    page.evaluate("delete window.idleSince")
    page.wait_for_function(_SETTLED, arg=quiet)


def upload(page: Page, *files: Path) -> None:
    page.locator("input[type=file]").last.set_input_files(files)
    settle(page)


def go_to(page: Page, name: str) -> None:
    page.get_by_test_id("stHeader").get_by_role("link", name=name).click()
    settle(page)
