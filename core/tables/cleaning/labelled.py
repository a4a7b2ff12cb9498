"""Table + Cleaning -> each row's class, and each column's usable numbers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Floats, Integers
from ...base.cores import in_blocks
from ...base.language import Refusal
from ...base.progress import each
from ..layout.column import Column
from ..layout.table import Table
from ..reasons import Reason
from . import doubtful
from .categories import Category, read_category
from .labels import LabelRules, read_labels
from .split import Split

PARALLEL_ROWS = 100_000


@dataclass(frozen=True)
class Cleaning:
    """The user's decisions about rows and classes. Rows are indices into the table.

    >>> cleaning = Cleaning(dropped=frozenset({0}), renames={"setosa": None})
    >>> open_study("data/iris.csv", cleaning=cleaning).dataset.classes
    ('versicolor', 'virginica')
    """

    keep_wild: bool = False  # also keep codes for "missing" and wild body measurements
    drop_unusual: bool = False
    dropped: frozenset[int] = frozenset()
    restored: frozenset[int] = frozenset()  # kept although doubtful or taken for no data
    renames: Mapping[str, str | None] = field(default_factory=dict)  # None switches a class off
    drop_wild: bool = False  # also leave out the wild values of all other columns
    drop_hidden: bool = False
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # codes, by column

    @property
    def switched_off(self) -> list[str]:
        return [label for label, name in self.renames.items() if not name]

    @property
    def drops_other_wild(self) -> bool:
        """A wild value is also beyond 3σ."""
        return self.drop_wild or (self.drop_unusual and not self.keep_wild)


class Screened(NamedTuple):
    values: Floats
    reasons: NDArray[np.uint8]  # why a cell leaves its row out, else 0
    suspect: NDArray[np.uint8]  # why a cell is doubtful, whether or not its row is kept; else 0


def require_decided(table: Table, name: str) -> None:
    column = table.columns[name]
    if len(undecided := column.numbers.undecided):
        raise Refusal(
            "In row {row} of {column}, the comma in {value} could be a decimal mark or a "
            "thousands separator. Say which is the decimal mark.",
            row=int(table.rows[undecided[0]]),
            column=name,
            value=column.cells.text(undecided[0]),
        ).asking("decimal")


class Labelled:
    """A table whose class column is known. Each column is screened once, when first used."""

    def __init__(
        self,
        table: Table,
        label: str,
        cleaning: Cleaning,
        split: Split | None = None,
        known: Mapping[str, str] | None = None,
        body: Collection[str] | None = None,
        categories: Collection[str] = (),
        trained: Mapping[str, Category] | None = None,
    ) -> None:
        """Columns of words are categories, and so are the columns of codes in `categories`.

        A test file is given the classes, body measurements and categories of its training data.
        """
        self._coded, self._trained = categories, trained
        self._categories: dict[str, Category] = {}
        self.table, self.label, self.cleaning, self.split = table, label, cleaning, split
        self.body = doubtful.body_columns(table, table.columns[label]) if body is None else body
        self.missing: dict[str, list[str]] = {}
        for name, codes in cleaning.missing.items():
            self.missing.setdefault(table.find(name).name, []).extend(
                map(str, np.atleast_1d(codes))
            )
        self.skipped = table.skipped.copy()
        if cleaning.drop_hidden:
            self.skipped[table.hidden] = Reason.HIDDEN
        self.skipped[list(cleaning.restored)] = 0
        self.skipped[list(cleaning.dropped)] = Reason.BY_HAND
        data = self.skipped == 0

        gaps = {"NA", "na", "null", "NULL"} & {
            t for c in table.columns.values() if c.is_numeric for t in c.cells.texts
        }
        rules = LabelRules(cleaning.renames, self.missing.get(label, ()), gaps, known)
        self.labels = read_labels(table.columns[label], data, rules)
        self.has_class: Flags = data & (self.labels.codes >= 0)
        # The rows that have a class are either set aside for testing, or left for training.
        self.tested: Flags = np.zeros(len(table), dtype=bool)
        if split:
            self.tested = split.rows_of(table, self.labels.codes, self.has_class)
        self.in_class: Flags = self.has_class & ~self.tested
        self._screened: dict[str, Screened] = {}

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels.classes

    @cached_property
    def groups(self) -> list[Integers]:
        """The rows of each class, test rows included."""
        codes = self.labels.codes
        return [np.flatnonzero((codes == c) & self.has_class) for c in range(len(self.classes))]

    def screen(self, names: Sequence[str]) -> None:
        """Screen several long columns side by side."""
        if len(self.table) > PARALLEL_ROWS and self.groups:
            in_blocks(lambda one: self.screened(names[one.start]), len(names), 1)

    def is_category(self, name: str) -> bool:
        if self._trained is not None:
            return name in self._trained
        return name in self._coded or not self.table.columns[name].is_numeric

    def category(self, name: str) -> Category:
        if name not in self._categories:
            self._categories[name] = read_category(
                self.table.columns[name],
                self.has_class,
                self.missing.get(name, ()),
                self._trained[name] if self._trained else None,
            )
        return self._categories[name]

    def screened(self, name: str) -> Screened:
        if name not in self._screened:
            self._screened[name] = self._screen(self.table.columns[name])
        return self._screened[name]

    def usable(self, names: Sequence[str]) -> Flags:
        """The rows that have a usable number in each of these columns, whatever their label."""
        usable = np.ones(len(self.table), dtype=bool)
        for name in each(names):
            usable &= self.screened(name).reasons == 0
        return usable

    def _screen(self, column: Column) -> Screened:
        if self.is_category(column.name):
            found = self.category(column.name)
            return Screened(found.values, found.reasons, np.zeros_like(found.reasons))
        require_decided(self.table, column.name)
        values, reasons, _ = column.numbers
        suspect = self._suspects(column)
        rows = np.flatnonzero(suspect != 0)
        rows = rows[np.isin(suspect[rows], self._left_out(column.name))]
        rows = rows[~np.isin(rows, list(self.cleaning.restored))]
        if len(rows):
            reasons = reasons.copy()
            reasons[rows] = suspect[rows]
        return Screened(values, reasons, suspect)

    def _suspects(self, column: Column) -> NDArray[np.uint8]:
        suspect = doubtful.missing_cells(column, self.missing.get(column.name, ()))
        values = (
            np.where(suspect, np.nan, column.numbers.values)
            if suspect.any()
            else column.numbers.values
        )
        for group in self.groups:
            members = values.take(rows := group)
            if (unread := np.isnan(members)).any():
                rows, members = rows[~unread], members[~unread]
            if (wild := doubtful.wild(members)).any():
                suspect[rows[wild]] = Reason.WILD
                rows, members = rows[~wild], members[~wild]
            if self.split:  # leaving out unusual test rows would flatter the classifier
                rows, members = rows[~self.tested[rows]], members[~self.tested[rows]]
            suspect[rows[doubtful.unusual(members)]] = Reason.UNUSUAL
        return suspect

    def _left_out(self, name: str) -> list[Reason]:
        """The kinds of doubtful cell that leave their row out in this column."""
        cleaning = self.cleaning
        drops = {
            Reason.NAMED: True,
            Reason.CODE: not cleaning.keep_wild,
            Reason.DECLARED: not cleaning.keep_wild,
            Reason.WILD: not cleaning.keep_wild if name in self.body else cleaning.drops_other_wild,
            Reason.UNUSUAL: cleaning.drop_unusual,
        }
        return [reason for reason, is_dropped in drops.items() if is_dropped]
