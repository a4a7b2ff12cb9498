"""The error at each value of one option, and what choosing the best of them is really worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.language import Refusal
from ..base.progress import each
from ..stats.rates import Errors
from ..stats.sample import Sample
from .learner import Learner, usual_folds

# From log densities (k, n) of rows that were not trained on, and their classes, to a function
# that decides on any log densities. Only Neyman and Pearson's rule looks at the first two.
type Rule = Callable[[Floats, Integers], Callable[[Floats], Integers]]


@dataclass(frozen=True, eq=False)
class Tuning:
    """The leave-one-out `errors` at each of the `values` of an `option`, counted on `n` rows."""

    learner: Learner
    sample: Sample
    option: str
    values: Sequence[Any]
    rule: Rule
    judged: Integers  # the rows on which errors are counted; all rows are trained on
    logs: Floats | None = None  # their scores, if they are known already; (values, k, n)
    by_folds: bool = False  # whether ten folds stand in for leave-one-out

    @property
    def n(self) -> int:
        return len(self.judged)

    @cached_property
    def errors(self) -> Integers:
        logs = self._unseen(self.sample, self.judged) if self.logs is None else self.logs
        return self.errors_of(logs)

    def errors_of(self, logs: Floats) -> Integers:
        """For any scores of the judged rows, of shape (values, k, n)."""
        return self._errors(logs, self.sample.codes()[self.judged])

    @property
    def best(self) -> Any:
        """The value with the fewest errors; among equals the last, which is the smoothest."""
        return self.values[_last_least(self.errors)]

    @cached_property
    def honest(self) -> Errors | None:
        """The error in ten folds, each scored with the value that is best on the other nine.

        None if a class has too few rows for that.
        """
        try:
            return self._chosen_in_folds()
        except Refusal:
            return None

    def _chosen_in_folds(self) -> Errors:
        folds, codes, wrong = usual_folds(self.sample), self.sample.codes(), 0
        is_judged = np.isin(np.arange(len(folds)), self.judged)
        for fold in each(np.unique(folds).tolist()):
            rest = self.sample.without(folds == fold)
            inner = np.flatnonzero(is_judged[rest.used])
            rest, tested = rest.compact(), is_judged & (folds == fold)
            values = [v for v in self.values if self.option != "k" or v < len(rest.rows)]
            logs, truth = self._unseen(rest, inner, values), rest.codes()[inner]
            place = _last_least(self._errors(logs, truth))
            fitted = self.learner.changed(**{self.option: values[place]}).fit(rest)
            decide = self.rule(logs[place], truth)
            decisions = decide(fitted.log_densities(self.sample.rows[tested]).T)
            wrong += int(np.count_nonzero(decisions != codes[tested]))
        return Errors(self.n, wrong)

    def _unseen(self, sample: Sample, rows: Integers, values: Sequence[Any] = ()) -> Floats:
        values = values or self.values
        sweep = self.learner.sweep(sample, self.option, values)
        if sweep.left_out and (self.by_folds or not sweep.by_folds):
            return sweep.left_out(rows)
        learners = [self.learner.changed(**{self.option: value}) for value in values]
        return np.array([one.leave_one_out(sample)[:, rows] for one in each(learners)])

    def _errors(self, logs: Floats, codes: Integers) -> Integers:
        return np.array([np.count_nonzero(self.rule(one, codes)(one) != codes) for one in logs])


def _last_least(errors: Integers) -> int:
    return len(errors) - 1 - int(errors[::-1].argmin())
