"""What a method must provide. Methods differ only in how they estimate p(x | class)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..base.arrays import Flags, Floats, Integers
from ..base.language import Refusal, Text
from ..stats.sample import Sample


class Likelihoods(Protocol):
    """An estimate of p(x | class) for each of k classes."""

    @property
    def dimensions(self) -> int: ...

    def log_densities(self, points: Floats) -> Floats:
        """Shape (n, k), for points of shape (n, d). Each row may be off by a constant."""
        ...


class Fits(NamedTuple):
    """The fits to many training sets."""

    usable: Flags  # which sets could be fitted
    reason: Text | None  # why the first of the others could not
    likelihoods: Callable[[int], Likelihoods]  # of one of those that could
    log_densities: Callable[[slice, Floats], Floats]  # of several of them; (fits, k, n)


@dataclass(frozen=True, eq=False)
class Learner(ABC):
    """A method with its options, which are the fields of a subclass and are named as in Settings.

    Only `fit` must be written. The rest refits, and a method may replace it by something quicker.
    Results have one row for each class, shape (k, n), since NumPy is quickest that way round.
    """

    title: ClassVar[Text]
    about: ClassVar[Text]  # how each class is modelled; it may name the {features}
    # Whether the likelihoods claim to be the classes' real densities. Only then do the model's
    # own error, typicality and the Neyman–Pearson threshold mean anything.
    has_theory: ClassVar[bool] = False

    @classmethod
    def options(cls) -> list[str]:
        return [*cls.__dataclass_fields__.keys() - {"title", "about", "has_theory"}]

    @abstractmethod
    def fit(self, sample: Sample) -> Likelihoods:
        """Raises a Refusal that names the class, if one cannot be fitted."""

    def formulas(self) -> list[str]:
        """How the likelihoods come from the rows, in LaTeX."""
        return []

    def variants(self, dimensions: int) -> Sequence["Learner"]:
        """The method's main alternatives, the simplest first, which Best features tries."""
        return [self]

    @property
    def variant(self) -> Text:
        """The name of this one among them."""
        return self.title

    def on_part(self, classes: list[int] | slice, features: list[int] | slice) -> Self:
        """The same learner for some of the sample's classes and features."""
        return self

    def leave_one_out(self, sample: Sample) -> Floats:
        """Each row's log densities under the fit to all other rows."""
        return self.cross_validate(sample, np.arange(len(sample.rows)), Text("one row"))

    def cross_validate(self, sample: Sample, folds: Integers, part: Text) -> Floats:
        """Each row's log densities under the fit to the other folds. A fold of -1 is not scored."""
        logs = np.full((len(sample.groups), len(folds)), np.nan)
        for fold in np.unique(folds[folds >= 0]):
            rows = folds == fold
            try:
                fitted = self.fit(sample.without(rows))
            except Refusal as refusal:
                raise Refusal(
                    "Without {missing}: {reason}", missing=part, reason=refusal.text
                ) from refusal
            logs[:, rows] = fitted.log_densities(sample.rows[rows]).T
        return logs

    def fit_each(self, sample: Sample, trained: Sequence[Integers]) -> Fits:
        """`trained` holds, for each class, its rows in each training set; shape (sets, rows)."""
        fitted: list[Likelihoods] = []
        usable, reason = np.zeros(len(trained[0]), dtype=bool), None
        for place, groups in enumerate(zip(*trained, strict=True)):
            try:
                fitted.append(self.fit(replace(sample, groups=groups)))
                usable[place] = True
            except Refusal as refusal:
                reason = reason or refusal.text

        def log_densities(fits: slice, points: Floats) -> Floats:
            return np.array([one.log_densities(points).T for one in fitted[fits]])

        return Fits(usable, reason, fitted.__getitem__, log_densities)
