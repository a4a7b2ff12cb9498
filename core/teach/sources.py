"""Where a lab's rows come from: the open data, or the sandbox's model."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from ..base.arrays import Floats, Integers
from ..base.declared import Within
from ..base.language import Refusal
from ..tables.cleaning.dataset import Dataset
from ..tables.cleaning.holdout import true_codes
from ..tables.cleaning.labelled import Cleaning
from ..tables.export import as_csv
from ..tables.layout.reading import Reading
from ..work.checks import without_stale_choices
from ..work.sandbox import model_of
from ..work.settings import STAGES, Sandbox, Settings, Stage
from ..work.study import Study
from .key import study_on

FEWEST_CLASS_ROWS = 3
MOST_ROWS = 5000  # in one file

type Cells = list[list[str | float]]  # a header and rows, with the class last
type Size = Annotated[int, Within(FEWEST_CLASS_ROWS, MOST_ROWS)]


def random_for(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng([seed, int.from_bytes(hashlib.sha256(purpose.encode()).digest())])


def as_text(cells: Cells) -> str:
    return as_csv(cells).decode()


def lab_settings(study: Study, label: str, features: Sequence[str]) -> Settings:
    """The study's model, for a clean file of which every row counts."""
    model = {
        name: value
        for name, value in vars(study.settings).items()
        if Stage.FIT <= STAGES[name] <= Stage.DECISION
    }
    return Settings(
        reading=Reading(header_row=1, decimal="point", layout="rows"),
        test_where="",
        label=label,
        cleaning=Cleaning(keep_wild=True),
        features=tuple(features),
        **model,
    )


def shares_of(total: int, counts: Integers) -> Integers:
    """So many rows, split as the counts are. The largest remainders get the rows left over."""
    sizes, remainders = np.divmod(total * counts, counts.sum())
    sizes[np.argsort(-remainders, kind="stable")[: total - sizes.sum()]] += 1
    return np.asarray(sizes)


class Source(ABC):
    classes: tuple[str, ...]

    @property
    @abstractmethod
    def settings(self) -> Settings:
        """How a student's file is read and modelled."""

    @abstractmethod
    def sample(self, random: np.random.Generator) -> Cells: ...

    @abstractmethod
    def test(self) -> Cells | None:
        """The one test file of the whole class."""


class FromData(Source):
    """Stratified samples of the rows that are usable in all these columns."""

    def __init__(
        self, study: Study, columns: Sequence[str], rows: int, test_rows: int, seed: int
    ) -> None:
        self.study, self.data = study, study.using(columns)
        self.classes, self._tested, self._seed = self.data.classes, test_rows, seed
        len(self.data.moments)
        self._pools = self.data.groups
        # Test rows are in nobody's sample, where a classmate could look their labels up.
        if test_rows and not study.has_test:
            _require_rows(test_rows + rows, len(self.data.used))
            random, sizes = random_for(seed, "test"), shares_of(test_rows, self.data.counts)
            parts = [
                np.split(random.permutation(g), [n])
                for g, n in zip(self._pools, sizes, strict=True)
            ]
            self._kept_back = random.permutation(np.concatenate([part[0] for part in parts]))
            self._pools = [part[1] for part in parts]
        counts = np.array([len(pool) for pool in self._pools])
        _require_rows(rows, int(counts.sum()))
        self._sizes = shares_of(rows, counts)
        if self._sizes.min() < FEWEST_CLASS_ROWS:
            raise Refusal(
                "A sample of {rows} rows would have only {count} of class {name}. Give each "
                "student more rows, or switch the class off.",
                rows=rows,
                count=int(self._sizes.min()),
                name=self.classes[self._sizes.argmin()],
            )

    @property
    def settings(self) -> Settings:
        study = self.study
        categories = tuple(self.data.features[j] for j in self.data.levels)
        return replace(lab_settings(study, study.label, study.features), categories=categories)

    def sample(self, random: np.random.Generator) -> Cells:
        pairs = zip(self._pools, self._sizes, strict=True)
        rows = np.concatenate([random.choice(pool, size, replace=False) for pool, size in pairs])
        return self._cells(self.data, random.permutation(rows), self.data.codes)

    def test(self) -> Cells | None:
        if not self._tested:
            return None
        if (test := self.study.test) is None:
            return self._cells(self.data, self._kept_back, self.data.codes)
        rows = random_for(self._seed, "test").permutation(len(test.used))[: self._tested]
        return self._cells(test, rows, true_codes(test, self.study.dataset))

    def _cells(self, data: Dataset, rows: Integers, codes: Integers) -> Cells:
        values = (data.X if data.levels else data.values)[rows].tolist()
        names = self.data.features[: len(data.features)]
        body = ([*row, self.classes[code]] for row, code in zip(values, codes[rows], strict=True))
        return [[*names, self.study.label], *body]


def _require_rows(needed: int, present: int) -> None:
    if needed > present:
        raise Refusal(
            "The lab needs {needed:,} rows, but only {present:,} are usable. Ask for fewer.",
            needed=needed,
            present=present,
        )


@dataclass(frozen=True)
class Simulation:
    """The sandbox's model, under the lecturer's names."""

    truth: Sandbox
    classes: tuple[str, ...]
    features: tuple[str, ...]
    sizes: tuple[Size, ...]  # of each class
    decimals: Annotated[int, Within(0, 12)] = 2
    label: str = "class"


class FromModel(Source):
    def __init__(self, study: Study, simulation: Simulation, test_rows: int, seed: int) -> None:
        self._study, self._given, self._tested, self._seed = study, simulation, test_rows, seed
        self._model, self.classes = model_of(simulation.truth), simulation.classes
        count, size = self._model.means.shape
        names = {*simulation.features, simulation.label} - {""}, set(self.classes) - {""}
        lengths = (len(simulation.features), len(self.classes), len(simulation.sizes))
        if (*map(len, names), *lengths) != (size + 1, count, size, count, count):
            raise Refusal(
                "The model has {classes} classes and {features} features. Give each a name of its "
                "own, and each class a size.",
                classes=count,
                features=size,
            )

    @property
    def settings(self) -> Settings:
        return self.example.settings

    @cached_property
    def example(self) -> Study:
        """One sample, about which questions can be chosen."""
        settings = lab_settings(self._study, self._given.label, self._given.features)
        test = self.test()
        sample = as_text(self.sample(random_for(0, "example")))
        return without_stale_choices(study_on(sample, as_text(test) if test else None, settings))

    def sample(self, random: np.random.Generator) -> Cells:
        return self._drawn(random, np.array(self._given.sizes))

    def test(self) -> Cells | None:
        sizes = shares_of(self._tested, np.array(self._given.sizes))
        return self._drawn(random_for(self._seed, "test"), sizes) if self._tested else None

    def _drawn(self, random: np.random.Generator, sizes: Integers) -> Cells:
        codes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
        noise = random.standard_normal((len(codes), len(self._given.features)))
        roots = np.linalg.cholesky(self._model.covariances)[codes]
        rows: Floats = self._model.means[codes] + np.einsum("nij,nj->ni", roots, noise)
        values = (rows.round(self._given.decimals) + 0).tolist()
        body = ([*row, self.classes[code]] for row, code in zip(values, codes, strict=True))
        return [[*self._given.features, self._given.label], *body]
