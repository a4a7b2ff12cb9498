"""What one visitor may take, by whatever way it arrives, and what all may take together."""

import gc
import math
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.runtime.scriptrunner import StopException

from core import Refusal, classify, open_study
from core.analysis.edits import MOST_POINTS, apply_edit
from core.analysis.evaluation import overview
from core.base.progress import each, listening
from core.tables.formats import delimited
from core.tables.formats.file import File
from core.tables.limits import MEGABYTE, TOTAL_VARIABLE, limits
from core.teach.setting import Plan, assign
from core.topics.points import points
from core.work.budget import require_within_budget
from core.work.examples import EXAMPLES
from core.work.links import read_link, write_link
from core.work.sandbox import given
from core.work.saved import read_work, write_work
from core.work.settings import Drawn, Settings
from core.work.study import Study
from core.work.work import Work
from samples import csv_file
from ui import sharing
from ui.session import Session
from ui.teach.state import Teaching

ROWS = b"a,1,2\nb,2,1\na,3,5\nb,1,4\na,2,2\nb,3,3\n"


def work(sixes, **settings):
    return Work(Study((File("big.csv", b"class,x,y\n" + ROWS * sixes),), Settings(**settings)))


@pytest.fixture
def small(monkeypatch):
    """Uploads of 1 MB, and so 250,000 cells and 40 MB."""
    monkeypatch.setattr(limits, "file_bytes", MEGABYTE)


def test_a_small_saved_work_cannot_hold_a_large_file(small):
    saved = write_work(work(100_000))
    assert len(saved) < 50_000
    with pytest.raises(Refusal, match=r"big\.csv is larger than the limit of 1 MB"):
        read_work(File("w.bayeslab", saved))


def test_a_link_cannot_ask_for_a_large_sample(small):
    drawn = Drawn(given([[0, 0], [1, 1]], [np.eye(2)] * 2), 800_000, 0)
    with pytest.raises(Refusal, match="to 20,000 rows here, and this one has 800,000"):
        read_link(write_link(Work(Study((), Settings(drawn=drawn)))))


def test_a_file_just_past_the_limit_is_refused_before_it_is_parsed(small, monkeypatch):
    assert len(work(13_888).study.table) == 83_328
    monkeypatch.delattr(delimited, "_parse")
    with pytest.raises(Refusal, match="250,000 cells"):
        len(work(13_890).study.table)


def test_points_and_further_files_count_too(small):
    many = {("x", "y"): ((1.0, 2.0),) * 20_000}
    tested = work(8000)._replace(study=work(8000).study.tested_on(work(8001).study.files))
    session = Session()
    for heavy in (work(5, points=many), tested):
        with pytest.raises(Refusal, match="allows each visitor 40 MB"):
            require_within_budget(heavy)
        session.offer(heavy)
        assert (session.work.example, session.refused.work) == ("survey", None)


def test_many_saved_points_are_kept_but_no_more_are_added():
    many = [[1.0, float(n)] for n in range(MOST_POINTS + 5)]
    study = work(5).study.changed(points={("x", "y"): many})
    table = next(block for block in points(study) if hasattr(block, "summary"))
    assert (len(table.summary.rows), len([*table.whole()])) == (MOST_POINTS, len(many) + 1)
    assert (
        len(apply_edit(study, ["points", "x", "y"], many[1:]).settings.points["x", "y"])
        == len(many) - 1
    )
    with pytest.raises(Refusal, match="Up to 1,000 points"):
        apply_edit(study, ["points", "x", "y"], [*many, [0, 0]])


def test_a_full_server_refuses_growth_until_someone_leaves(monkeypatch):
    gc.collect()
    monkeypatch.setattr(sharing, "_seats", type(sharing._seats)())
    monkeypatch.setenv(TOTAL_VARIABLE, "50")
    first, second = Session(), Session()
    first.offer(work(8000))
    second.offer(work(8000))
    assert (first.refused, second.work.example) == (None, "survey")
    assert "server is full" in str(second.refused.refusal)
    del first
    gc.collect()
    second.offer(work(8000))
    assert second.work.is_own


