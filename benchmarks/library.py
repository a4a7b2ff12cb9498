"""The library and the command, beside scikit-learn's QuadraticDiscriminantAnalysis."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from common import ROOT, duration, print_header, print_row, seconds, simulated_people

from core import fit

SHAPES = [(500, 2, 2), (20_000, 10, 3), (1_000_000, 5, 2), (100_000, 50, 3)]

COMMAND = "import sys; from core.cli import main; sys.exit(main())"
PEER_SCRIPT = """
import sys
import pandas as pd
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
path, *columns = sys.argv[1:]
table = pd.read_csv(path) if path.endswith(".csv") else pd.read_excel(path, engine="calamine")
label, *features = (table.columns[int(position) - 1] for position in columns)
table[features] = table[features].apply(pd.to_numeric, errors="coerce")
table = table.dropna(subset=features)
table = table[table.groupby(label)[label].transform("size") > 1]
X, y = table[features].to_numpy(), table[label]
model = QuadraticDiscriminantAnalysis().fit(X, y)
print(model.predict_proba([[165, 50]]), (model.predict(X) != y).sum())
"""


def compare(what: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    own, peer = seconds(ours, theirs)
    print_row([what, duration(own), duration(peer), f"{peer / own:,.1f}"])


def process(*arguments: str) -> Callable[[], object]:
    return partial(subprocess.check_output, [sys.executable, "-c", *arguments], cwd=ROOT)


def main() -> None:
    print_header("Task", "BayesLab", "scikit-learn", "Times faster")
    random = np.random.default_rng(3)
    for rows, features, classes in SHAPES:
        y = random.integers(classes, size=rows)
        X = random.standard_normal((rows, features)) + y[:, None]
        shape = f"{rows:,} × {features}, {classes} classes"
        peer = QuadraticDiscriminantAnalysis()
        compare(f"`fit`, {shape}", partial(fit, X, y), partial(peer.fit, X, y))
        ours = partial(fit(X, y).predict_proba, X)
        compare(f"`predict_proba`, {shape}", ours, partial(peer.predict_proba, X))

    with tempfile.TemporaryDirectory() as name:
        simulated_people(1_000_000).to_csv(large := Path(name) / "people.csv", index=False)
        for what, path, columns in (
            ("the survey", ROOT / "data" / "simulated-survey.xls", "234"),
            ("a million-row CSV", large, "123"),
        ):
            compare(
                f"`bayeslab classify`, {what}, whole process",
                process(COMMAND, "classify", str(path), "--point", "165,50"),
                process(PEER_SCRIPT, str(path), *columns),
            )


if __name__ == "__main__":
    main()
