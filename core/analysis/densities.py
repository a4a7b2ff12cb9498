"""One feature's density in each class, estimated without taking it to be normal."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..base.arrays import Floats, Integers, as_floats
from ..base.language import Refusal
from ..base.progress import each
from ..models.gaussian.forms import normal_density
from ..models.mixture.learner import Mixture
from ..models.neighbours.learner import MOST_K, neighbour_densities
from ..models.parzen.learner import Parzen
from ..stats.sample import Sample
from ..work.sandbox import truth_of
from ..work.settings import Settings, Smoothing
from ..work.study import Study
from .estimation import estimate

MOST_ROWS = 20_000  # of each class
STEPS = 400


@dataclass(frozen=True, eq=False)
class Densities:
    """Each curve has shape (classes, STEPS), after any leading axis for the values asked for."""

    study: Study
    feature: str
    values: list[Floats]  # each class's first rows
    x: Floats

    @classmethod
    def of(cls, study: Study, span: list[float]) -> Self:
        values = [e.values[:MOST_ROWS] for e in estimate(study, study.estimated)]
        return cls(study, study.estimated, values, np.linspace(span[0], span[1], STEPS))

    @property
    def smoothing(self) -> Smoothing:
        return smoothing_of(self.study)

    @property
    def most_rows(self) -> int:
        return max(map(len, self.values))

    @property
    def _most_equal(self) -> int:
        return max(int(np.unique_counts(values).counts.max()) for values in self.values)

    @property
    def parzen(self) -> Parzen:
        return Parzen(None, self.smoothing.window, self.smoothing.width_rule)

    def chosen(self) -> tuple[float, int, int]:
        """The width, k and the rows used. By default Scott's rule, √N and all.

        On rounded data k is raised, since the density is infinite wherever k rows are equal.
        """
        own = self.smoothing
        return (
            own.width or self.parzen.usual_width(self.sample(self.most_rows)),
            own.k
            or min(max(round(min(map(len, self.values)) ** 0.5), 2 * self._most_equal), MOST_K),
            min(own.rows or self.most_rows, self.most_rows),
        )

    def sample(self, rows: int) -> Sample:
        parts = [values[:rows] for values in self.values]
        groups = np.split(np.arange(sum(map(len, parts))), np.cumsum([*map(len, parts)])[:-1])
        return Sample(np.concatenate(parts)[:, None], groups, np.arange(len(parts)), None)

    def _alone(self, rows: int) -> list[Sample]:
        parts = [values[:rows, None] for values in self.values]
        return [Sample(part, [np.arange(len(part))], np.zeros(1), None) for part in parts]

    def by_windows(self, widths: Floats, rows: int, parzen: Parzen | None = None) -> Floats:
        learner = replace(parzen or self.parzen, width=1)
        logs = [learner.fit(one).grids(widths, [self.x]) for one in each(self._alone(rows))]
        return np.exp(np.concatenate(logs, axis=1))

    def by_neighbours(self, ks: Integers, rows: int) -> Floats:
        """With fewer rows than k, all of them are the neighbours."""
        return np.stack(
            [
                neighbour_densities(one.rows, np.minimum(ks, len(one.rows)), self.x[:, None])
                for one in self._alone(rows)
            ],
            axis=1,
        )

    def by_mixture(self, rows: int, components: int) -> Floats:
        """NaN for a class that has too few rows."""
        curves = np.full((len(self.values), STEPS), np.nan)
        for curve, one in zip(curves, self._alone(rows), strict=True):
            with suppress(Refusal):
                curve[:] = np.exp(Mixture(components).fit(one).on_grid([self.x]))
        return curves

    def by_normal(self, rows: int) -> Floats:
        ddof, parts = self.study.settings.ddof, [values[:rows] for values in self.values]
        return as_floats(
            [
                normal_density(self.x, part.mean(), part.var(ddof=ddof))
                if np.ptp(part)
                else self.x * np.nan
                for part in parts
            ]
        )

    def true(self) -> Floats | None:
        """Of the model from which a sample was drawn."""
        truth = truth_of(self.study.changed(features=(self.feature,)))
        return np.exp(truth.likelihoods.on_grid([self.x])) if truth else None


def shows_free_densities(settings: Settings) -> bool:
    if settings.free_densities is None:
        return settings.method in ("parzen", "knn", "mixture")
    return settings.free_densities


def smoothing_of(study: Study) -> Smoothing:
    return study.settings.smoothing.get(study.estimated, Smoothing())
