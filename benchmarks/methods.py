"""The methods other than the Gaussian, in the library and the command, beside scikit-learn."""

import tempfile
from functools import partial
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

from common import COMMAND, compare, print_header, process, simulated_classes, simulated_people

from core import fit, leave_one_out, tune
from core.base.arrays import Floats, Integers
from core.models.mixture.em import SETTLED_BELOW, STARTS

PEER_SCRIPT = """
import sys
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
table = pd.read_csv(sys.argv[1])
X, y = table[["height", "weight"]].to_numpy(), table["class"]
for model in (QuadraticDiscriminantAnalysis(), LinearDiscriminantAnalysis(), GaussianNB(),
              KNeighborsClassifier(), LogisticRegression()):
    print(model.fit(X, y).score(X, y), cross_val_score(model, X, y, cv=10).mean())
"""


def windows(rows: int, features: int) -> None:
    X, y = simulated_classes(rows, features)
    points = simulated_classes(2000, features, seed=1)[0]
    peers = [KernelDensity(bandwidth=0.5).fit(X[y == c]) for c in range(2)]
    compare(
        f"Parzen `predict_proba`, 2,000 points, {rows:,} × {features}",
        partial(fit(X, y, method="parzen", width=0.5).predict_proba, points),
        lambda: [peer.score_samples(points) for peer in peers],
    )


def neighbours(rows: int, features: int) -> None:
    X, y = simulated_classes(rows, features)
    points = simulated_classes(10_000, features, seed=1)[0]
    compare(
        f"Neighbours `predict_proba`, 10,000 points, {rows:,} × {features}",
        partial(fit(X, y, method="knn", k=7).predict_proba, points),
        partial(KNeighborsClassifier(7).fit(X, y).predict_proba, points),
    )


def mixtures(X: Floats, y: Integers) -> object:
    peer = GaussianMixture(3, n_init=STARTS, tol=SETTLED_BELOW, max_iter=1000, random_state=0)
    return [peer.fit(X[y == c]).lower_bound_ for c in range(2)]


def main() -> None:
    print_header("Task", "BayesLab", "scikit-learn", "Times faster")
    for shape in ((400, 2), (5000, 2), (5000, 5), (5000, 10)):
        windows(*shape)
    for shape in (
        (400, 2),
        (50_000, 2),
        (20_000, 4),
        (20_000, 8),
        (5000, 14),
        (5000, 20),
        (700, 30),
        (8000, 100),
    ):
        neighbours(*shape)
    X, y = simulated_classes(1000, 2)
    refits = partial(cross_val_predict, X=X, y=y, cv=LeaveOneOut())
    compare(
        "`tune`, 51 values of k, beside leave-one-out for one; 1,000 × 2",
        partial(tune, X, y, method="knn", k=range(1, 52)),
        partial(refits, KNeighborsClassifier()),
    )
    peer = LogisticRegression(alpha=0)
    left_out = partial(leave_one_out, X, y, method="logistic")
    compare("Logistic `leave_one_out`, 1,000 × 2", left_out, partial(refits, peer))
    for rows, features in ((1000, 2), (100_000, 10)):
        X, y = simulated_classes(rows, features)
        ours = partial(fit, X, y, method="logistic")
        compare(f"Logistic `fit`, {rows:,} × {features}", ours, partial(peer.fit, X, y))
    for rows, features in ((1000, 2), (10_000, 4)):
        X, y = simulated_classes(rows, features)
        ours = partial(fit, X, y, method="mixture", components=3)
        compare(f"Mixture `fit`, {rows:,} × {features}", ours, partial(mixtures, X, y))
    methods = [
        "gaussian",
        "gaussian:covariance=shared",
        "gaussian:covariance=diagonal",
        "knn",
        "logistic",
    ]
    with tempfile.TemporaryDirectory() as name:
        for rows in (500, 100_000):
            simulated_people(rows).to_csv(path := Path(name) / "people.csv", index=False)
            compare(
                f"`bayeslab compare`, five methods, {rows:,} rows, whole process",
                process(COMMAND, "compare", str(path), "--methods", *methods),
                process(PEER_SCRIPT, str(path)),
            )


if __name__ == "__main__":
    main()
