"""Files + Settings -> the data that every result starts from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from ..base.arrays import Flags
from ..base.declared import checked_fields
from ..base.language import Refusal
from ..features.projections import WEIGHED_BY_PRIORS
from ..stats.priors import Priors
from ..tables.cells import UNSTORED
from ..tables.cleaning.dataset import Dataset, unstored_formulas
from ..tables.cleaning.holdout import held_out
from ..tables.cleaning.labelled import Labelled
from ..tables.cleaning.split import Condition, Split, split_of
from ..tables.formats.file import File
from ..tables.layout import class_guess, feature_guess
from ..tables.layout.reading import Reading, code_page_of, read_like, read_table
from ..tables.layout.table import Table
from ..tables.limits import limits
from .settings import STAGES, Settings, Stage

ALL_FEATURES = "all"

# What a Study computes and keeps, with the last stage of settings that each part depends on.
_PARTS = {
    "original": Stage.READING,
    "test_table": Stage.READING,
    "table": Stage.CORRECTIONS,
    "split": Stage.SPLIT,
    "label_choices": Stage.SPLIT,
    "label": Stage.LABEL,
    "category_choices": Stage.LABEL,
    "measurements": Stage.CLEANING,
    "labelled": Stage.CLEANING,
    "_datasets": Stage.CLEANING,
    "_results": Stage.CLEANING,
    "features": Stage.FEATURES,
    "test": Stage.TEST,
}

MAX_DATASETS = 32
MAX_RESULTS = 256
MAX_RESULT_BYTES = 100_000_000


@dataclass(frozen=True, eq=False)
class Study:
    """Files and settings. Each part is computed on first use, or raises `Refusal`."""

    files: tuple[File, ...]
    settings: Settings
    test_files: tuple[File, ...] = ()

    def changed(self, **changes: Any) -> Study:
        """The same files under other settings, keeping the parts that those do not affect."""
        changes = {n: v for n, v in changes.items() if v is not getattr(self.settings, n, self)}
        changes = checked_fields(Settings, changes)
        study = replace(self, settings=replace(self.settings, **changes))
        stages = [
            STAGES[name] for name, value in changes.items() if value != getattr(self.settings, name)
        ]
        first = min(stages, default=Stage.VIEW)
        vars(study).update(
            {n: part for n, part in [*vars(self).items()] if _PARTS.get(n, first) < first}
        )
        return study

    def tested_on(self, files: tuple[File, ...]) -> Study:
        """A test file takes the place of any rows that the user has set aside."""
        if files and (self.settings.test_where or self.settings.test_share):
            return self.changed(test_where="", test_share=None).tested_on(files)
        study = replace(self, settings=replace(self.settings, test_classes={}), test_files=files)
        vars(study).update({s: v for s, v in vars(self).items() if s in _PARTS and "test" not in s})
        return study

    def afresh(self) -> Study:
        """A copy that shares the table as read, and none of the results."""
        study = Study((*self.files,), self.settings)
        vars(study)["original"] = self.original
        return study

    @cached_property
    def original(self) -> Table:
        return read_table(self.files, self.settings.reading)

    @cached_property
    def table(self) -> Table:
        return self.original.corrected(self.settings.corrections)

    @property
    def reading(self) -> Reading:
        """The reading with its encoding written in, so that another language reads the same."""
        reading = self.settings.reading
        return replace(reading, encoding=reading.encoding or code_page_of(self.original))

    @cached_property
    def split(self) -> Split | None:
        """Which of the table's own rows are set aside for testing."""
        settings = self.settings
        return split_of(self.table, settings.test_where, settings.test_share, settings.seed)

    @property
    def _split_columns(self) -> list[str]:
        return [self.split.column] if isinstance(self.split, Condition) else []

    @cached_property
    def label_choices(self) -> list[str]:
        """The columns that could hold the class, the likeliest first."""
        found = class_guess.class_columns(self.table, self._split_columns)
        return [column.name for column in found or class_guess.class_columns(self.table)]

    @cached_property
    def label(self) -> str:
        if self.settings.label is not None:
            return self.table.find(self.settings.label).name
        if not self.label_choices:
            unstored = [n for n, c in self.table.columns.items() if c.cells.count(UNSTORED)]
            raise (
                unstored_formulas(unstored) if unstored else class_guess.no_class_column(self.table)
            )
        return self.label_choices[0]

    @property
    def runner_up(self) -> str | None:
        """Where the class column is the likeliest one, the next that is not also a measurement."""
        if self.label_choices[:1] != [self.label]:
            return None
        return next((n for n in self.label_choices[1:] if n not in self.measurements), None)

    @cached_property
    def labelled(self) -> Labelled:
        settings = self.settings
        return Labelled(
            self.table, self.label, settings.cleaning, self.split, categories=settings.categories
        )

    @cached_property
    def measurements(self) -> list[str]:
        ignored = [*self._split_columns, *self.settings.categories]
        names = feature_guess.measurements(self.table, self.label, ignored)
        # Beside columns of words, a row counter is no measurement even in a small table.
        only_counters = all(self.table.columns[name].is_identifier for name in names)
        return [] if only_counters and self.category_choices else names

    @cached_property
    def category_choices(self) -> list[str]:
        return feature_guess.category_columns(self.table, self.label, self._split_columns)

    @property
    def usual_features(self) -> tuple[str, ...]:
        """A table with no measurement starts with all of its categories."""
        wanted = {*self.category_choices, *self.settings.categories} - {self.label}
        if wanted and not self.measurements:
            return tuple(name for name in self.table.columns if name in wanted)
        return feature_guess.default_features(self.table, self.label, self.measurements)

    @cached_property
    def features(self) -> tuple[str, ...]:
        if not self.settings.features:
            return self.usual_features
        if self.settings.features == (ALL_FEATURES,) and ALL_FEATURES not in self.table.columns:
            wanted = {*self.measurements, *self.settings.categories} - {self.label}
            if self.measurements and self.settings.categories:
                return tuple(name for name in self.table.columns if name in wanted)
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
        wanted = [self.settings.estimated or "", *self.features, *self.measurements]
        usable = (name for name in wanted if name in self.table.columns and name != self.label)
        for name in self.numeric(usable):
            return name
        raise Refusal(
            "Every feature is a category, so there is no mean or variance to estimate. The "
            "conditional tables are on Classify."
        )

    def numeric(self, names: Iterable[str]) -> list[str]:
        """Those of these columns that are no categories."""
        return [name for name in names if not self.labelled.is_category(name)]

    @property
    def priors(self) -> Priors | Mapping[str, float]:
        """As set. Classes that are switched off keep theirs, and the others are scaled up."""
        priors, off = self.settings.priors, self.settings.cleaning.switched_off
        if isinstance(priors, str) or not priors.keys() & off:
            return priors
        if (rest := 1 - sum(priors.get(name, 0) for name in off)) <= 0:
            return "empirical"
        if priors.keys() >= set(self.labelled.classes):  # typed priors may miss a sum of 1
            rest = sum(prior for name, prior in priors.items() if name not in off)
        return {name: prior / rest for name, prior in priors.items() if name not in off}

    @property
    def dataset(self) -> Dataset:
        return self.using(self.features)

    @property
    def rows_in_use(self) -> Flags:
        """The table's rows that are trained or tested on."""
        return self.labelled.has_class & self.labelled.usable(self.features)

    @property
    def all_measurements(self) -> Dataset:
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

    @cached_property
    def _datasets(self) -> dict[tuple[str, ...], Dataset]:
        return {}

    def remembered[Result](
        self, name: object, stage: Stage, compute: Callable[[], Result]
    ) -> Result:
        """Compute a result once, and reuse it until a setting of that stage or before changes."""
        # The results are kept with the cleaned table, so earlier settings need not be in the key.
        settings = [
            v for n, v in vars(self.settings).items() if Stage.CLEANING < STAGES[n] <= stage
        ]
        if stage >= Stage.FIT and self.settings.project in WEIGHED_BY_PRIORS:
            settings.append(self.settings.priors)
        results, key = self._results, repr((name, settings, hash(self.test_files)))
        if (kept := results.get(key, results)) is results:
            kept = compute()
            size = sum(getattr(each, "nbytes", 0) for each in [kept, *results.values()])
            if len(results) >= MAX_RESULTS or size > min(MAX_RESULT_BYTES, limits.budget // 10):
                results.clear()
            results[key] = kept
        return cast(Result, kept)

    @cached_property
    def _results(self) -> dict[str, Any]:
        return {}

    @cached_property
    def test_table(self) -> Table:
        return self.read_beside(self.test_files)

    def read_beside(self, files: Sequence[File]) -> Table:
        """Read rows to test on or to score."""
        return read_like(files, self.original, self.settings.reading)

    @property
    def has_test(self) -> bool:
        return bool(self.test_files) or self.test is not None

    @cached_property
    def test(self) -> Dataset | None:
        """The rows of the test files if there are any; otherwise the rows that are set aside."""
        if not self.test_files:
            set_aside = Dataset(self.labelled, self.features, set_aside=True)
            return set_aside if self.split and len(set_aside.used) else None
        if self.settings.test_where or self.settings.test_share:
            raise Refusal("Test on a file or on rows that are set aside, not on both.")
        return held_out(self.test_table, self.dataset, self.settings.test_classes)
