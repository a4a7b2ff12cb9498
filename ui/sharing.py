"""How visitors share one server: its memory by a total, and its processor by taking turns."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakSet

from streamlit import runtime
from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx

from core.base.language import Refusal
from core.base.progress import listening
from core.tables.limits import MEGABYTE, TOTAL_VARIABLE, USUAL_TOTAL_MB, limits

SEAT_BYTES = 8 * MEGABYTE  # what a visitor with a small file takes
LARGE_SEAT_BYTES = 3 * SEAT_BYTES
QUICK_RUNS_AT_ONCE = 2  # more would only fight over the interpreter
LONGEST_QUEUE = 10  # seconds, after which a run starts all the same
# Of the processor. A run that has used more is a long job. A usual file is read in far less time
# than a page is drawn, and reading holds up the others more, since it keeps the interpreter.
QUICK_SECONDS, QUICK_CALLBACK_SECONDS = 0.6, 0.1
LONGEST_WAIT, SHORTEST_TURN = 0.5, 0.05  # seconds; so a long job always gets on
# A thread that lets go of the interpreter and takes it straight back, as between two small NumPy
# calls, can shut the others out for seconds. A click could then not even begin. So it pauses.
PAUSE, PAUSE_EVERY = 0.0002, 0.004  # seconds


@dataclass(eq=False)
class Seat:
    """One visitor's share of the memory. It is free again when their session is dropped."""

    size: int = 0


_seats: WeakSet[Seat] = WeakSet()
_seating = threading.Lock()


def total() -> int:
    given = os.environ.get(TOTAL_VARIABLE)
    return int(given) * MEGABYTE if given else max(USUAL_TOTAL_MB * MEGABYTE, 2 * limits.budget)


def claim(seat: Seat, size: int) -> None:
    """A share can always shrink. It grows only while the server has room."""
    with _seating:
        size += SEAT_BYTES
        if size > seat.size and size + sum(s.size for s in _seats if s is not seat) > total():
            raise Refusal(
                "Sorry, this server is full at the moment. Please try again in a few minutes."
            )
        seat.size = size
        _seats.add(seat)


@dataclass
class _Run:
    quick_seconds: float
    is_quick: bool = True
    resumed: float = 0  # when it last stopped giving way
    paused: float = 0

    @property
    def length(self) -> float:
        """As a multiple of the longest quick run.

        A click's callbacks and script share a new thread, whose clock stops as it waits.
        """
        return time.thread_time() / self.quick_seconds

    @property
    def is_long(self) -> bool:
        return self.length > 1


_runs: dict[int, _Run] = {}  # by thread
_turns = threading.Semaphore(QUICK_RUNS_AT_ONCE)


@contextmanager
def running(quick_seconds: float = QUICK_CALLBACK_SECONDS) -> Iterator[None]:
    """Runs take turns, since many at once would all end late and hold their memory together.

    This is for the page's script, and for the callbacks that Streamlit runs before it.
    """
    if (thread := threading.get_ident()) in _runs:
        yield
        return
    run = _runs[thread] = _Run(quick_seconds)
    run.is_quick = not run.is_long and _turns.acquire(timeout=LONGEST_QUEUE)
    try:
        with listening(_between_steps):
            yield
    finally:
        del _runs[thread]
        if run.is_quick:
            _turns.release()


def _between_steps(_share: float) -> None:
    """A callback must not be stopped by the next click, so it stops only if the visitor leaves."""
    give_way()
    is_long = time.thread_time() > QUICK_SECONDS
    context = get_script_run_ctx(suppress_warning=True) if is_long and runtime.exists() else None
    if context and not runtime.get_instance().is_active_session(context.session_id):
        raise StopException


def has_quick_runs() -> bool:
    return any(run.is_quick for run in [*_runs.values()])


def give_way(seat: Seat | None = None) -> None:
    """Called between a job's steps. Once it is a long one, it waits for the quick runs.

    The longer it has run, the longer it waits, so that a click which is only just long ends soon.
    A visitor with a large seat has only the longest jobs.
    """
    is_large = seat is not None and seat.size > LARGE_SEAT_BYTES
    run, start = _runs.get(threading.get_ident()), time.monotonic()
    if run is None or (run.is_quick and not is_large and not run.is_long):
        return
    if run.is_quick:
        run.is_quick = False
        _turns.release()
    if start - run.resumed > SHORTEST_TURN:
        patience = LONGEST_WAIT if is_large else min(SHORTEST_TURN * run.length, LONGEST_WAIT)
        while time.monotonic() < start + patience and has_quick_runs():
            time.sleep(0.005)
        run.resumed = run.paused = time.monotonic()
    elif start - run.paused > PAUSE_EVERY:
        time.sleep(PAUSE)
        run.paused = time.monotonic()
