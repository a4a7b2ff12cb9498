"""Each class as a weighted sum of Gaussians."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Floats, Integers, as_floats
from ...base.display import number
from ...base.language import Refusal, Text
from ...base.progress import each
from ...stats.moments import Moments
from ...stats.sample import Sample
from ..gaussian.learner import Gaussian
from ..learner import ONE_ROW, Fits, Learner, Sweep, without
from ..likelihoods import Account, Likelihoods, Seen, Titles, shadow
from .em import COLLAPSED_BELOW, STARTS, Components, iterations

MOST_COMPONENTS = 20
MOST_STOPS = 6
ITERATION_STOPS = 36
MOST_TERMS = 50_000_000  # a class's rows times the distinct entries of a covariance
BATCH_VALUES = 300_000
OUTLINE_AT = 2  # standard deviations


@dataclass(frozen=True, eq=False)
class Mixture(Learner):
    title = Text("Gaussian mixture")
    about = Text("Each class is a weighted sum of Gaussians over {features}, fitted by EM.")

    components: int = 2
    iterations: int | None = None  # by default EM runs until it has settled

    @property
    def minds_units(self) -> bool:
        return False

    @property
    def most_refits(self) -> int:
        return 1000

    def fit(self, sample: Sample) -> Mixtures:
        fitted = [self._fit(sample, index, group[None]) for index, group in _classes(sample)]
        return Mixtures([components.at(0) for components in fitted])

    def _fit(self, sample: Sample, index: int, sets: Integers) -> Components:
        """One class's mixture for each training set; `sets` has shape (sets, rows)."""
        size = max(BATCH_VALUES // (sets.shape[1] * max(self.components, sample.rows.shape[1])), 1)
        size = max(size // (STARTS // 2), 1)
        last = None if self.iterations is None else self.iterations + 1
        parts = [
            deque(islice(self._states(sample, index, sets[start : start + size]), last), 1)[0]
            for start in each(range(0, len(sets), size))
        ]
        return Components(*map(np.concatenate, zip(*parts, strict=True)))

    def _states(self, sample: Sample, index: int, sets: Integers) -> Iterator[Components]:
        name, (count, size) = str(sample.classes[index]), (sets.shape[1], sample.rows.shape[1])
        if count < (needed := self.components * (size + 1)):
            raise Refusal(
                "Class {name} has {rows} rows, but {components} components on {features} features "
                "need at least {needed}. Add rows, or use fewer components or features.",
                name=name,
                rows=count,
                components=self.components,
                features=size,
                needed=needed,
            ).about_small_class(name)
        if count * (size + 1) * (size + 2) // 2 > MOST_TERMS:
            raise Refusal(
                "Class {name} has too many rows and features for a mixture. Use fewer of either.",
                name=name,
            )
        moments = Moments.of(sample.rows, [sets])
        covariances = Gaussian().covariances(moments)
        if Gaussian().irregular(moments, covariances).any():
            raise Refusal(
                "In class {name}, a feature is constant or a linear function of the others, so "
                "no mixture fits. Choose other features.",
                name=name,
            )
        if self.components == 1:
            return iter([Components(np.ones((len(sets), 1)), moments.means, covariances)])
        rows = sample.rows[sets]
        order = np.lexsort(np.moveaxis(rows, -1, 0))  # so that their order in the file is no matter
        return iterations(np.take_along_axis(rows, order[..., None], axis=1), self.components)

    def history(self, sample: Sample) -> list[Mixtures]:
        """The fit before each iteration, until the last class has settled."""
        states = [
            [state.at(0) for state in self._states(sample, index, group[None])]
            for index, group in _classes(sample)
        ]
        steps = range(max(map(len, states)))
        return [Mixtures([own[min(step, len(own) - 1)] for own in states]) for step in steps]

    def formulas(self) -> list[str]:
        return [
            r"p(x \mid \omega_i) = {\sum_m w_m \mathcal N(x; \mu_m, \Sigma_m)}",
            r"r_{km} \propto w_m \mathcal N(x_k; \mu_m, \Sigma_m), \quad "
            r"w_m = \frac1{N_i} {\sum_k r_{km}}",
            r"\mu_m = \frac{{\sum_k r_{km} x_k}}{{\sum_k r_{km}}}, \quad \Sigma_m = "
            r"\frac{{\sum_k r_{km} (x_k - \mu_m){(x_k - \mu_m)}^\top}}{{\sum_k r_{km}}}",
        ]

    def stops(self, sample: Sample) -> dict[str, Floats]:
        most = min(MOST_STOPS, int(sample.counts.min()) // (sample.rows.shape[1] + 1))
        stops = {"components": np.arange(1.0, most + 1)}
        if last := len(self.history(sample)) - 1:
            stops["iterations"] = np.unique(np.geomspace(1, last + 1, ITERATION_STOPS).round()) - 1
        return stops

    def changed(self, **options: Any) -> Mixture:
        """Another number of components starts EM anew."""
        return replace(replace(self, iterations=None), **options)

    def sweep(self, sample: Sample, option: str, values: Sequence[Any]) -> Sweep:
        if option != "iterations":
            return super().sweep(sample, option, values)
        history = self.history(sample)
        return Sweep.of([history[min(step, len(history) - 1)] for step in values])

    def leave_one_out(self, sample: Sample) -> Floats:
        """Only a row's own class is fitted again."""
        self.require_few_refits(sample)
        logs = self.fit(sample).log_densities(sample.rows).T
        for index, group in _classes(sample):
            others = np.tile(group, (len(group), 1))[~np.eye(len(group), dtype=bool)]
            try:
                fitted = self._fit(sample, index, others.reshape(len(group), -1))
            except Refusal as refusal:
                raise without(ONE_ROW, refusal) from refusal
            parts = fitted.weighted_logs(sample.rows[group][:, None, None])
            logs[index, group] = np.logaddexp.reduce(parts[..., 0], axis=1)
        return logs

    def fit_each(self, sample: Sample, trained: Sequence[Integers]) -> Fits:
        try:
            fitted = [self._fit(sample, c, trained[c]) for c in each(range(len(trained)))]
        except Refusal:  # some of the sets may still be fitted
            return super().fit_each(sample, trained)
        sets = range(len(trained[0]))
        return Fits.of([Mixtures([own.at(place) for own in fitted]) for place in sets])


def _classes(sample: Sample) -> Iterator[tuple[int, Integers]]:
    return each(list(enumerate(sample.groups)))


class Score(NamedTuple):
    log_likelihood: float
    bic: float
    collapsed: bool  # a component has shrunk onto a few rows, which makes both look too good


@dataclass(frozen=True, eq=False)
class Mixtures(Likelihoods):
    classes: list[Components]

    @property
    def dimensions(self) -> int:
        return int(self.classes[0].means.shape[1])

    def log_densities(self, points: Floats) -> Floats:
        logs = []
        for own in self.classes:
            parts = own.weighted_logs(points)
            top = parts.max(axis=0)
            logs.append(top + np.log(np.exp((parts - top).clip(-300, 0)).sum(axis=0)))
        return as_floats(logs).T

    def parameters(self) -> dict[str, Any]:
        return {
            name: [own[place].tolist() for own in self.classes]
            for place, name in enumerate(Components._fields)
        }

    def score(self, index: int, rows: Floats) -> Score:
        """How well one class's mixture fits that class's rows."""
        own, size = self.classes[index], self.dimensions
        log_likelihood = float(np.logaddexp.reduce(own.weighted_logs(rows)).sum())
        free = len(own.weights) * (size + 1) * (size + 2) // 2 - 1
        units = np.outer(rows.std(axis=0), rows.std(axis=0))
        least = np.linalg.eigvalsh(own.covariances / units).min()
        collapsed = bool(least < COLLAPSED_BELOW and len(own.weights) > 1)
        return Score(log_likelihood, free * np.log(len(rows)) - 2 * log_likelihood, collapsed)

    def account(self, point: Floats, titles: Titles, seen: Seen = None) -> Account:
        shares = []
        for own in self.classes:
            logs = own.weighted_logs(point[None])[:, 0]
            parts = np.exp(logs - np.logaddexp.reduce(logs))
            shares.append(" + ".join(f"{number(round(100 * part, 1))}%" for part in parts))
        text = Text(
            "Each component's share of its class's density: {shares}.",
            shares=titles.by_class(shares),
        )
        return Account([text])

    def outlines(self, seen: Seen = None) -> list[tuple[int, Floats]]:
        """An ellipse for each component."""
        if self.dimensions < 2:
            return []
        return [
            (index, shadow(mean, OUTLINE_AT**2 * covariance, seen))
            for index, own in enumerate(self.classes)
            for mean, covariance in zip(own.means, own.covariances, strict=True)
        ]
