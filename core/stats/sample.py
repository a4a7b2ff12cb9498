"""Labelled rows, and the folds into which they can be dealt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Flags, Floats, Integers, as_floats
from ..base.language import Refusal
from .inputs import Names, group_rows, read_rows
from .levels import Levels, as_cells, encoded, holds_words, levels_of
from .moments import Moments


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Floats  # (n, d)
    groups: Sequence[Integers]  # each class's rows; a row that is in none is not trained on
    classes: NDArray[Any]  # sorted
    features: Names | None
    levels: Levels = field(default_factory=dict)  # of the columns that hold categories
    whole: Integers | None = None  # in a fold: each class's rows before the fold was taken out
    # For leave-one-out on standard scores: what each row's absence multiplies them by; (n, d).
    stretches: Floats | None = None

    @classmethod
    def of(cls, X: Any, y: Any, categories: Sequence[Any] = ()) -> Self:
        """Columns of words are categories, and so are those that `categories` names."""
        try:
            rows, names = read_rows(X, convert=as_cells if categories else as_floats)
        except Refusal:
            rows, names = read_rows(X, convert=as_cells)
        if rows.ndim == 1:
            rows = rows[:, None]
        if rows.ndim != 2 or rows.size == 0:
            raise Refusal("X must have one row for each case and one column for each feature.")
        classes, groups = group_rows(y, len(rows))
        sample = cls(rows, groups, classes, names)
        if rows.dtype != object:
            return sample
        named = [*map(sample.column, categories)]
        levels = {
            j: levels_of(cells, sample.name(j))
            for j, cells in enumerate(rows.T)
            if j in named or holds_words(cells)
        }
        return replace(sample, rows=encoded(rows, levels), levels=levels)

    def name(self, column: int) -> str:
        return str(self.features[column]) if self.features else f"x{column + 1}"

    def column(self, wanted: object) -> int:
        """By name, or by position from 0."""
        size = self.rows.shape[1]
        for choices in (self.features or (), range(size), [*map(self.name, range(size))]):
            if wanted in choices:
                return list(choices).index(wanted)
        raise Refusal("X has no column {names}. Give it the model's features.", names=str(wanted))

    @property
    def numeric(self) -> list[int]:
        return [j for j in range(self.rows.shape[1]) if j not in self.levels]

    @property
    def used(self) -> Integers:
        """The rows that are trained on, class by class."""
        return np.concatenate(self.groups)

    @property
    def sizes(self) -> Integers:
        """What a method that counts rows divides each class's count by.

        A fold keeps the whole sample's priors, so it must keep its sizes too. Otherwise the class
        that a row was taken from would win every tied vote on that row.
        """
        return self.counts if self.whole is None else self.whole

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(self.rows, self.groups)

    @property
    def counts(self) -> Integers:
        return np.array([*map(len, self.groups)])

    def codes(self) -> Integers:
        """Each row's class, as an index."""
        codes = np.empty(len(self.rows), dtype=np.intp)
        for index, group in enumerate(self.groups):
            codes[group] = index
        return codes

    def blocks(self, size: int) -> list[tuple[int, Integers | slice]]:
        """Each class's rows in blocks, with the class. Rows that lie together need no copy."""
        return [
            (index, _as_slice(group[start : start + size]))
            for index, group in enumerate(self.groups)
            for start in range(0, len(group), size)
        ]

    def without(self, rows: Flags) -> Sample:
        groups = [group[~rows[group]] for group in self.groups]
        return replace(self, groups=groups, whole=self.sizes)

    def compact(self) -> Sample:
        """Only the rows that are `used`, in that order. Moments that are known stay so."""
        groups = np.split(np.arange(self.counts.sum()), self.counts.cumsum()[:-1])
        sample = replace(self, rows=self.rows.take(self.used, axis=0), groups=groups)
        if "moments" in vars(self):
            vars(sample)["moments"] = self.moments
        return sample

    def on_columns(self, columns: Sequence[int]) -> Sample:
        """Some of the features. Their moments are taken from those of all, if those are known."""
        names = tuple(map(self.name, columns))
        levels = {place: self.levels[j] for place, j in enumerate(columns) if j in self.levels}
        sample = replace(self, rows=self.rows[:, list(columns)], features=names, levels=levels)
        if "moments" in vars(self):
            vars(sample)["moments"] = self.moments.subset(columns)
        return sample


def _as_slice(rows: Integers) -> Integers | slice:
    is_run = rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all()
    return slice(rows[0], rows[-1] + 1) if is_run else rows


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
