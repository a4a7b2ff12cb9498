"""Files + Settings -> the data that every result starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from .language import Refusal
from .lazy import lazy
from .settings import Settings
from .stats.arrays import Flags
from .tables.cleaning.dataset import Dataset
from .tables.cleaning.holdout import held_out
from .tables.cleaning.labelled import Labelled
from .tables.cleaning.split import Condition, Split, split_of
from .tables.formats.file import File
from .tables.layout import class_guess, feature_guess
from .tables.layout.reading import Reading, code_page_of, read_like, read_table
from .tables.layout.table import Table

ALL_FEATURES = "all"

# A Study is computed in stages. Changing a setting discards the stage that lists it, and all
# later ones.
_STAGES = {
    "original": ["reading"],
    "test_table": [],
    "table": ["corrections"],
    "split": ["test_where", "test_share", "seed"],
    "label_choices": [],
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
        """A test file takes the place of any rows that the user has set aside."""
        if files and (self.settings.test_where or self.settings.test_share):
            return self.changed(test_where="", test_share=None).tested_on(files)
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

    @property
    def reading(self) -> Reading:
        """The reading with its encoding written in, so that another language reads the same."""
        reading = self.settings.reading
        return replace(reading, encoding=reading.encoding or code_page_of(self.original))

    @lazy
    def split(self) -> Split | None:
        """Which of the table's own rows are set aside for testing."""
        settings = self.settings
        return split_of(self.table, settings.test_where, settings.test_share, settings.seed)

    @property
    def _split_columns(self) -> list[str]:
        return [self.split.column] if isinstance(self.split, Condition) else []

    @lazy
    def label_choices(self) -> list[str]:
        """The columns that could hold the class, the likeliest first."""
        return [c.name for c in class_guess.class_columns(self.table, self._split_columns)]

    @lazy
    def label(self) -> str:
        if self.settings.label is not None:
            return self.table.find(self.settings.label).name
        if not self.label_choices:
            raise class_guess.no_class_column(self.table)
        return self.label_choices[0]

    @property
    def runner_up(self) -> str | None:
        """Where the class column is the likeliest one, the next that is not also a measurement."""
        if self.label_choices[:1] != [self.label]:
            return None
        return next((n for n in self.label_choices[1:] if n not in self.measurements), None)

    @lazy
    def labelled(self) -> Labelled:
        return Labelled(self.table, self.label, self.settings.cleaning, self.split)

    @lazy
    def measurements(self) -> list[str]:
        return feature_guess.measurements(self.table, self.label, self._split_columns)

    @property
    def usual_features(self) -> tuple[str, ...]:
        return feature_guess.default_features(self.table, self.label, self.measurements)

    @lazy
    def features(self) -> tuple[str, ...]:
        if not self.settings.features:
            return self.usual_features
        if self.settings.features == (ALL_FEATURES,) and ALL_FEATURES not in self.table.columns:
            return tuple(self.measurements) or self.usual_features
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
    def rows_in_use(self) -> Flags:
        """The table's rows that are trained or tested on."""
        return self.labelled.has_class & self.labelled.usable(self.features)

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
        return self.read_beside(self.test_files)

    def read_beside(self, files: Sequence[File]) -> Table:
        """Read rows to test on or to score."""
        return read_like(files, self.original, self.settings.reading)

    @property
    def has_test(self) -> bool:
        return bool(self.test_files) or self.test is not None

    @lazy
    def test(self) -> Dataset | None:
        """The rows of the test files if there are any; otherwise the rows that are set aside."""
        if not self.test_files:
            set_aside = Dataset(self.labelled, self.features, set_aside=True)
            return set_aside if self.split and len(set_aside.used) else None
        if self.settings.test_where or self.settings.test_share:
            raise Refusal("Test on a file or on rows that are set aside, not on both.")
        return held_out(self.test_table, self.dataset, self.settings.test_classes)
