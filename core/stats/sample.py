"""Labelled rows, and the folds into which they can be dealt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Flags, Floats, Integers
from ..base.language import Refusal
from ..base.lazy import lazy
from .inputs import Names, group_rows, read_rows
from .moments import Moments


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Floats  # (n, d)
    groups: Sequence[Integers]  # each class's rows; a row that is in none is not trained on
    classes: NDArray[Any]  # sorted
    features: Names | None

    @classmethod
    def of(cls, X: Any, y: Any) -> Self:
        rows, names = read_rows(X)
        if rows.ndim == 1:
            rows = rows[:, None]
        if rows.ndim != 2 or rows.size == 0:
            raise Refusal("X must have one row for each case and one column for each feature.")
        classes, groups = group_rows(y, len(rows))
        return cls(rows, groups, classes, names)

    @lazy
    def moments(self) -> Moments:
        return Moments.of(self.rows, self.groups)

    @property
    def counts(self) -> Integers:
        return np.array([len(group) for group in self.groups])

    def codes(self) -> Integers:
        """Each row's class, as an index."""
        codes = np.empty(len(self.rows), dtype=np.intp)
        for index, group in enumerate(self.groups):
            codes[group] = index
        return codes

    def without(self, rows: Flags) -> "Sample":
        return replace(self, groups=[group[~rows[group]] for group in self.groups])

    def on_columns(self, columns: Sequence[int]) -> "Sample":
        """Some of the features. Their moments are taken from those of all."""
        names = self.features and tuple(self.features[j] for j in columns)
        sample = replace(self, rows=self.rows[:, list(columns)], features=names)
        vars(sample)["moments"] = self.moments.subset(columns)
        return sample


def stratified_folds(sample: Sample, count: int, seed: int) -> Integers:
    """Each class's rows are shuffled and dealt out in turn; the fold of each row."""
    if not 2 <= count <= len(sample.rows):
        raise Refusal("The number of folds must be from 2 to {most}.", most=len(sample.rows))
    random = np.random.default_rng(seed)
    folds = np.empty(len(sample.rows), dtype=np.intp)
    folds[np.concatenate([random.permutation(g) for g in sample.groups])] = (
        np.arange(len(folds)) % count
    )
    return folds
