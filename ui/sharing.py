"""How visitors share one server: its memory by a total, and its processor by taking turns."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakSet

from core.base.language import Refusal
from core.tables.limits import MEGABYTE, TOTAL_VARIABLE, USUAL_TOTAL_MB, limits

SEAT_BYTES = 8 * MEGABYTE  # what a visitor with a small file takes
QUICK_SECONDS = 0.4  # a run that has taken longer gives way to those that have not
LONGEST_WAIT = 0.5  # seconds, after which it takes one more step all the same


@dataclass(eq=False)
class Seat:
    """One visitor's share of the memory. It is free again when their session is dropped."""

    size: int = 0


_seats: WeakSet[Seat] = WeakSet()
_seating = threading.Lock()
_runs: dict[int, float] = {}  # when each thread began its run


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


@contextmanager
def running() -> Iterator[None]:
    _runs[threading.get_ident()] = time.monotonic()
    try:
        yield
    finally:
        del _runs[threading.get_ident()]


def give_way() -> None:
    """Called between the steps of a long job, which then waits while quick runs are going on."""
    start = time.monotonic()
    if start - _runs.get(threading.get_ident(), start) < QUICK_SECONDS:
        return
    while (now := time.monotonic()) < start + LONGEST_WAIT and any(
        now - began < QUICK_SECONDS for began in [*_runs.values()]
    ):
        time.sleep(0.005)
