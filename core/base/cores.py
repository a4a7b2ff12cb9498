"""Work on all of the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

lazy from threadpoolctl import ThreadpoolController

from .progress import each

MOST_THREADS = 4
SHARED_FROM_VALUES = 200_000  # work on fewer numbers does not pay for a thread
BLOCKS_A_TURN = 16  # for each thread, between two reports


_is_shared = threading.Lock()  # held by the one job that has all cores


def in_blocks[Result](work: Callable[[slice], Result], count: int, size: int) -> list[Result]:
    """`work` on each block of so many items, in order. Many blocks are shared among the cores."""
    if 0 < count <= size:
        return [work(slice(0, size))]
    blocks = [slice(start, start + size) for start in range(0, count, size)]
    results: list[Any] = [None] * len(blocks)

    def run(places: Iterator[int]) -> None:
        for place in places:
            results[place] = work(blocks[place])

    with _cores() as (cores, pool):
        step = cores * BLOCKS_A_TURN
        for start in each(range(0, len(blocks), step)):
            places = iter(range(start, min(start + step, len(blocks))))
            others = [pool.submit(run, places) for _core in range(cores - 1)]
            run(places)
            for other in others:
                other.result()
    return results


def on_each[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], values: int
) -> list[Result]:
    """`work` on each item, in order; on all cores, if they hold enough `values` between them."""
    if values <= SHARED_FROM_VALUES:
        return [*map(work, items)]
    return in_blocks(lambda one: work(items[one.start]), len(items), 1)


@contextmanager
def _cores() -> Iterator[tuple[int, ThreadPoolExecutor]]:
    """Meanwhile matrix products keep to one thread each, since theirs would fight with ours."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    cores = min(int(allowed) if allowed.isdecimal() else os.cpu_count() or 1, MOST_THREADS)
    with ExitStack() as stack:
        if cores > 1 and _is_shared.acquire(blocking=False):
            stack.callback(_is_shared.release)
            stack.enter_context(_blas().limit(limits=1))
        else:
            cores = 1
        yield cores, stack.enter_context(ThreadPoolExecutor(cores))


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
