"""Forty visitors on one server, each with a file of their own, each acting every five seconds.

python benchmarks/classroom.py [SECONDS]
"""

import asyncio
import io
import random
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np

from common import duration, memory, print_header, print_row, simulated_people
from visitor import Visitor

from harness import Address, serve

VISITORS = 40
PAUSE = 5  # seconds between one visitor's actions
LEAVING = 50  # seconds in which the server forgets a class that has left


def sheet(number: int, rows: int, kind: str = "csv", more: int = 3) -> tuple[str, bytes]:
    people, file = simulated_people(rows, seed=number), io.BytesIO()
    people["class"] += f" of visitor{number}"
    for j in range(more):
        people[f"measure {j}"] = np.random.default_rng([number, j]).normal(50, 9, rows).round(1)
    (people.to_csv if kind == "csv" else people.to_excel)(file, index=False)
    return f"visitor{number}.{kind}", file.getvalue()


@cache
def own_sheet(number: int) -> tuple[str, bytes]:
    return sheet(number, 300 + 17 * number, ("csv", "xlsx")[number % 2])


def lesson(visitor: Visitor, file: tuple[str, bytes]) -> list[Callable[[], Awaitable[float]]]:
    """The upload, and then a round of the pages, in which half the actions are sliders."""

    def drag(*target: str, scale: float = 1) -> Awaitable[float]:
        edit = {
            "number": time.time_ns(),
            "target": target,
            "value": scale * random.uniform(0.1, 0.9),
        }
        return visitor.report("live", edits=[edit])

    async def visit(page: str) -> float:
        return await visitor.run(page=page)

    name = f"male of visitor{visitor.number}"
    prior = partial(drag, "class_prior", name)
    belief = partial(drag, "belief", "height", name, "prior_variance", scale=50)
    return [
        partial(visitor.upload, *file),
        *(partial(visit, "estimate"), belief, belief, belief),
        *(partial(visit, "classify"), prior, prior, partial(visitor.press, "ddof", "N − 1"), prior),
        *(partial(visitor.press, "bayesian", "Bayesian"), belief, prior, belief),
        *(partial(visit, "evaluate"), partial(visitor.press, "view", "ROC and prior"), prior),
        *(partial(visit, "classify"), prior, belief),
        *(partial(visit, "report"), partial(visit, ""), partial(visit, "estimate"), belief),
    ]


async def attend(
    address: str, number: int, seconds: float, pause: float
) -> tuple[list[float], Visitor]:
    file = own_sheet(number)
    await asyncio.sleep(random.uniform(0, pause))
    async with Visitor(address, number) as visitor:
        times, actions = [], lesson(visitor, file)
        for act in actions[: round(seconds / PAUSE)]:
            times.append(await act())
            await asyncio.sleep(max(pause * random.uniform(0.5, 1.5) - times[-1], 0))
    return times, visitor


async def weigh_in(address: str, files: list[tuple[str, bytes]]) -> None:
    """Without a pause: upload a huge file, and set the longest jobs going on it."""
    async with Visitor(address, VISITORS) as visitor:
        while True:
            for file in files:
                await visitor.run(page="")
                await visitor.upload(*file)
                await visitor.run(page="evaluate")
                await visitor.press("view", "Best features")
                await visitor.press("view", "Training size")
                await visitor.press("view", "Error rates")


async def main(address: Address, seconds: float) -> None:
    def report(what: str, results: list[tuple[list[float], Visitor]], lone: float = 0) -> float:
        times = np.concatenate([taken for taken, _visitor in results])
        median, high = np.percentile(times, [50, 95])
        faults = [fault for _times, visitor in results for fault in visitor.faults]
        strangers = sum(visitor.seen != {visitor.number} for _times, visitor in results)
        size = f"{memory(address.process, 'VmRSS'):.0f} MB" if sys.platform == "linux" else ""
        figures = [*map(duration, (median, high, times.max())), f"{high / (lone or high):.1f}"]
        print_row([what, len(times), *figures, len(faults), strangers, size])
        return float(high)

    async def everyone() -> list[tuple[list[float], Visitor]]:
        return await asyncio.gather(*(attend(address, n, seconds, PAUSE) for n in range(VISITORS)))

    list(map(own_sheet, range(VISITORS)))
    huge = [sheet(VISITORS, 1_000_000), sheet(VISITORS, 200_000, "xlsx", more=1)]
    await attend(address, 1, seconds, 0)  # the first use of each page imports its code
    lone = report("One at a time", [await attend(address, n, seconds, 0.2) for n in range(18, 22)])
    for what in ("Forty", "Forty again", "Forty a third time"):
        report(what, await everyone(), lone)
        await asyncio.sleep(LEAVING * (seconds > 60))
    heavy = asyncio.create_task(weigh_in(address, huge))
    report("Forty, and one with huge files", await everyone(), lone)
    heavy.cancel()
    with suppress(asyncio.CancelledError):
        await heavy


if __name__ == "__main__":
    random.seed(0)
    print_header(
        *("Visitors", "Actions", "Median", "95th percentile", "Slowest", "÷ a lone visitor's"),
        *("Errors", "Saw another's data", "Memory"),
    )
    with serve() as server:
        asyncio.run(main(server, float(sys.argv[1]) if sys.argv[1:] else 120))
