"""Loading and cleaning a file, beside pandas only reading it; and how the cost grows."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import pandas as pd

from common import ROOT, duration, print_header, print_row, seconds, simulated_people

from core import load

# Peak memory above that of an interpreter that has already loaded a small file of the same kind.
MEMORY = """
import re, sys
from core import load
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
load(sys.argv[1])
before = peak()
load(sys.argv[2]).left_out
print(f"{(peak() - before) / 1024:.0f} MB")
"""


def untidy(rows: int) -> pd.DataFrame:
    """A survey in which one cell in a thousand is a slip."""
    people = simulated_people(rows).astype({"weight": object})
    people.insert(0, "id", range(1, rows + 1))
    people.loc[::1000, "weight"] = "?"
    return people


def write(people: pd.DataFrame, path: Path) -> Path:
    if path.suffix == ".xlsx":
        people.to_excel(path, index=False)
    else:
        people.to_csv(path, index=False)
    return path


def loaded(path: Path) -> object:
    data = load(path)
    return data.X, data.left_out


def main() -> None:
    print_header("File", "BayesLab", "pandas", "BayesLab ÷ pandas", "Memory")
    cases = [
        ("xlsx", "with slips", untidy, (5_000, 50_000)),
        ("csv", "clean", simulated_people, (100_000, 1_000_000)),
        ("csv", "with slips", untidy, (100_000, 1_000_000)),
    ]
    with tempfile.TemporaryDirectory() as name:
        for kind, state, make, sizes in cases:
            small = write(make(50), Path(name) / f"small.{kind}")
            for rows in sizes:
                path = write(make(rows), Path(name) / f"large.{kind}")
                peer = (
                    partial(pd.read_excel, path, engine="openpyxl")
                    if kind == "xlsx"
                    else partial(pd.read_csv, path)
                )
                ours, theirs = seconds(partial(loaded, path), peer)
                memory = ""
                if sys.platform == "linux":
                    command = [sys.executable, "-c", MEMORY, str(small), str(path)]
                    memory = subprocess.check_output(command, cwd=ROOT, text=True).strip()
                what = f"{rows:,} rows, .{kind}, {state}"
                print_row([what, duration(ours), duration(theirs), f"{ours / theirs:.2f}", memory])


if __name__ == "__main__":
    warnings.simplefilter("ignore", pd.errors.DtypeWarning)
    main()
