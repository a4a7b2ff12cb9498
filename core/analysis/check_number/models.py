"""The ways in which people's own programs fit a method differently from BayesLab."""

import warnings
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np
lazy from scipy.spatial.distance import cdist
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.neighbors import NearestNeighbors

from ...base.arrays import Floats, Integers, as_floats
from ...base.language import Text
from ...models.gaussian.learner import COVARIANCE_TITLES, COVARIANCES, Gaussian, divisor
from ...models.learner import Learner
from ...models.likelihoods import Likelihoods, comparable, log_of
from ...models.logistic.learner import Linear, Logistic
from ...models.mixture.learner import Mixture
from ...models.neighbours.learner import Neighbours
from ...models.parzen.learner import Parzen
from ...models.prepared import Prepared, Scale
from ...stats.sample import Sample
from .rows import Ways

BLOCK_PAIRS = 500_000


def divisors(own: int) -> Ways[int]:
    return [((), own), ((Text("divisor {divisor}", divisor=divisor(1 - own)),), 1 - own)]


def scales(own: Scale) -> Ways[Scale]:
    if own == "standard":
        return [((), own), ((Text("the features not standardised"),), "none")]
    return [((), own), ((Text("the features standardised"),), "standard")]


def learner_ways(own: Learner, has_categories: bool) -> Ways[Learner]:
    """The study's own learner first, and then every combination of slips."""
    whole = own if isinstance(own, Prepared) else Prepared(own)
    methods: Ways[Learner | None] = [((), None)]
    if whole.method:
        methods = [*method_ways(whole.method)]
    scalings = scales(whole.scale)
    minds_units = whole.projection or (
        whole.method and not isinstance(whole.method, Gaussian | Mixture)
    )
    if whole.scale == "none" and not minds_units:
        scalings = scalings[:1]
    alphas: Ways[float] = [((), whole.alpha)]
    if has_categories:
        usual = {0: Text("no smoothing"), 1: Text("smoothing with α = 1")}
        alphas += [((cause,), alpha) for alpha, cause in usual.items() if alpha != whole.alpha]
    return [
        (
            a + b + c,
            method
            if method and whole is not own and not b
            else replace(whole, method=method, scale=scale, alpha=alpha),
        )
        for (a, method), (b, scale), (c, alpha) in product(methods, scalings, alphas)
    ]


def method_ways(own: Learner) -> Ways[Learner]:
    """Each of the method's options may be as in the study, or slip in its own ways."""
    slips: list[Ways[dict[str, Any]]] = []
    match own:
        case Gaussian(covariance=covariance, ddof=ddof):
            kinds: Ways[dict[str, Any]] = [
                (
                    (Text("covariance kind: {kind}", kind=COVARIANCE_TITLES[kind]),),
                    {"covariance": kind},
                )
                for kind in COVARIANCES
                if kind != covariance
            ]
            slips = [[(causes, {"ddof": other}) for causes, other in divisors(ddof)[1:]], kinds]
        case Parzen(width=float(width), window="gaussian"):
            slips = [[((Text("the width taken as the window's variance"),), {"width": width**0.5})]]
        case Parzen(width=float(width)):
            slips = [
                [((Text("the width taken as half of the cube's edge"),), {"width": 2 * width})]
            ]
        case Logistic():
            return [((), own), ((Text("scikit-learn's default penalty"),), Penalised())]
        case Neighbours(k=k, reduction="none"):
            return [
                ((), own),
                (
                    (Text("exactly k neighbours, with ties going to the earlier rows"),),
                    ExactlyK(k, "order"),
                ),
                (
                    (Text("exactly k neighbours, with ties broken as scikit-learn does"),),
                    ExactlyK(k, "tree"),
                ),
            ]
    return [
        (
            tuple(*causes for causes, _options in chosen),
            own.changed(**{name: v for _causes, options in chosen for name, v in options.items()}),
        )
        for chosen in product(*([((), {}), *ways] for ways in slips))
    ]


@dataclass(frozen=True, eq=False)
class ExactlyK(Learner):
    """Neighbours as most programs have them: of rows that are equally near, only some count."""

    takes_stretches = True  # and passes over them, as programs that scale only once do

    k: int
    ties: Literal["order", "tree"]

    @property
    def most_refits(self) -> None:
        return None

    def fit(self, sample: Sample) -> FirstK:
        used = np.sort(sample.used)
        return FirstK(self, sample.rows[used], sample.codes()[used], sample.sizes)

    def leave_one_out(self, sample: Sample) -> Floats:
        return self.fit(sample).logs(None)


@dataclass(frozen=True, eq=False)
class FirstK(Likelihoods):
    learner: ExactlyK
    rows: Floats  # in the order of the file
    codes: Integers
    sizes: Integers

    @property
    def dimensions(self) -> int:
        return int(self.rows.shape[1])

    def log_densities(self, points: Floats) -> Floats:
        return self.logs(points).T

    def logs(self, points: Floats | None) -> Floats:
        """Shape (classes, n). With no points, of the rows themselves, each without itself."""
        near = self.codes[
            self._nearest(points, min(self.learner.k, len(self.rows) - (points is None)))
        ]
        votes = as_floats([(near == index).sum(axis=1) for index in range(len(self.sizes))])
        return comparable(log_of(votes / self.sizes[:, None]))

    def _nearest(self, points: Floats | None, k: int) -> Integers:
        if self.learner.ties == "tree":
            search = NearestNeighbors(n_neighbors=k).fit(self.rows)
            return np.asarray(search.kneighbors(points, return_distance=False))
        asked, found = self.rows if points is None else points, []
        for block in np.array_split(
            np.arange(len(asked)), len(asked) * len(self.rows) // BLOCK_PAIRS + 1
        ):
            distances = cdist(asked[block], self.rows)
            if points is None:
                distances[np.arange(len(block)), block] = np.inf
            reach = np.partition(distances, k - 1, axis=1)[:, k - 1, None]
            nearer, tied = distances < reach, distances == reach
            counted = nearer | (tied & (tied.cumsum(axis=1) <= k - nearer.sum(axis=1)[:, None]))
            found.append(counted.nonzero()[1].reshape(-1, k))
        return np.concatenate(found)


class Penalised(Learner):
    """scikit-learn's LogisticRegression as it comes, with its penalty and its loose tolerance."""

    @property
    def most_refits(self) -> int:
        return 200

    def fit(self, sample: Sample) -> Linear:
        used = np.sort(sample.used)
        with warnings.catch_warnings(action="ignore"):  # people hand in what it gives anyway
            fitted = LogisticRegression().fit(sample.rows[used], sample.codes()[used])
        terms = np.column_stack([fitted.intercept_, fitted.coef_])
        terms = terms if len(terms) == 1 else terms[1:] - terms[0]
        return Linear(terms, np.full_like(terms, np.nan), np.log(sample.sizes), ridged=True)
