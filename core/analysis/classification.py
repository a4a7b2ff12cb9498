"""Study -> the classifier on the chosen features."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.display import digits_for, number
from ..base.language import Refusal
from ..base.lazy import lazy
from ..models.gaussian.bayesian import MeanPosterior, MeanPriors
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Gaussians, Model
from ..models.gaussian.theory import neyman_pearson
from ..models.learner import Learner
from ..models.methods import fit_classifier, learner_of
from ..stats.rates import Errors, count_errors
from ..tables.cleaning.dataset import Dataset
from ..tables.cleaning.holdout import shared_rows, true_codes
from ..work.settings import Settings, Stage
from ..work.study import Study
from .estimation import estimate


@dataclass(frozen=True, eq=False)
class Classification:
    study: Study
    learner: Learner
    model: Model  # with Bayesian means and the decision rule, where the settings ask for them

    @property
    def data(self) -> Dataset:
        return self.study.dataset

    @property
    def mean_priors(self) -> MeanPriors | None:
        """The priors of the means, if those are Bayesian."""
        return self.learner.mean_priors if isinstance(self.learner, Gaussian) else None

    def posterior(self, index: int, priors: MeanPriors) -> MeanPosterior:
        """The update of one class under these priors."""
        moments, learner = self.data.moments, cast(Gaussian, self.learner)
        covariance = learner.covariances(moments)[index]
        return priors.update(moments.means[index], covariance, moments.counts[index], learner.ddof)

    def plausible_models(self, count: int) -> list[Model]:
        """Seeded draws from the posterior; none for a maximum-likelihood fit."""
        if not (priors := self.mean_priors):
            return []
        random = np.random.default_rng(0)
        posteriors = [
            self.posterior(index, priors.part(index)) for index in range(len(self.data.classes))
        ]
        draws = (zip(*(p.draw(random) for p in posteriors), strict=True) for _ in range(count))
        return [
            replace(self.model, likelihoods=Gaussians(np.array(m), np.array(c))) for m, c in draws
        ]

    @property
    def slice(self) -> Floats:
        """The values at which the plot holds the features after the first two."""
        data, chosen = self.data, self.study.settings.slice
        values = []
        for name, column in zip(data.features[2:], data.X.T[2:], strict=True):
            mean = float(column.mean())
            values.append(
                chosen.get(name, float(number(mean, digits_for(mean, column.std() or 1, 3))))
            )
        return np.array(values)

    def typicality(self, points: ArrayLike) -> Floats | None:
        """None where the method makes no claim about the classes' spread."""
        return self.model.typicality(points) if self.learner.has_theory else None

    @lazy
    def training(self) -> Errors:
        return count_errors(self.model.decide(self.data.X), self.data.codes)

    @lazy
    def test(self) -> Errors | None:
        if (test := self.study.test) is None:
            return None
        return count_errors(self.model.decide(test.X), true_codes(test, self.data))

    @lazy
    def shared_rows(self) -> int:
        """How many test rows equal a training row."""
        return shared_rows(test, self.data) if (test := self.study.test) else 0


def learner_for(study: Study, features: tuple[str, ...]) -> Learner:
    settings = study.settings
    learner = learner_of(settings.method, **vars(settings))
    if not (settings.bayesian and isinstance(learner, Gaussian)):
        return learner
    estimates = [estimate(study, name) for name in features]

    def assumed(name: str) -> Floats:
        return np.array([[getattr(e.assumed, name) for e in classes] for classes in estimates]).T

    priors = MeanPriors(assumed("prior_mean"), assumed("prior_variance"))
    if settings.unknown_variance:
        priors = priors._replace(guesses=assumed("known_variance"), freedom=assumed("freedom"))
    return replace(learner, mean_priors=priors)


def classify(study: Study) -> Classification:
    """The classifier under the study's settings, with its `model` and its `training` errors.

    >>> classify(open_study("data/iris.csv", features="all")).training
    Errors(n=150, errors=3)
    """

    def fitted() -> tuple[Learner, Model]:
        data, settings = study.dataset, study.settings
        len(data.moments)  # names a class that has too few rows
        learner = learner_for(study, data.features)
        if settings.rule == "hold" and not learner.has_theory:
            raise Refusal(
                "The Neyman–Pearson rule does not apply to {method}. Choose another rule.",
                method=learner.title,
            )
        return learner, with_rule(fit_classifier(learner, data.sample, study.priors), settings)

    return Classification(study, *study.remembered("classifier", Stage.DECISION, fitted))


def with_rule(model: Model, settings: Settings) -> Model:
    classes = tuple(model.classes.tolist())
    if settings.rule == "risk":
        return model.with_losses(loss_table(settings, classes))
    if settings.rule == "hold":
        return neyman_pearson(model, held_class(settings, classes), settings.held_rate)
    return model


def loss_table(settings: Settings, classes: tuple[str, ...]) -> Floats:
    """A row for each decision, a column for each true class. By default every mistake costs 1."""
    return np.array(
        [[settings.losses.get((d, t), d != t) for t in classes] for d in classes], float
    )


def held_class(settings: Settings, classes: tuple[str, ...]) -> int:
    return classes.index(settings.held) if settings.held in classes else 0
