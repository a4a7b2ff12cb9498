"""The numbers that can be checked, and the ways in which each is worked out from given rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ...base.arrays import Floats, Integers
from ...base.language import Refusal, Text
from ...base.lazy import lazy
from ...models.classifier import normalised
from ...models.gaussian.learner import Gaussian
from ...models.learner import Learner
from ...models.neighbours.learner import Neighbours
from ...models.parzen.learner import Parzen
from ...stats.losses import decide
from ...stats.priors import GivenPriors, resolve_priors
from ...stats.sample import Sample
from ...tables.cleaning.holdout import true_codes
from ...work.settings import Belief, Point
from ...work.study import Study
from ..classification import Classification, classify, learner_for
from ..estimation import Estimate, estimate
from ..evaluation import scored
from .models import divisors, learner_ways, method_ways
from .rows import NO_CLASS, Causes, Ways

Quantity: TypeAlias = Literal[
    "mean", "variance", "covariance", "bayesian_mean", "prior", "posterior", "error_rate"
]
Tested: TypeAlias = Literal["training", "leave_one_out", "test"]
Values: TypeAlias = Iterator[tuple[Causes, float]]

QUANTITIES: dict[Quantity, Text] = {
    "mean": Text("Mean"),
    "variance": Text("Variance"),
    "covariance": Text("Covariance"),
    "bayesian_mean": Text("Bayesian mean"),
    "prior": Text("Class prior"),
    "posterior": Text("Posterior"),
    "error_rate": Text("Error rate"),
}
SHARES = ("prior", "posterior", "error_rate")
DEVIATION = Text("the standard deviation in place of the variance")
UNCLEANED = Text("priors divided by the count of rows before cleaning")
OWN_NEIGHBOUR = Text("each row counted as its own neighbour")
NOT_OWN_NEIGHBOUR = Text("no row counted as its own neighbour")
FAULTY_COUNTED = Text("rows with a blank or faulty feature counted too")


class Question(NamedTuple):
    quantity: Quantity
    name: str | None = None  # the class; an error rate may be of all
    features: tuple[str, ...] = ()  # one; two for a covariance; none for the SHARES
    point: Point = ()  # of a posterior
    tested: Tested = "training"  # the rows behind an error rate


@dataclass(eq=False)
class Worker:
    """Answers one question from any choice of rows. Each cause is one object throughout."""

    study: Study
    question: Question

    @lazy
    def columns(self) -> tuple[str, ...]:
        """The columns from which BayesLab works the number out."""
        quantity, features = self.question.quantity, self.question.features
        in_model = quantity == "covariance" and set(features) <= set(self.study.features)
        return self.study.features if quantity in SHARES or in_model else features

    @lazy
    def _index(self) -> int:
        return self.study.labelled.classes.index(self.question.name)

    @lazy
    def _learners(self) -> Ways[Learner]:
        """The study's own model, and those with the usual slips."""
        if self.question.quantity in ("posterior", "error_rate"):
            return learner_ways(self._result.learner, bool(self._result.data.levels))
        if self.question.quantity == "covariance" and isinstance(
            own := learner_for(self.study, self.columns), Gaussian
        ):
            return method_ways(own)
        ways = method_ways(Gaussian(ddof=self.study.settings.ddof))
        return [way for way in ways if vars(way[1])["covariance"] in ("full", "shared")]

    @lazy
    def _priors(self) -> Ways[GivenPriors]:
        own = self.study.priors
        usual = {"equal": Text("equal priors"), "empirical": Text("empirical priors")}
        return [((), own), *(((cause,), kind) for kind, cause in usual.items() if kind != own)]

    def require_own(self) -> None:
        """Raises the Refusal that keeps BayesLab itself from giving the number, if any does."""
        question, test = self.question, self.question.tested == "test" and self.study.test
        len(self.study.using(self.columns).moments)
        if question.quantity == "bayesian_mean":
            estimate(self.study, self.columns[0])
        elif question.quantity == "posterior":
            self._result.model.coded.explain(self._result.data.coded([question.point]))
        elif question.quantity == "error_rate":
            scored(self._result, question.tested)
            if test and question.name and self._index not in true_codes(test, self._result.data):
                raise Refusal("No test row is of class {name}.", name=question.name)

    def values(self, codes: Integers) -> Values:
        """`codes` is as from `row_choices`. Ways that cannot be fitted give nothing."""
        classes, rows = self.study.labelled.classes, np.flatnonzero(codes != NO_CLASS)
        codes = codes[rows]
        groups = [np.flatnonzero(codes == code) for code in range(len(classes))]
        if min(map(len, groups)) < 2:
            return
        columns = [self.study.labelled.screened(name).values[rows] for name in self.columns]
        sample = Sample(
            np.array(columns).T,
            groups,
            np.array(classes),
            self.columns,
            self.study.using(self.columns).levels,
        )
        with suppress(Refusal):
            match self.question.quantity:
                case "mean":
                    yield (), float(columns[0][groups[self._index]].mean())
                case "variance" | "covariance":
                    yield from self._spreads(sample)
                case "bayesian_mean":
                    yield from self._bayesian_means(columns[0][groups[self._index]])
                case "prior":
                    yield from self._shares(sample)
                case _:
                    yield from self._decisions(sample, codes)

    def _spreads(self, sample: Sample) -> Values:
        moments, features = sample.moments, self.question.features
        i, j = self.columns.index(features[0]), self.columns.index(features[-1])
        for causes, learner in self._learners:
            gaussian = learner if isinstance(learner, Gaussian) else Gaussian()
            _means, covariances = gaussian.gaussians(moments, gaussian.covariances(moments))
            value = float(covariances[self._index, i, j])
            yield causes, value
            if self.question.quantity == "variance":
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

    @lazy
    def _estimate(self) -> Estimate:
        return estimate(self.study, self.columns[0])[self._index]

    def _shares(self, sample: Sample) -> Values:
        counts = np.array([len(group) for group in sample.groups])
        for causes, priors in self._priors:
            if priors != "empirical":
                yield causes, float(resolve_priors(priors, sample.classes, counts)[self._index])
                continue
            yield causes, float(counts[self._index] / len(sample.rows))
            listed = np.count_nonzero(self.study.table.skipped == 0)
            yield (*causes, UNCLEANED), float(counts[self._index] / listed)

    @lazy
    def _result(self) -> Classification:
        return classify(self.study)

    def _decisions(self, sample: Sample, codes: Integers) -> Values:
        """A row with a stray label can only count as a mistake."""
        question, result = self.question, self._result
        points, truth = sample.rows, codes
        if question.quantity == "posterior":
            points = result.data.coded([question.point])
        elif question.tested == "test" and (test := self.study.test):
            points, truth = test.values, true_codes(test, result.data)
        counted = truth == self._index if question.name else np.ones(len(truth), dtype=bool)
        shares = [(c, resolve_priors(p, sample.classes, sample.counts)) for c, p in self._priors]
        rows = np.sort(sample.used)
        known = replace(
            sample, rows=sample.rows[rows], groups=[*map(rows.searchsorted, sample.groups)]
        )
        for causes, likelihoods in self._scores(known, rows, points):
            for third, priors in shares if counted.any() else ():
                scores = likelihoods + np.log(priors)[:, None]
                if question.quantity == "posterior":
                    value = normalised(scores)[self._index, 0]
                else:
                    value = (decide(scores, result.model.losses) != truth)[counted].mean()
                yield causes + third, float(value)

    def _scores(
        self, known: Sample, rows: Integers, points: Floats
    ) -> Iterator[tuple[Causes, Floats]]:
        """The log densities at the points, in each way. `rows` are those that are trained on."""
        way = self.question.tested if self.question.quantity == "error_rate" else None
        is_local = isinstance(self._result.learner.core, Neighbours | Parzen)
        for causes, learner in self._learners:
            with suppress(Refusal):
                seen = learner.fit(known).log_densities(points).T
                if way != "leave_one_out":
                    yield causes, seen
                if way == "leave_one_out" or (way == "training" and is_local):
                    unseen = seen.copy()
                    unseen[:, rows] = learner.leave_one_out(known)
                    yield (
                        (causes if way == "leave_one_out" else (*causes, NOT_OWN_NEIGHBOUR)),
                        unseen,
                    )
                if way == "leave_one_out" and is_local:
                    yield (*causes, OWN_NEIGHBOUR), seen