def test_a_lab_counts_towards_the_servers_total(monkeypatch):
    monkeypatch.setattr(sharing, "_seats", type(sharing._seats)())
    monkeypatch.setenv(TOTAL_VARIABLE, "20")
    key, teaching = assign(EXAMPLES["iris"].open(), ["1"], Plan(["prior:setosa"])), Teaching()
    teaching.open_key(key)
    with pytest.raises(Refusal, match="server is full"):
        teaching.open_key(key._replace(files=("1" * 9_000_000,)))
    assert teaching.key == key


def test_even_reading_a_file_waits_for_a_quick_one(monkeypatch):
    monkeypatch.setattr(sharing, "LONGEST_WAIT", 60)
    order = []

    def long_job():
        with sharing.running(quick_seconds=1e-9):
            len(open_study(csv_file([["class", "x"], *(["ab"[n % 2], n] for n in range(9))])).table)
            order.append("long")

    with sharing.running(quick_seconds=math.inf):
        (thread := threading.Thread(target=long_job)).start()
        time.sleep(0.05)
        order.append("quick")
    thread.join()
    assert order == ["quick", "long"]


@pytest.mark.parametrize("has_left", [False, True])
def test_reading_a_file_stops_only_if_its_visitor_has_left(monkeypatch, has_left):
    server = SimpleNamespace(is_active_session=lambda name: name == "own" and not has_left)
    monkeypatch.setattr(sharing, "QUICK_SECONDS", -1)
    monkeypatch.setattr(sharing.runtime, "exists", lambda: True)
    monkeypatch.setattr(sharing.runtime, "get_instance", lambda: server)
    monkeypatch.setattr(
        sharing, "get_script_run_ctx", lambda **_quiet: SimpleNamespace(session_id="own")
    )
    file, rows = csv_file([["class", "x"], *(["ab"[n % 2], n] for n in range(9))]), None
    with suppress(StopException), sharing.running():
        rows = len(open_study(file).table)
    assert rows == (None if has_left else 9)
    assert not sharing.has_quick_runs()


@pytest.mark.parametrize(("used", "waited"), [(0.5, 0), (1.2, 0.06), (4, 0.2), (100, 0.5)])
def test_a_job_gives_way_for_longer_the_longer_it_has_run(monkeypatch, used, waited):
    sleeps = []
    clock = SimpleNamespace(
        thread_time=lambda: used, monotonic=lambda: 1 + sum(sleeps), sleep=sleeps.append
    )
    monkeypatch.setattr(sharing, "time", clock)
    monkeypatch.setattr(sharing, "has_quick_runs", lambda: True)
    with sharing.running(quick_seconds=1):
        sharing.give_way()
    assert sum(sleeps) == pytest.approx(waited, abs=0.006)


def test_a_visitor_with_a_large_table_gives_up_their_turn():
    with sharing.running(quick_seconds=math.inf):
        sharing.give_way(sharing.Seat(sharing.SEAT_BYTES))
        assert sharing.has_quick_runs()
        sharing.give_way(sharing.Seat(10 * sharing.SEAT_BYTES))
        assert not sharing.has_quick_runs()


def test_a_wide_evaluation_can_be_stopped_after_every_row():
    X = np.random.default_rng(0).normal(size=(30, 330)).round(2).tolist()
    file = csv_file(
        [["class", *(f"m{j}" for j in range(330))], *(["ab"[n % 2], *x] for n, x in enumerate(X))]
    )
    shares = []
    with listening(shares.append):
        overview(classify(open_study(file, features="all", shrinkage=0.1)))
    assert len(shares) > len(X)


def test_progress_goes_on_after_a_refusal_inside_a_loop():
    shares, study = [], EXAMPLES["iris"].open().changed(method="knn", k=500)
    assert len(study.dataset.used) == 150
    with listening(shares.append):
        for _part in each(range(2)):
            with pytest.raises(Refusal):
                overview(classify(study))
    assert shares == sorted(shares)
    assert 0.5 in shares
