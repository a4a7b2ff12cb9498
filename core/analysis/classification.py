"""Study -> the classifier on the chosen features."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Integers
from ..base.display import digits_for, number
from ..base.language import Refusal
from ..models.classifier import Classifier
from ..models.gaussian.bayesian import MeanPosterior, MeanPriors
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Gaussians, Model
from ..models.learner import Learner
from ..models.likelihoods import Titles
from ..models.methods import classifier_of, fit_classifier, learner_of
from ..models.prepared import Prepared
from ..stats.rates import Errors, count_errors
from ..stats.sample import Sample
from ..tables.cleaning.dataset import Dataset
from ..tables.cleaning.holdout import shared_rows, true_codes
from ..tables.titles import class_title, column_title
from ..work.settings import Stage
from ..work.study import Study
from .estimation import estimate
from .rules import MOST_HELD_REFITS, with_rule

SWAMPS_FROM = 4  # one standard deviation over another


@dataclass(frozen=True, eq=False)
class Classification:
    study: Study
    learner: Learner
    model: Classifier  # with Bayesian means and the decision rule, where the settings ask for them

    @property
    def data(self) -> Dataset:
        return self.study.dataset

    @property
    def gaussians(self) -> Model | None:
        """The model, if it has one Gaussian for each class."""
        return self.model if isinstance(self.model, Model) else None

    @property
    def titles(self) -> Titles:
        data = self.data
        names = [*map(class_title, data.classes)], [*map(column_title, data.features)]
        return Titles(*names, data.table.rows[data.used])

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
        if not (priors := self.mean_priors) or not (model := self.gaussians):
            return []
        random = np.random.default_rng(0)
        posteriors = [
            self.posterior(index, priors.part(index)) for index in range(len(self.data.classes))
        ]
        draws = (zip(*(p.draw(random) for p in posteriors), strict=True) for _ in range(count))
        return [replace(model, likelihoods=Gaussians(np.array(m), np.array(c))) for m, c in draws]

    @property
    def plotted(self) -> list[int]:
        """The features on the plot's axes: the first two that are no categories."""
        return self.data.sample.numeric[:2]

    def is_logged(self, column: int) -> bool:
        return self.data.features[column] in self.study.settings.log

    @cached_property
    def held(self) -> Floats:
        """Where the plot holds each feature that is on no axis: by default at its mean or mode."""
        data, chosen = self.data, self.study.settings.slice
        values = self.study.remembered("usual", Stage.FEATURES, partial(usual_values, data)).copy()
        for j, name in enumerate(data.features):
            wanted, levels = chosen.get(name), data.levels.get(j, ())
            if wanted in levels:
                values[j] = levels.index(wanted)
            elif isinstance(wanted, float) and not levels and (wanted > 0 or not self.is_logged(j)):
                values[j] = wanted
        return values

    @property
    def slice(self) -> Floats:
        return (
            np.delete(self.held, self.plotted)
            if len(self.data.features) > len(self.plotted)
            else np.empty(0)
        )

    def unseen(self) -> tuple[Floats, Integers]:
        return _unseen(self.study, self.learner)

    def typicality(self, points: ArrayLike) -> Floats | None:
        """None where the method makes no claim about the classes' spread."""
        model = self.gaussians
        return model.typicality(points) if model and self.learner.has_theory else None

    @cached_property
    def training(self) -> Errors:
        return count_errors(self.model.coded.decide(self.data.values), self.data.codes)

    @cached_property
    def test(self) -> Errors | None:
        if (test := self.study.test) is None:
            return None
        return count_errors(self.model.coded.decide(test.values), true_codes(test, self.data))

    @cached_property
    def shared_rows(self) -> int:
        """How many test rows equal a training row."""
        return shared_rows(test, self.data) if (test := self.study.test) else 0


def usual_values(data: Dataset) -> Floats:
    """Each feature's mean, to a few digits, or its commonest level."""
    values = []
    for j, column in enumerate(data.values.T):
        if j in data.levels:
            values.append(float(np.bincount(column.astype(np.intp)).argmax()))
        else:
            mean = float(column.mean())
            values.append(float(number(mean, digits_for(mean, column.std() or 1, 3))))
    return np.array(values)


def swamping(learner: Learner, sample: Sample) -> tuple[str, str, float] | None:
    """Two features, of which the first spreads so many times as far that it rules distances."""
    is_projected = isinstance(learner, Prepared) and learner.projection
    if not ((learner.core.minds_units or is_projected) and sample.numeric):
        return None
    if isinstance(learner, Prepared):
        if learner.projection and learner.projection.kind in ("fisher", "whitened"):
            return None
        sample = replace(learner, projection=None).numbers(sample)[1]
    spreads = sample.rows[:: len(sample.rows) // 10_000 + 1].std(axis=0)
    wide, narrow = int(spreads.argmax()), int(np.where(spreads, spreads, np.inf).argmin())
    if spreads[wide] <= SWAMPS_FROM * spreads[narrow]:
        return None
    return sample.name(wide), sample.name(narrow), float(spreads[wide] / spreads[narrow])


def learner_for(study: Study, features: tuple[str, ...]) -> Learner:
    settings = study.settings
    learner = learner_of(study.using(features).sample, vars(settings) | {"priors": study.priors})
    if not (settings.bayesian and isinstance(learner.core, Gaussian)):
        return learner
    if learner is not learner.core:
        raise Refusal(
            "Bayesian means need the features as they are, with no transform or category. "
            "Choose maximum likelihood first."
        )
    estimates = [estimate(study, name) for name in features]

    def assumed(name: str) -> Floats:
        return np.array([[getattr(e.assumed, name) for e in classes] for classes in estimates]).T

    priors = MeanPriors(assumed("prior_mean"), assumed("prior_variance"))
    if settings.unknown_variance:
        priors = priors._replace(guesses=assumed("known_variance"), freedom=assumed("freedom"))
    return learner.changed(mean_priors=priors)


def classify(study: Study) -> Classification:
    """The classifier under the study's settings, with its `model` and its `training` errors.

    >>> classify(open_study("data/iris.csv", features="all")).training
    Errors(n=150, errors=3)
    """

    def fitted() -> tuple[Learner, Classifier]:
        data, settings = study.dataset, study.settings
        len(data.moments)  # names a class that has too few rows
        learner = learner_for(study, data.features).settled(data.sample)
        likelihoods = study.remembered(
            "fit", Stage.FIT, lambda: fit_classifier(learner, data.sample, None).likelihoods
        )
        model = classifier_of(likelihoods, data.sample, study.priors)
        unseen = None if learner.has_theory else partial(_unseen, study, learner)
        return learner, with_rule(model, settings, unseen)

    return Classification(study, *study.remembered("classifier", Stage.DECISION, fitted))


def _unseen(study: Study, learner: Learner) -> tuple[Floats, Integers]:
    """The scores from which Neyman and Pearson's threshold comes, and the rows' classes."""
    compute = partial(learner.unseen, study.dataset.sample, MOST_HELD_REFITS)
    return study.remembered("unseen", Stage.FIT, compute), study.dataset.codes
