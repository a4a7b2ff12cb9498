"""What the benchmarks share: simulated data, timing and printing."""

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT), str(ROOT / "scripts")]

COMMAND = "import sys; from core.cli import main; sys.exit(main())"


def simulated_people(rows: int, classes: int = 2, seed: int = 7) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    codes = random.integers(classes, size=rows)
    height = 163 + 11 * (codes % 3) + 6 * random.standard_normal(rows)
    spread = (6 + 3 * (codes % 2)) * random.standard_normal(rows)
    weight = 52 + 6 * (codes % 2) + 18 * (codes // 3) + 0.8 * (height - 163) + spread
    names = np.array(["female", "male"] if classes == 2 else [f"group {c}" for c in range(classes)])
    return pd.DataFrame(
        {"class": names[codes], "height": height.round(1), "weight": weight.round(1)}
    )


def simulated_classes(
    rows: int, features: int, classes: int = 2, seed: int = 0
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    return random.standard_normal((rows, features)) + 1.5 * y[:, None] / features**0.5, y


def seconds(*runs: Callable[[], object], budget: float = 3) -> list[float]:
    """The median time of each. They take turns, so that a busy spell hits all alike."""
    times: list[list[float]] = [[] for _run in runs]
    deadline = time.perf_counter() + budget
    while len(times[0]) < 4 or time.perf_counter() < deadline:
        for run, taken in zip(runs, times, strict=True):
            start = time.perf_counter()
            run()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def memory(process: int, field: str) -> float:
    """In megabytes, on Linux: VmRSS now, or VmHWM at its peak."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def print_header(*names: str) -> None:
    print(f"\n{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print_row(names)
    print_row(["---"] * len(names))


def print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def duration(taken: float) -> str:
    return f"{taken:.2f} s" if taken >= 1 else f"{1000 * taken:.3g} ms"


def compare(what: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    own, peer = seconds(ours, theirs)
    print_row([what, duration(own), duration(peer), f"{peer / own:,.1f}"])


def process(*arguments: str) -> Callable[[], object]:
    return partial(subprocess.check_output, [sys.executable, "-c", *arguments], cwd=ROOT)
