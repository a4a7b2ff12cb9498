"""Study -> the classifier on the chosen features, and how it does."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .estimation import estimate
from .lazy import lazy
from .stats.arrays import Floats
from .stats.bayesian import MeanPosterior, update_mean
from .stats.fitting import fit_moments
from .stats.model import Model
from .study import Study
from .tables.dataset import Dataset
from .tables.holdout import true_codes


class Errors(NamedTuple):
    n: int
    errors: int


@dataclass(frozen=True, eq=False)
class Classification:
    study: Study
    fitted: Model  # by maximum likelihood

    @property
    def data(self) -> Dataset:
        return self.study.dataset

    @lazy
    def model(self) -> Model:
        """The model that decides: with Bayesian means, the predictive N(μ_N, Σ + Σ_N)."""
        if not self.study.settings.bayesian:
            return self.fitted
        posterior = self.posterior(slice(None), *self.mean_priors)
        return replace(
            self.fitted, means=posterior.mean, covariances=posterior.predictive_covariance
        )

    @lazy
    def mean_priors(self) -> tuple[Floats, Floats]:
        """Prior means and prior variances, each of shape (classes, features)."""
        assumed = np.array(
            [[e.assumed for e in estimate(self.study, name)] for name in self.data.features]
        )
        return assumed[:, :, 0].T, assumed[:, :, 1].T

    def posterior(self, classes: int | slice, means: Floats, variances: Floats) -> MeanPosterior:
        """The update of those classes' means, taking their fitted covariances as known."""
        fitted = self.fitted
        rows = self.data.counts[classes]
        return update_mean(
            means, variances, fitted.means[classes], fitted.covariances[classes], rows
        )

    @lazy
    def training(self) -> Errors:
        wrong = self.model.decide(self.data.X) != self.data.codes
        return Errors(len(wrong), int(wrong.sum()))

    @lazy
    def test(self) -> Errors | None:
        if (test := self.study.test) is None:
            return None
        wrong = self.model.decide(test.X) != true_codes(test, self.data)
        return Errors(len(wrong), int(wrong.sum()))


def classify(study: Study) -> Classification:
    data, settings = study.dataset, study.settings
    classes = np.array(data.classes)
    fitted = fit_moments(
        data.moments, classes, data.features, settings.priors, settings.covariance, settings.ddof
    )
    return Classification(study, fitted)
