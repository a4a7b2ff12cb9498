"""Files + Settings -> the data that every result starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from .language import Refusal
from .lazy import lazy
from .settings import Settings
from .tables import guess
from .tables.dataset import Dataset, Labelled
from .tables.files import File
from .tables.holdout import held_out
from .tables.reading import Reading, read_table
from .tables.table import Table

# Each stage, and the settings on which it depends besides those of the stages before it.
_STAGES = {
    "original": ["reading"],
    "test_table": [],
    "table": ["corrections"],
    "label": ["label"],
    "measurements": [],
    "labelled": ["cleaning"],
    "_datasets": [],
    "_results": [],
    "features": ["features"],
    "test": ["test_classes"],
}

MAX_DATASETS = 16
MAX_RESULTS = 64
MAX_RESULT_BYTES = 100_000_000

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Study:
    """Each stage is computed on first use, and raises `Refusal` if it cannot be."""

    files: tuple[File, ...]
    settings: Settings
    test_files: tuple[File, ...] = ()

    def changed(self, **changes: Any) -> "Study":
        """The same files under other settings, keeping the stages that those do not touch."""
        study = replace(self, settings=replace(self.settings, **changes))
        for stage, names in _STAGES.items():
            if any(getattr(study.settings, n) != getattr(self.settings, n) for n in names):
                break
            if stage in vars(self):
                vars(study)[stage] = vars(self)[stage]
        return study

    def tested_on(self, files: tuple[File, ...]) -> "Study":
        study = replace(self, settings=replace(self.settings, test_classes={}), test_files=files)
        vars(study).update(
            {s: v for s, v in vars(self).items() if s in _STAGES and "test" not in s}
        )
        return study

    def afresh(self) -> "Study":
        """A copy that shares the table as read, and none of the results."""
        study = Study((*self.files,), self.settings)
        vars(study)["original"] = self.original
        return study

    def joined(self, files: tuple[File, ...]) -> "Study":
        """A fresh study of these files and more. A file replaces its namesake."""
        return Study(tuple({file.name: file for file in self.files + files}.values()), Settings())

    @lazy
    def original(self) -> Table:
        return read_table(self.files, self.settings.reading)

    @lazy
    def table(self) -> Table:
        return self.original.corrected(self.settings.corrections)

    @lazy
    def label(self) -> str:
        if self.settings.label is not None:
            return self.table.find(self.settings.label).name
        if column := guess.class_column(self.table):
            return column.name
        raise guess.no_class_column(self.table)

    @lazy
    def labelled(self) -> Labelled:
        return Labelled(self.table, self.label, self.settings.cleaning)

    @lazy
    def measurements(self) -> list[str]:
        return guess.measurements(self.table, self.label)

    @lazy
    def features(self) -> tuple[str, ...]:
        if not self.settings.features:
            return guess.default_features(self.table, self.label)
        names = tuple(self.table.find(wanted).name for wanted in self.settings.features)
        for name in names:
            if name == self.label:
                raise Refusal("{column} is the class column. Choose another feature.", column=name)
            if names.count(name) > 1:
                raise Refusal("{column} is given twice. Name each feature once.", column=name)
        return names

    @property
    def estimated(self) -> str:
        """The feature whose mean and variance are estimated."""
        wanted = self.settings.estimated or self.label
        return wanted if wanted in self.table.columns and wanted != self.label else self.features[0]

    @property
    def dataset(self) -> Dataset:
        return self.using(self.features)

    @property
    def overview(self) -> Dataset:
        """Every measurement at once, for the record of doubtful cells."""
        names = {*self.measurements, *self.features}
        columns = (column for name, column in self.table.columns.items() if name in names)
        return self.using([column.name for column in columns if not len(column.numbers.undecided)])

    def using(self, features: Sequence[str]) -> Dataset:
        """The rows that are usable for these features."""
        key = tuple(features)
        if key not in self._datasets:
            if len(self._datasets) >= MAX_DATASETS:
                self._datasets.clear()
            self._datasets[key] = Dataset(self.labelled, key)
        return self._datasets[key]

    @lazy
    def _datasets(self) -> dict[tuple[str, ...], Dataset]:
        return {}

    def remembered(self, key: object, compute: Callable[[], Result]) -> Result:
        """A costly result, kept while the cleaned table stays. `key` holds all else."""
        results, name = self._results, repr(key)
        if name not in results:
            size = sum(getattr(kept, "nbytes", 0) for kept in list(results.values()))
            if len(results) >= MAX_RESULTS or size > MAX_RESULT_BYTES:
                results.clear()
            found: Result = results.setdefault(name, compute())
            return found
        kept: Result = results[name]
        return kept

    @lazy
    def _results(self) -> dict[str, Any]:
        return {}

    @lazy
    def test_table(self) -> Table:
        return read_table(self.test_files, Reading(decimal=self.settings.reading.decimal))

    @lazy
    def test(self) -> Dataset | None:
        if not self.test_files:
            return None
        return held_out(self.test_table, self.dataset, self.settings.test_classes)
