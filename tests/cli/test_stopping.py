"""Whatever stops a command gives one line; and `bayeslab classroom`."""

import errno
import os
import socket

import pytest

from core.cli import commands, dashboard, main
from core.work.examples import DATA


@pytest.mark.parametrize(
    ("fault", "status", "line"),
    [
        (KeyboardInterrupt(), 130, "bayeslab: Stopped.\n"),
        (MemoryError(), 1, "bayeslab: The memory ran out. Use fewer rows or features.\n"),
        (
            OSError(errno.ENOSPC, "No space"),
            1,
            "bayeslab: The output cannot be written: No space.\n",
        ),
        (BrokenPipeError(), 0, ""),
    ],
)
def test_one_line(fault, status, line, monkeypatch, capsys):
    def fail(_options):
        raise fault

    monkeypatch.setattr(commands, "run_classify", fail)
    assert main(["classify", str(DATA / "iris.csv")]) == status
    assert capsys.readouterr().err == line


@pytest.fixture
def started(monkeypatch):
    options = []
    monkeypatch.setattr(os, "environ", {"LC_ALL": "C"})
    monkeypatch.setattr(dashboard, "start_dashboard", lambda given: options.extend(given) or 0)
    return options


def test_classroom_sets_the_limits_and_shows_the_address(started, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        words = [
            "classroom",
            "--address",
            "127.0.0.1",
            "--port",
            str(port),
            "--server.headless",
            "true",
        ]
        assert main(words) == 2
    assert "cannot listen" in capsys.readouterr().err
    assert main(words) == 0
    assert {"--server.allowedHosts=127.0.0.1", "--server.maxUploadSize=5", "--server.headless"} < {
        *started
    }
    assert os.environ["BAYESLAB_TOTAL_MB"] == "1200"
    first, *code, _last = capsys.readouterr().out.splitlines()
    assert f"http://127.0.0.1:{port}" in first
    assert len(code) > 12
    assert set("".join(code)) <= set(" ▀▄█")


def test_classroom_refuses_a_budget_that_holds_no_file(started, capsys):
    assert main(["classroom", "--address", "127.0.0.1", "--visitor-memory", "5"]) == 2
    assert (started, "at least 40 MB" in capsys.readouterr().err) == ([], True)
