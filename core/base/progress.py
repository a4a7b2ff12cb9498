"""Long work says how far it is, to whichever interface is listening."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

MOST_THREADS = 4
BLOCKS_A_TURN = 16  # for each thread, between two reports

Piece = TypeVar("Piece")
Progress: TypeAlias = Callable[[float], object]  # told the share of the work that is done

listener: ContextVar[Progress] = ContextVar("listener", default=lambda _share: None)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    token = listener.set(progress)
    try:
        yield
    finally:
        listener.reset(token)


def part_of(progress: Progress, place: int, parts: int) -> Progress:
    """For one of several equal pieces of work under one bar."""
    return lambda share: progress((place + share) / parts)


def each(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Equal pieces of work in turn. What a piece itself reports counts within its share."""
    progress = listener.get()
    for place, piece in enumerate(pieces):
        progress(place / len(pieces))
        with listening(part_of(progress, place, len(pieces))):
            yield piece


def in_blocks(work: Callable[[slice], None], count: int, size: int) -> None:
    """Call `work` on each block of so many items, on all cores if there are many blocks."""
    blocks = [slice(start, start + size) for start in range(0, count, size)]

    def run(some: list[slice]) -> None:
        for block in some:
            work(block)

    cores = min(os.cpu_count() or 1, MOST_THREADS, len(blocks))
    if cores < 2:
        run(blocks)
        return
    step = cores * BLOCKS_A_TURN
    with ThreadPoolExecutor(cores - 1) as pool:
        for start in each(range(0, len(blocks), step)):
            own, *others = (blocks[start + core : start + step : cores] for core in range(cores))
            done = pool.map(run, others)
            run(own)
            list(done)
