"""What a method must provide. Methods differ only in how they estimate p(x | class)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..base.arrays import Flags, Floats, Integers
from ..base.language import Refusal, Text
from ..base.progress import each
from ..stats.sample import Sample, stratified_folds
from .gaussian.forms import Forms
from .likelihoods import Axes, Likelihoods

USUAL_FOLDS = 10
VALUES_AT_ONCE = 2_000_000  # in the training sets that are fitted together
WHOLE_OPTIONS = ("k", "components", "iterations")
ONE_ROW, ONE_FOLD = Text("one row"), Text("one fold")


class Fits(NamedTuple):
    """The fits to many training sets."""

    usable: Flags  # which sets could be fitted
    reason: Text | None  # why the first of the others could not
    likelihoods: Callable[[int], Likelihoods]  # of one of those that could
    log_densities: Callable[[slice, Floats], Floats]  # of several of them; (fits, k, n)
    forms: Forms | None = None  # of all of them, if they are Gaussians

    @classmethod
    def of(cls, outcomes: Sequence[Likelihoods | Refusal]) -> Self:
        fitted = [one for one in outcomes if isinstance(one, Likelihoods)]
        reason = next((one.text for one in outcomes if isinstance(one, Refusal)), None)
        usable = np.array([isinstance(one, Likelihoods) for one in outcomes])
        return cls(usable, reason, fitted.__getitem__, lambda fits, x: Sweep.of(fitted[fits]).at(x))


class Sweep(NamedTuple):
    """The fits at several values of one option. Each function gives shape (values, k, n)."""

    fits: Sequence[Likelihoods]
    at: Callable[[Floats], Floats]
    on_grid: Callable[[Axes], Floats]
    # Leave-one-out for some rows of the sample; None if that would need refitting.
    left_out: Callable[[Integers], Floats] | None = None
    by_folds: bool = False  # whether ten folds stand in for that, since a projection is refitted

    @classmethod
    def of(cls, fits: Sequence[Likelihoods]) -> Self:
        return cls(
            fits,
            lambda points: np.array([one.log_densities(points).T for one in each(fits)]),
            lambda axes: np.array([one.on_grid(axes) for one in each(fits)]),
        )


@dataclass(frozen=True, eq=False)
class Learner(ABC):
    """A method with its options, which are the fields of a subclass and are named as in Settings.

    Only `fit` must be written. The rest refits, and a method may replace it by something quicker.
    Results have one row for each class, shape (k, n), since NumPy is quickest that way round.
    """

    title: ClassVar[Text]
    about: ClassVar[Text]  # how each class is modelled; it may name the {features}
    # Whether the likelihoods are Gaussians that claim to be the classes' real densities. Only then
    # do the model's own error, typicality and the exact Neyman–Pearson threshold mean anything.
    has_theory: ClassVar[bool] = False
    # Whether its leave-one-out follows a sample's `stretches`, and so need not refit a scale.
    takes_stretches: ClassVar[bool] = False

    @classmethod
    @cache
    def options(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))

    @abstractmethod
    def fit(self, sample: Sample) -> Likelihoods:
        """Raises a Refusal that names the class, if one cannot be fitted."""

    @property
    def core(self) -> Learner:
        """The method itself, without any transforms and categories around it."""
        return self

    @property
    def minds_units(self) -> bool:
        """Whether measuring a feature in another unit can change a decision."""
        return True

    @property
    def most_refits(self) -> int | None:
        """The most rows for leave-one-out, where that refits for each; None where it does not."""
        return 5000

    def settled(self, sample: Sample) -> Learner:
        """With a value for each option whose default depends on the data."""
        return self

    def changed(self, **options: Any) -> Learner:
        return replace(self, **options)

    def formulas(self) -> list[str]:
        """How the likelihoods come from the rows, in LaTeX."""
        return []

    def variants(self, dimensions: int) -> Sequence[Learner]:
        """The method's main alternatives, the simplest first, which Best features tries."""
        return [self]

    @property
    def variant(self) -> Text:
        """The name of this one among them."""
        return self.title

    def on_part(self, classes: list[int] | slice, features: list[int] | slice) -> Self:
        """The same learner for some of the sample's classes and features."""
        return self

    def stops(self, sample: Sample) -> dict[str, Floats]:
        """For each option that has a slider, the values that are worth trying on this sample."""
        return {}

    def sweep(self, sample: Sample, option: str, values: Sequence[Any]) -> Sweep:
        return Sweep.of([self.changed(**{option: value}).fit(sample) for value in each(values)])

    def leave_one_out(self, sample: Sample) -> Floats:
        """Each row's log densities under the fit to all other rows."""
        self.require_few_refits(sample)
        return self.cross_validate(sample, np.arange(len(sample.rows)), ONE_ROW)

    def require_few_refits(self, sample: Sample) -> None:
        if self.most_refits and len(sample.rows) > self.most_refits:
            raise Refusal(
                "Here leave-one-out fits again for each row, so it takes up to {most:,} rows. "
                "Use the k-fold error.",
                most=self.most_refits,
            )

    def unseen(self, sample: Sample, most_refits: int = 0) -> Floats:
        """Leave-one-out, unless that needs more refits than these; then ten folds."""
        if not self.most_refits or len(sample.rows) <= min(most_refits, self.most_refits):
            return self.leave_one_out(sample)
        return self.cross_validate(sample, usual_folds(sample), ONE_FOLD)

    def cross_validate(self, sample: Sample, folds: Integers, part: Text) -> Floats:
        """Each row's log densities under the fit to the other folds. A fold of -1 is not scored."""
        logs = np.full((len(sample.groups), len(folds)), np.nan)
        for fold in each(np.unique(folds[folds >= 0]).tolist()):
            rows = folds == fold
            try:
                fitted = self.fit(sample.without(rows))
            except Refusal as refusal:
                raise without(part, refusal) from refusal
            logs[:, rows] = fitted.log_densities(sample.rows[rows]).T
        return logs

    def sets_at_once(self, sample: Sample) -> int:
        """How many training sets `fit_each` should be given, which bounds their memory."""
        return max(VALUES_AT_ONCE // sample.rows.size, 1)

    def fit_each(self, sample: Sample, trained: Sequence[Integers]) -> Fits:
        """`trained` holds, for each class, its rows in each training set; shape (sets, rows)."""
        outcomes: list[Likelihoods | Refusal] = []
        for groups in each(list(zip(*trained, strict=True))):
            try:
                outcomes.append(self.fit(replace(sample, groups=groups).compact()))
            except Refusal as refusal:
                outcomes.append(refusal)
        return Fits.of(outcomes)


def without(part: Text, refusal: Refusal) -> Refusal:
    return Refusal("Without {missing}: {reason}", missing=part, reason=refusal.text)


def usual_folds(sample: Sample, seed: int = 0) -> Integers:
    return stratified_folds(sample, min(USUAL_FOLDS, len(sample.rows)), seed)


def option_values(option: str, stops: Floats) -> list[Any]:
    """A slider's stops as values of its option, some of which are whole numbers."""
    return list(stops.astype(int if option in WHOLE_OPTIONS else float).tolist())
