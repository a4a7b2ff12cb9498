"""Table + Cleaning -> Dataset: the rows in use, and the record of all the others."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal, Text
from ..lazy import lazy
from ..stats.arrays import Flags, Floats, Integers
from ..stats.fitting import Sample
from ..stats.moments import Moments
from . import outliers
from .cells import NUMBER, number_text
from .column import Column
from .labels import Labels, read_labels
from .reasons import Reason
from .table import Table

WHOLE_ROW = ""
PARALLEL_ROWS = 100_000


@dataclass(frozen=True)
class Cleaning:
    """The user's decisions about rows and classes. Rows are indices into the table."""

    keep_wild: bool = False
    drop_unusual: bool = False
    dropped: frozenset[int] = frozenset()
    restored: frozenset[int] = frozenset()  # kept although wild, unusual or taken for no data
    renames: Mapping[str, str | None] = field(default_factory=dict)  # None switches a class off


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


class Screened(NamedTuple):
    values: Floats
    reasons: NDArray[np.uint8]  # why a cell leaves its row out, else 0
    suspect: NDArray[np.uint8]  # WILD or UNUSUAL whether or not the row is kept, else 0


def require_decided(table: Table, name: str) -> None:
    column = table.columns[name]
    if len(undecided := column.numbers.undecided):
        raise Refusal(
            "In row {row} of {column}, the comma in {value} could be a decimal mark or a "
            "thousands separator. Say which is the decimal mark (--decimal point or comma).",
            row=int(table.rows[undecided[0]]),
            column=name,
            value=column.cells.text(undecided[0]),
        ).asking("decimal")


