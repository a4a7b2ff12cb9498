"""The Dataset: the rows in use for some features, and the record of all the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Integers, in_any
from ...base.language import Refusal, Text
from ...stats.inputs import wrong_size
from ...stats.levels import Levels, level_name
from ...stats.moments import Moments
from ...stats.sample import Sample
from ..cells import NUMBER, UNSTORED, number_text
from ..layout.table import Table
from ..reasons import Reason
from ..spelling import class_key
from .labelled import Labelled

WHOLE_ROW = ""
UNSEEN = "?"  # a test row's level that no training row has


class Note(NamedTuple):
    """What happened to one cell, or to a whole row if `column` is empty."""

    file: str
    sheet: str | None
    row: int
    column: str
    value: str
    reason: Text

    @property
    def place(self) -> str:
        return f"{self.file} · {self.sheet}" if self.sheet else self.file


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a class and a usable number for every feature.

    `X` has shape (rows, features) and `y` (rows,).

    >>> load("data/iris.csv").counts.tolist()
    [50, 50, 50]
    """

    labelled: Labelled
    features: tuple[str, ...]
    set_aside: bool = False  # whether it holds the table's test rows, and not the others

    @property
    def table(self) -> Table:
        return self.labelled.table

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labelled.classes

    @cached_property
    def used(self) -> Integers:
        """Indices into the table."""
        self.labelled.screen(self.features)
        rows = self.labelled.tested if self.set_aside else self.labelled.in_class
        return np.flatnonzero(rows & self.labelled.usable(self.features))

    @property
    def offered(self) -> int:
        """How many of the table's rows it could have used."""
        tested = int(np.count_nonzero(self.labelled.tested))
        return tested if self.set_aside else len(self.table) - tested

    @cached_property
    def levels(self) -> Levels:
        """Of the features that are categories."""
        named = ((j, n) for j, n in enumerate(self.features) if self.labelled.is_category(n))
        return {j: self.labelled.category(name).levels for j, name in named}

    @property
    def X(self) -> NDArray[Any]:
        """Shape (rows, features). A category's cells are the names of its levels."""
        cells = self.values.astype(object) if self.levels else self.values
        for j, levels in self.levels.items():
            cells[:, j] = np.array([*levels, UNSEEN])[self.values[:, j].astype(np.intp)].tolist()
        return cells

    def coded(self, points: Sequence[Sequence[str | float]]) -> Floats:
        """Typed or stored points, as rows like those of `values`."""
        rows = np.empty((len(points), len(self.features)))
        for row, point in zip(rows, points, strict=True):
            if len(point) != len(row):
                raise wrong_size(len(row), len(point))
            row[:] = [self._coded(j, value) for j, value in enumerate(point)]
        return rows

    def _coded(self, column: int, value: str | float) -> float:
        if column not in self.levels:
            if isinstance(value, str):
                raise Refusal("{word} is not a number.", word=value)
            return value
        name, levels = level_name(value), self.levels[column]
        places = self.labelled.category(self.features[column]).places
        if (place := levels.index(name) if name in levels else places.get(class_key(name))) is None:
            raise Refusal(
                "{feature} has no level {name}. Choose from: {names}.",
                feature=self.features[column],
                name=name,
                names=levels,
            )
        return place

    @cached_property
    def values(self) -> Floats:
        """As X, but all numbers: a category's cells are indices into its levels."""
        columns = np.empty((len(self.features), len(self.used)))
        for name, column in zip(self.features, columns, strict=True):
            self.labelled.screened(name).values.take(self.used, out=column, mode="clip")
        return columns.T

    @cached_property
    def codes(self) -> Integers:
        """Each row's class, as an index into `classes`."""
        return self.labelled.labels.codes[self.used].astype(np.intp)

    @property
    def y(self) -> NDArray[np.str_]:
        """Each row's class name."""
        names: NDArray[np.str_] = np.array(self.classes)[self.codes]
        return names

    @cached_property
    def groups(self) -> list[Integers]:
        """For each class, its rows of X."""
        return [np.flatnonzero(self.codes == code) for code in range(len(self.classes))]

    @property
    def counts(self) -> Integers:
        return np.array([len(group) for group in self.groups], dtype=np.intp)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.values, self.groups, np.array(self.classes), self.features, self.levels)

    @cached_property
    def moments(self) -> Moments:
        if not len(self.used):
            raise self.empty()
        if self.counts.min() < 2:
            raise Refusal(
                "Class {name} has fewer than two rows with a number in {columns}. Add rows, "
                "choose other features, or switch the class off.",
                name=self.classes[self.counts.argmin()],
                columns=self.features,
            ).about_small_class(self.classes[self.counts.argmin()])
        return self.sample.moments

    @cached_property
    def repeated(self) -> int:
        """How many rows equal an earlier one in class and features."""
        return len(self.used) - len(np.unique(self.fingerprints(self.features)))

    def fingerprints(self, columns: Sequence[str]) -> NDArray[np.uint64]:
        """A 64-bit hash of each row's class and its numbers in these columns."""
        hashes = np.array([hash(name) for name in self.classes]).view(np.uint64)[self.codes]
        for name in columns:
            is_level = name in self.features and self.labelled.is_category(name)
            cells = self.labelled.category(name) if is_level else self.table.columns[name].numbers
            bits = (cells.values[self.used] + 0.0).view(np.uint64)
            hashes = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + bits
            hashes = (hashes ^ (hashes >> np.uint64(32))) * np.uint64(0x94D049BB133111EB)
        return hashes

    @cached_property
    def reasons(self) -> dict[str, NDArray[np.uint8]]:
        """By column, why each cell leaves its row out. The test rows' cells are among them."""
        if self.set_aside:  # the record of the training rows lists them
            return {WHOLE_ROW: np.zeros(len(self.table), dtype=np.uint8)}
        data = self.labelled.skipped == 0
        cells = {name: self.labelled.screened(name).reasons for name in self.features}
        on = self.labelled.labels.reasons != Reason.CLASS_OFF
        return {
            WHOLE_ROW: self.labelled.skipped,
            self.labelled.label: self.labelled.labels.reasons * data,
            **{name: reasons * (data & on) for name, reasons in cells.items()},
        }

    @cached_property
    def suspects(self) -> dict[str, NDArray[np.uint8]]:
        """By column, the doubtful and unusual cells that are kept."""
        screened = {name: self.labelled.screened(name) for name in self.features}
        return {name: np.where(cells.reasons, 0, cells.suspect) for name, cells in screened.items()}

    @property
    def left_out(self) -> list[Note]:
        """Every cell, in the columns in use, that leaves its row out."""
        return list(self.notes(self.reasons))

    def empty(self) -> Refusal:
        """Why no row is usable."""
        names = (self.labelled.label, *self.features)
        if unstored := [n for n in names if self.table.columns[n].cells.count(UNSTORED)]:
            return unstored_formulas(unstored)
        if not self.classes and self.labelled.cleaning.renames:
            return Refusal("Every class is switched off. Switch at least two on.")
        if not self.classes:
            return Refusal(
                "{column} has no label that occurs twice. Choose the column that holds the class.",
                column=self.labelled.label,
            )
        return Refusal(
            "No row has a class and a number in {columns}. Choose other features.",
            columns=self.features,
        )

    def notes(self, reasons: Mapping[str, NDArray[np.uint8]]) -> Iterator[Note]:
        """A note for each nonzero reason, in the order of the rows."""
        for index in np.flatnonzero(in_any(reasons.values())):
            for column, codes in reasons.items():
                if codes[index]:
                    yield self.note(int(index), column, Reason(codes[index]).text)

    def tidied(self) -> Iterator[Note]:
        """A note for each cell that is read as something other than what it says."""
        if self.set_aside:
            return
        labelled = self.labelled
        cells = self.table.columns[labelled.label].cells
        respelled = cells.where(lambda text: text not in self.classes) & labelled.has_class
        for index in np.flatnonzero(respelled):
            name = self.classes[labelled.labels.codes[index]]
            yield self.note(int(index), labelled.label, Text("read as {value}", value=name))
        for name in filterfalse(labelled.is_category, self.features):
            column = self.table.columns[name]
            readable = labelled.has_class & (column.numbers.reasons == 0)
            for index in np.flatnonzero(readable & (column.cells.codes != NUMBER)):
                value = number_text(column.numbers.values[index])
                if column.cells.text(index) != value:
                    yield self.note(int(index), name, Text("read as {value}", value=value))

    def note(self, index: int, column: str, reason: Text) -> Note:
        table = self.table
        origin = table.origins[table.parts[index]]
        if column == WHOLE_ROW:
            texts = (
                c.cells.text(index) for n, c in table.columns.items() if n != table.part_column
            )
            value = " ".join(islice(filter(None, texts), 8))
        else:
            value = table.columns[column].cells.text(index)
        return Note(origin.file, origin.sheet, int(table.rows[index]), column, value, reason)


def unstored_formulas(columns: Sequence[str]) -> Refusal:
    return Refusal(
        "{columns} has formulas whose values the file does not hold. Open it in Excel or WPS, and "
        "save it again.",
        columns=columns,
    )
