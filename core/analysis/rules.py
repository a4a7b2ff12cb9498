"""The decision rule that the settings ask for, as a classifier's table of losses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.language import Refusal
from ..models.classifier import Classifier
from ..models.curves import LossRule
from ..models.gaussian.model import Model
from ..models.gaussian.theory import holding_losses, neyman_pearson, require_two_classes
from ..models.holding import held_thresholds
from ..models.learner import Learner
from ..models.likelihoods import Likelihoods
from ..models.methods import classifier_of
from ..stats.sample import Sample
from ..work.settings import Settings

# Neyman and Pearson's threshold comes from ten folds where leave-one-out needs more refits.
MOST_HELD_REFITS = 500

# Gives the log densities (k, n) of rows that were scored without being trained on, and their
# classes.
Unseen = Callable[[], tuple[Floats, Integers]]


def with_rule[AnyClassifier: Classifier](
    model: AnyClassifier, settings: Settings, unseen: Unseen | None
) -> AnyClassifier:
    """Without `unseen` scores, a held error rate comes from the Gaussians' exact theory."""
    classes = tuple(model.classes.tolist())
    if settings.rule == "risk":
        return model.with_losses(loss_table(settings, classes))
    if settings.rule == "error":
        return model
    held = held_class(settings, classes)
    if unseen is None and isinstance(model, Model):
        return replace(model, losses=neyman_pearson(model, held, settings.held_rate).losses)
    require_two_classes(model)
    logs, codes = unseen() if unseen else (np.empty((2, 0)), np.empty(0, dtype=np.intp))
    if held not in codes:
        raise Refusal("No row of class {name} is left to test.", name=classes[held])
    threshold = held_thresholds(logs, codes, held, np.array(settings.held_rate))
    return replace(model, losses=holding_losses(model.priors, held, threshold))


def unseen_scores(learner: Learner, sample: Sample) -> Unseen | None:
    if learner.has_theory:
        return None
    return lambda: (learner.unseen(sample, MOST_HELD_REFITS), sample.codes())


def loss_table(settings: Settings, classes: tuple[str, ...]) -> Floats:
    """A row for each decision, a column for each true class. By default every mistake costs 1."""
    return np.array(
        [[settings.losses.get((d, t), d != t) for t in classes] for d in classes], float
    )


def held_class(settings: Settings, classes: tuple[str, ...]) -> int:
    return classes.index(settings.held) if settings.held in classes else 0


def loss_rule(learner: Learner, settings: Settings) -> LossRule | None:
    """For the many fits of a learning curve. Minimum error needs none."""

    def losses(likelihoods: Likelihoods, trained: Sample, shares: Floats) -> Floats:
        model = classifier_of(likelihoods, trained, shares)
        if settings.rule == "hold" and not learner.has_theory:  # only that looks at the rows
            trained = trained.compact()
        return np.asarray(with_rule(model, settings, unseen_scores(learner, trained)).losses)

    return None if settings.rule == "error" else losses
