"""The library and the command, beside scikit-learn's QuadraticDiscriminantAnalysis."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from common import (
    COMMAND,
    ROOT,
    compare,
    print_header,
    print_row,
    process,
    seconds,
    simulated_classes,
    simulated_people,
)

from core import fit, leave_one_out
from core.models.curves import Protocol, learning_curve
from core.models.gaussian.learner import Gaussian
from core.stats.sample import Sample

ROWS = (150, 900, 6000, 40_000, 300_000)
FEATURES_AND_CLASSES = ((1, 3), (2, 2), (5, 3), (11, 2), (20, 4), (33, 8), (50, 2))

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


def evaluation() -> None:
    people = simulated_people(1000)
    X, y = people[["height", "weight"]].to_numpy(), people["class"].to_numpy(str)
    peer = QuadraticDiscriminantAnalysis(priors=[0.5, 0.5], tol=0)
    refits = partial(cross_val_predict, peer, X, y, cv=LeaveOneOut(), method="predict_proba")
    compare("`leave_one_out`, 1,000 × 2", partial(leave_one_out, X, y, "equal"), refits)

    X, y = (part[50:] for part in load_iris(return_X_y=True))
    sizes, protocol = (10, 15, 20, 30, 40, 45), Protocol("random", "all", repeats=200)

    def batched() -> object:
        return learning_curve(Sample.of(X, y), Gaussian(), np.full((1, 2), 0.5), sizes, protocol)

    def loop() -> object:
        random, errors = np.random.default_rng(0), []
        for size, _repeat in product(sizes, range(protocol.repeats)):
            rows = np.append(random.permutation(50)[:size], 50 + random.permutation(50)[:size])
            errors.append((peer.fit(X[rows], y[rows]).predict(X) != y).reshape(2, 50).sum(axis=1))
        return errors

    compare("200 random splits at six sizes, two Iris classes", batched, loop)


def shapes() -> None:
    print_header("Features, classes", *(f"{rows:,} rows" for rows in ROWS))
    for features, classes in FEATURES_AND_CLASSES:
        cells = []
        for rows in ROWS:
            X, y = simulated_classes(max(rows, 3 * features * classes), features, classes)
            peer, points = QuadraticDiscriminantAnalysis(), X[:rows]
            fits = seconds(partial(fit, X, y), partial(peer.fit, X, y), budget=0.7)
            models = (partial(model.predict_proba, points) for model in (fit(X, y), peer))
            posteriors = seconds(*models, budget=0.7)
            cells.append(" · ".join(f"{theirs / own:.1f}" for own, theirs in (fits, posteriors)))
        print_row([f"{features}, {classes}", *cells])


def main() -> None:
    shapes()
    print_header("Task", "BayesLab", "scikit-learn", "Times faster")
    evaluation()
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
