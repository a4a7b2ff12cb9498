"""The ways in which each number is worked out from given rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Integers
from ...base.language import Refusal, Text
from ...models.classifier import normalised
from ...models.gaussian.boundary import conic_between
from ...models.gaussian.learner import Gaussian
from ...models.gaussian.model import Model
from ...models.learner import Learner
from ...models.methods import fit_classifier
from ...models.neighbours.learner import Neighbours
from ...models.parzen.learner import Parzen
from ...stats.losses import decide
from ...stats.priors import GivenPriors, resolve_priors
from ...stats.rates import roc
from ...stats.sample import Sample
from ...stats.scores import log_odds
from ...tables.cleaning.holdout import true_codes
from ...tables.titles import class_title
from ...work.settings import Belief
from ...work.study import Study
from ..classification import Classification, classify, learner_for
from ..estimation import Estimate, estimate
from . import axes
from .models import divisors, learner_ways, method_ways
from .questions import Question
from .rows import NO_CLASS, Causes, Ways
from .typed import Value

type Values = Iterator[tuple[Causes, Value]]

DEVIATION = Text("the standard deviation in place of the variance")
VARIANCE = Text("the variance in place of the standard deviation")
UNCLEANED = Text("priors divided by the count of rows before cleaning")
OWN_NEIGHBOUR = Text("each row counted as its own neighbour")
NOT_OWN_NEIGHBOUR = Text("no row counted as its own neighbour")
FAULTY_COUNTED = Text("rows with a blank or faulty feature counted too")
ACCURACY = Text("the accuracy in place of the error rate")
ERROR_RATE = Text("the error rate in place of the accuracy")
DECISIONS = Text("the area under the curve of the decisions, not of the scores")
AGAINST_ALL = Text("the class against all others together, not against its best rival")
ON_ROWS = ("error_rate", "accuracy", "auc")


@dataclass(eq=False)
class Worker:
    """Answers one question from any choice of rows. The first value is always BayesLab's own."""

    study: Study
    question: Question

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns from which BayesLab works the number out."""
        quantity, features = self.question.quantity, tuple(dict.fromkeys(self.question.features))
        in_model = quantity == "covariance" and set(features) <= set(self.study.features)
        return self.study.features if in_model or not features else features

    @cached_property
    def _index(self) -> int:
        return self.study.labelled.classes.index(self.question.name) if self.question.name else 0

    @cached_property
    def _result(self) -> Classification:
        return classify(self.study)

    @cached_property
    def _learners(self) -> Ways[Learner]:
        """The study's own model, and those with the usual slips."""
        quantity = self.question.quantity
        if quantity not in ("variance", "deviation", "covariance"):
            return learner_ways(self._result.learner, bool(self._result.data.levels))
        if quantity == "covariance" and isinstance(
            own := learner_for(self.study, self.columns), Gaussian
        ):
            return method_ways(own)
        ways = method_ways(Gaussian(ddof=self.study.settings.ddof))
        return [way for way in ways if vars(way[1])["covariance"] in ("full", "shared")]

    @cached_property
    def _priors(self) -> Ways[GivenPriors]:
        own = self.study.priors
        usual = {"equal": Text("equal priors"), "empirical": Text("empirical priors")}
        return [((), own), *(((cause,), kind) for kind, cause in usual.items() if kind != own)]

    def own(self) -> Value:
        """BayesLab's value, or the Refusal that keeps it from giving one."""
        data = self.study.using(self.columns)
        len(data.moments)
        for name in self.question.features:
            if self.study.labelled.is_category(name):
                raise Refusal(
                    "{feature} is a category, so it has no mean. Choose another.", feature=name
                )
        return next(self._values(data.sample, data.codes))[1]

    def values(self, codes: Integers) -> Values:
        """`codes` is as from `row_choices`. Ways that cannot be fitted give nothing."""
        classes, rows = self.study.labelled.classes, np.flatnonzero(codes != NO_CLASS)
        codes = codes[rows]
        groups = [np.flatnonzero(codes == code) for code in range(len(classes))]
        if min(map(len, groups)) < 2:
            return
        columns = [self.study.labelled.screened(name).values[rows] for name in self.columns]
        levels = self.study.using(self.columns).levels
        with suppress(Refusal, np.linalg.LinAlgError):
            yield from self._values(
                Sample(np.array(columns).T, groups, np.array(classes), self.columns, levels), codes
            )

    def _values(self, sample: Sample, codes: Integers) -> Values:
        match self.question.quantity:
            case "mean":
                means = sample.moments.means[self._index, sample.numeric].tolist()
                yield (), means[0] if len(means) == 1 else tuple(means)
            case "variance" | "deviation" | "covariance":
                yield from self._spreads(sample)
            case "bayesian_mean":
                yield from self._bayesian_means(sample.rows[sample.groups[self._index], 0])
            case "prior":
                yield from self._shares(sample)
            case "fisher" | "threshold":
                yield from axes.fisher_values(
                    self.study, sample, self.question.quantity == "fisher"
                )
            case "eigenvalue":
                yield from axes.eigenvalues(self.study, sample, self.question.place)
            case "boundary":
                yield from self._boundaries(sample)
            case _:
                yield from self._decisions(sample, codes)

    def _spreads(self, sample: Sample) -> Values:
        moments, quantity = sample.moments, self.question.quantity
        places = [*map(self.columns.index, self.question.features)]
        for causes, learner in self._learners:
            gaussian = learner if isinstance(learner, Gaussian) else Gaussian()
            matrix = gaussian.gaussians(moments, gaussian.covariances(moments))[1][self._index]
            if not places:
                entries = matrix[np.ix_(sample.numeric, sample.numeric)].ravel().tolist()
                yield causes, entries[0] if len(entries) == 1 else tuple(entries)
                continue
            value = float(matrix[places[0], places[-1]])
            if quantity == "deviation":
                yield from ((causes, value**0.5), ((VARIANCE, *causes), value))
            else:
                yield causes, value
            if quantity == "variance":
                yield (DEVIATION, *causes), value**0.5

    def _bayesian_means(self, values: Floats) -> Values:
        [feature], name = self.columns, self.study.labelled.classes[self._index]
        own, belief = self._estimate, self.study.settings.beliefs.get((feature, name), Belief())
        for causes, ddof in divisors(self.study.settings.ddof):
            variance = float(values.var(ddof=ddof))
            given = belief.known_variance or own.unknown_variance or not variance
            known = own.assumed.known_variance if given else variance
            rows = min(belief.rows or len(values), len(values))
            for slip, used in (((), known), ((DEVIATION,), known**0.5)):
                assumed = own.assumed._replace(known_variance=used, rows=rows)
                changed = own._replace(values=values, mean=float(values.mean()), assumed=assumed)
                yield slip + causes, changed.posterior().mean.item()

    @cached_property
    def _estimate(self) -> Estimate:
        return estimate(self.study, self.columns[0])[self._index]

    def _shares(self, sample: Sample) -> Values:
        counts = sample.counts
        for causes, priors in self._priors:
            if priors != "empirical":
                yield causes, float(resolve_priors(priors, sample.classes, counts)[self._index])
                continue
            yield causes, float(counts[self._index] / len(sample.rows))
            listed = np.count_nonzero(self.study.table.skipped == 0)
            yield (*causes, UNCLEANED), float(counts[self._index] / listed)

    def _boundaries(self, sample: Sample) -> Values:
        if not (self._result.gaussians and len(self.columns) == len(sample.groups) == 2):
            raise Refusal(
                "Only two Gaussian classes on two features have such an equation. Choose those."
            )
        for causes, learner in self._learners:
            with suppress(*_passed_over(causes)):
                fitted = fit_classifier(learner, sample, None)
                for more, priors in self._priors:
                    shares = resolve_priors(priors, sample.classes, sample.counts)
                    model = replace(fitted, priors=shares, losses=self._result.model.losses)
                    if isinstance(model, Model) and (conic := conic_between(model, 0, 1)):
                        yield (*causes, *more), tuple(conic.coefficients.tolist())

    def _decisions(self, sample: Sample, codes: Integers) -> Values:
        """A row with a stray label can only count as a mistake."""
        question, result = self.question, self._result
        points, truth = sample.rows, codes
        if question.quantity not in ON_ROWS:
            points = result.data.coded([question.point])
            result.model.coded.explain(points)  # refuses a point that cannot be scored
        elif question.tested == "test":
            if (test := self.study.test) is None:
                raise Refusal("There are no test rows. Open a test file, or set rows aside.")
            points, truth = test.values, true_codes(test, result.data)
        is_own = truth == self._index
        if (question.name or question.quantity == "auc") and not is_own.any():
            raise Refusal("No test row is of class {name}.", name=result.data.classes[self._index])
        if question.quantity == "auc" and is_own.all():
            raise Refusal(
                "ROC needs rows both in and outside class {name}. Choose other rows.",
                name=result.data.classes[self._index],
            )
        shares = [(c, resolve_priors(p, sample.classes, sample.counts)) for c, p in self._priors]
        rows = np.sort(sample.used)
        known = replace(
            sample, rows=sample.rows[rows], groups=[*map(rows.searchsorted, sample.groups)]
        )
        for causes, logs in self._scores(known, rows, points):
            for more, priors in shares:
                for last, value in self._judged(logs + np.log(priors)[:, None], truth):
                    yield (*causes, *more, *last), value

    def _judged(self, scores: Floats, truth: Integers) -> Values:
        """The number that is asked for, and then those that are often given in its place."""
        question, classes = self.question, self._result.data.classes
        decisions = decide(scores, self._result.model.losses)
        if question.quantity == "class":
            yield (), float(decisions[0])
        elif question.quantity == "posterior":
            posteriors = normalised(scores)[:, 0].tolist()
            yield (), posteriors[self._index]
            for index in set(range(len(classes))) - {self._index}:
                yield (self._other_posteriors[index],), posteriors[index]
        elif question.quantity == "auc":
            others = np.delete(scores, self._index, axis=0).max(axis=0)
            yield (), roc(scores[self._index] - others, truth == self._index).area
            yield (AGAINST_ALL,), roc(log_odds(scores, self._index), truth == self._index).area
            yield (DECISIONS,), roc(1.0 * (decisions == self._index), truth == self._index).area
        else:
            is_wrong = decisions != truth
            wrong = float((is_wrong[truth == self._index] if question.name else is_wrong).mean())
            if question.quantity == "accuracy":
                yield from (((), 1 - wrong), ((ERROR_RATE,), wrong))
            else:
                yield from (((), wrong), ((ACCURACY,), 1 - wrong))

    @cached_property
    def _other_posteriors(self) -> list[Text]:
        classes = self._result.data.classes
        return [Text("the posterior of {name}", name=class_title(name)) for name in classes]

    def _scores(
        self, known: Sample, rows: Integers, points: Floats
    ) -> Iterator[tuple[Causes, Floats]]:
        """The log densities at the points, in each way. `rows` are those that are trained on."""
        way = self.question.tested if self.question.quantity in ON_ROWS else None
        is_local = isinstance(self._result.learner.core, Neighbours | Parzen)
        for causes, learner in self._learners:
            with suppress(*_passed_over(causes)):
                seen = learner.fit(known).log_densities(points).T
                if way != "leave_one_out":
                    yield causes, seen
                if way == "leave_one_out" or (
                    way == "training" and is_local and not learner.most_refits
                ):
                    unseen = seen.copy()
                    unseen[:, rows] = learner.leave_one_out(known)
                    yield causes if way == "leave_one_out" else (*causes, NOT_OWN_NEIGHBOUR), unseen
                if way == "leave_one_out" and is_local:
                    yield (*causes, OWN_NEIGHBOUR), seen


def _passed_over(causes: Causes) -> list[type[Exception]]:
    """A slip that cannot be fitted is no explanation. BayesLab's own way must say why it fails."""
    return [Refusal] if causes else []