class Labelled:
    """A table whose class column is known. Each column is screened once, when first used."""

    def __init__(
        self, table: Table, label: str, cleaning: Cleaning, known: Mapping[str, str] | None = None
    ) -> None:
        self.table, self.label, self.cleaning = table, label, cleaning
        self.skipped = table.skipped.copy()
        self.skipped[list(cleaning.restored)] = 0
        self.skipped[list(cleaning.dropped)] = Reason.BY_HAND
        data = self.skipped == 0
        self.labels: Labels = read_labels(table.columns[label], data, cleaning.renames, known)
        self.in_class: Flags = data & (self.labels.codes >= 0)
        self._screened: dict[str, Screened] = {}

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels.classes

    @lazy
    def groups(self) -> list[Integers]:
        codes = self.labels.codes
        return [np.flatnonzero((codes == c) & self.in_class) for c in range(len(self.classes))]

    def screen(self, names: Sequence[str]) -> None:
        """Screen several long columns side by side."""
        if len(self.table) > PARALLEL_ROWS and self.groups:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(self.screened, names))

    def screened(self, name: str) -> Screened:
        if name not in self._screened:
            self._screened[name] = self._screen(self.table.columns[name])
        return self._screened[name]

    def usable(self, names: Sequence[str]) -> Flags:
        """The rows that have a usable number in each of these columns, whatever their label."""
        usable = np.ones(len(self.table), dtype=bool)
        for name in names:
            usable &= self.screened(name).reasons == 0
        return usable

    def _screen(self, column: Column) -> Screened:
        require_decided(self.table, column.name)
        values, reasons, _ = column.numbers
        suspect = np.zeros(len(values), dtype=np.uint8)
        for group in self.groups:
            members = values.take(rows := group)
            if (unread := np.isnan(members)).any():
                rows, members = rows[~unread], members[~unread]
            if (wild := outliers.wild(members)).any():
                suspect[rows[wild]] = Reason.WILD
                rows, members = rows[~wild], members[~wild]
            suspect[rows[outliers.unusual(members)]] = Reason.UNUSUAL
        leaves = (suspect == Reason.WILD) & (not self.cleaning.keep_wild)
        leaves |= (suspect == Reason.UNUSUAL) & self.cleaning.drop_unusual
        leaves[list(self.cleaning.restored)] = False
        return Screened(values, reasons + suspect * leaves, suspect)


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a class and a usable number for every feature."""

    labelled: Labelled
    features: tuple[str, ...]

    @property
    def table(self) -> Table:
        return self.labelled.table

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labelled.classes

    @lazy
    def used(self) -> Integers:
        """Indices into the table."""
        self.labelled.screen(self.features)
        return np.flatnonzero(self.labelled.in_class & self.labelled.usable(self.features))

    @lazy
    def X(self) -> Floats:
        """Shape (rows, features)."""
        columns = np.empty((len(self.features), len(self.used)))
        for name, column in zip(self.features, columns, strict=True):
            self.labelled.screened(name).values.take(self.used, out=column, mode="clip")
        return columns.T

    @lazy
    def codes(self) -> Integers:
        """Each row's class, as an index into `classes`."""
        return self.labelled.labels.codes[self.used].astype(np.intp)

    @property
    def y(self) -> NDArray[np.str_]:
        """Each row's class name."""
        return np.array(self.classes)[self.codes]

    @lazy
    def groups(self) -> list[Integers]:
        """For each class, its rows of X."""
        return [np.flatnonzero(self.codes == code) for code in range(len(self.classes))]

    @property
    def counts(self) -> Integers:
        return np.array([len(group) for group in self.groups], dtype=np.intp)

    @property
    def sample(self) -> Sample:
        return Sample(self.X, self.groups, np.array(self.classes), self.features)

    @lazy
    def moments(self) -> Moments:
        if not len(self.used):
            raise self.empty()
        if self.counts.min() < 2:
            raise Refusal(
                "Class {name} has fewer than two rows with a number in {columns}. Add rows, "
                "choose other features, or switch the class off.",
                name=self.classes[self.counts.argmin()],
                columns=self.features,
            )
        return Moments.of(self.X, self.groups)

    @lazy
    def repeated(self) -> int:
        """How many rows equal an earlier one in class and features."""
        return len(self.X) - len(np.unique(self.fingerprints))

    @lazy
    def fingerprints(self) -> NDArray[np.uint64]:
        """A 64-bit hash of each row's class and features."""
        hashes = np.array([hash(name) for name in self.classes]).view(np.uint64)[self.codes]
        for bits in (self.X + 0.0).view(np.uint64).T:
            hashes = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + bits
            hashes = (hashes ^ (hashes >> np.uint64(32))) * np.uint64(0x94D049BB133111EB)
        return hashes

    @lazy
    def reasons(self) -> dict[str, NDArray[np.uint8]]:
        """By column, why each cell leaves its row out."""
        data = self.labelled.skipped == 0
        cells = {name: self.labelled.screened(name).reasons for name in self.features}
        on = self.labelled.labels.reasons != Reason.CLASS_OFF
        return {
            WHOLE_ROW: self.labelled.skipped,
            self.labelled.label: self.labelled.labels.reasons * data,
            **{name: reasons * (data & on) for name, reasons in cells.items()},
        }

    @lazy
    def suspects(self) -> dict[str, NDArray[np.uint8]]:
        """By column, the wild and unusual cells that are kept."""
        screened = {name: self.labelled.screened(name) for name in self.features}
        return {name: cells.suspect * (cells.reasons == 0) for name, cells in screened.items()}

    @property
    def left_out(self) -> list[Note]:
        """Every cell, in the columns in use, that leaves its row out."""
        return list(self.notes(self.reasons))

    def empty(self) -> Refusal:
        """Why no row is usable."""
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
        for index in np.flatnonzero(np.logical_or.reduce(list(reasons.values()))):
            for column, codes in reasons.items():
                if codes[index]:
                    yield self.note(int(index), column, Reason(codes[index]).text)

    def tidied(self) -> Iterator[Note]:
        """A note for each cell that is read as something other than what it says."""
        labelled = self.labelled
        cells = self.table.columns[labelled.label].cells
        respelled = cells.where(lambda text: text not in self.classes) & labelled.in_class
        for index in np.flatnonzero(respelled):
            name = self.classes[labelled.labels.codes[index]]
            yield self.note(int(index), labelled.label, Text("read as {value}", value=name))
        for name in self.features:
            column = self.table.columns[name]
            readable = labelled.in_class & (column.numbers.reasons == 0)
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
