"""Forty visitors on one server, each with a file of their own, each acting every five seconds.

python benchmarks/classroom.py [SECONDS]
"""

import asyncio
import io
import random
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain

import numpy as np
import pandas as pd

from common import (
    COMMAND,
    duration,
    memory,
    print_header,
    print_row,
    simulated_classes,
    simulated_people,
)
from visitor import Visitor

from core.tables.formats.file import File
from core.work.links import write_link
from core.work.sandbox import given
from core.work.saved import write_work
from core.work.settings import Drawn, Settings
from core.work.study import Study
from core.work.work import Work
from harness import Address, serve

type Actions = Sequence[Callable[[], Awaitable[float]]]

VISITORS = 40
PAUSE = 5  # seconds between one visitor's actions
PATIENCE = 15  # seconds for which the heavy visitor waits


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


def lesson(visitor: Visitor, file: tuple[str, bytes]) -> Actions:
    """The upload, and then a round of the pages and methods, in this visitor's own order."""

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
    gaussian: Actions = [
        *(partial(visit, "estimate"), belief, belief),
        *(partial(visit, "classify"), prior, partial(visitor.press, "ddof", "N − 1")),
        *(partial(visitor.press, "bayesian", "Bayesian"), belief, prior),
    ]
    method = partial(visitor.choose, "method")
    others: Actions = [
        *(partial(visit, "classify"), partial(method, "Parzen windows")),
        partial(drag, "option", "width", scale=9),
        *(partial(method, "k nearest neighbours"), prior, partial(method, "Gaussian")),
    ]
    errors: Actions = [
        partial(visit, "evaluate"),
        partial(visitor.press, "view", "ROC and prior"),
        prior,
    ]
    pages = [partial(visit, page) for page in ("features", "compare", "report", "", "sandbox")]
    parts: list[Actions] = [gaussian, others, errors, pages]
    random.Random(visitor.number).shuffle(parts)
    return [partial(visitor.upload, *file), *chain.from_iterable(parts)]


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


def heavy_works() -> list[tuple[str, bytes]]:
    """Small files of saved work that ask for much: a huge table, a wide one, many points."""
    rows = "class,x,y\n" + "a,1.5,2.5\nb,2.5,1.5\na,3.5,3.5\nb,1.5,4.5\n" * 2_500_000
    X, y = simulated_classes(200, 999)
    wide = pd.DataFrame(X.round(2)).add_prefix("m").assign(label=np.array(["a", "b"])[y])
    points = tuple(map(tuple, np.random.default_rng(0).normal(100, 9, (100_000, 2)).tolist()))
    people = File("people.csv", simulated_people(300).to_csv(index=False).encode())
    studies = [
        Study((File("huge.csv", rows.encode()),), Settings()),
        Study((people,), Settings(points={("height", "weight"): points})),
        Study(
            (File("wide.csv", wide.to_csv(index=False).encode()),),
            Settings(features=("all",), shrinkage=0.1),
        ),
    ]
    return [("heavy.bayeslab", write_work(Work(study))) for study in studies]


def heavy_link() -> str:
    drawn = Drawn(given([np.zeros(10), np.ones(10)], [np.eye(10)] * 2), 800_000, 0)
    return write_link(Work(Study((), Settings(drawn=drawn))))


async def weigh_in(address: str, files: list[tuple[str, bytes]], link: str) -> None:
    """Without a pause: try a link and files past the limits, and the longest jobs within them."""
    while True:
        for file in files:
            async with Visitor(address, VISITORS) as visitor:
                await visitor.run(page="", query=f"s={link}")
                await visitor.upload(*file)
                with suppress(TimeoutError):  # the visitor leaves, and comes back
                    async with asyncio.timeout(PATIENCE):
                        await visitor.run(page="evaluate")
                        await visitor.press("view", "Best features")
                        await visitor.press("view", "Training size")
                        await visitor.run(page="compare")
                        await visitor.run(page="report")


async def main(address: Address, seconds: float) -> None:
    def report(what: str, results: list[tuple[list[float], Visitor]], lone: float = 0) -> float:
        times = np.concatenate([taken for taken, _visitor in results])
        median, high = np.percentile(times, [50, 95])
        faults = [fault for _times, visitor in results for fault in visitor.faults]
        strangers = sum(visitor.seen != {visitor.number} for _times, visitor in results)
        size = f"{memory(address.process, 'VmHWM'):.0f} MB" if sys.platform == "linux" else ""
        figures = [*map(duration, (median, high, times.max())), f"{high / (lone or high):.1f}"]
        print_row([what, len(times), *figures, len(faults), strangers, size])
        return float(high)

    async def everyone() -> list[tuple[list[float], Visitor]]:
        return await asyncio.gather(*(attend(address, n, seconds, PAUSE) for n in range(VISITORS)))

    list(map(own_sheet, range(VISITORS)))
    huge = [sheet(VISITORS, 110_000), *heavy_works(), sheet(VISITORS, 100_000, "xlsx", more=1)]
    await attend(address, 1, seconds, 0)  # the first use of each page imports its code
    lone = report("One at a time", [await attend(address, n, seconds, 0.2) for n in range(18, 22)])
    report("Forty", await everyone(), lone)
    heavy = asyncio.create_task(weigh_in(address, huge, heavy_link()))
    report("Forty, and one who asks for too much", await everyone(), lone)
    heavy.cancel()
    with suppress(asyncio.CancelledError):
        await heavy


if __name__ == "__main__":
    random.seed(0)
    print_header(
        *("Visitors", "Actions", "Median", "95th percentile", "Slowest", "÷ a lone visitor's"),
        *("Errors", "Saw another's data", "Peak memory"),
    )
    with serve([sys.executable, "-c", COMMAND, "classroom", "--address", "127.0.0.1"]) as server:
        asyncio.run(main(server, float(sys.argv[1]) if sys.argv[1:] else 120))
