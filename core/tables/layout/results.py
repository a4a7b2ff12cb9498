"""Results that someone worked out on the sheet: totals, means, and small tables of them.

A word such as "Max" proves nothing by itself, since a student or a note may have it. A row is a
result if its numbers are statistics of the other rows, or if such a word is its caption.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Floats, Integers
from ...base.progress import each
from ..cells import BLANK
from ..limits import MAX_CLASSES
from ..numbers import is_number
from ..reasons import Reason
from ..spelling import spellings
from ..vocabulary import ALSO_NAMES, MISSING, SUMMARY_CAPTION, SUMMARY_TITLE, fold
from .column import Column
from .roles import holds_labels

FEWEST_ROWS = 4  # of data from which results could be worked out
SMALL_TABLE = 15  # rows
MOST_SMALL_TABLES = 20
MOST_LABEL_COLUMNS = 3
MOST_ROWS_FOR_MEANS = 10_000  # nobody types means right below a longer table
# A number agrees with a statistic within this many standard deviations. A person's numbers all do
# so by chance about as often as the product of their misses; below CHANCE, they are no person's.
NEAR = 0.2
CHANCE = 1e-3
MOST_COUNTED = 3  # further numbers in a row prove little, since columns go together


def result_rows(columns: Sequence[Column], rows: Integers, skipped: NDArray[np.uint8]) -> Flags:
    """`rows` are the row numbers in the sheet, and `skipped` the rows known to be no data."""
    sheet = _Sheet(columns, rows, skipped)
    found = np.zeros(len(rows), dtype=bool)
    for row, column in sheet.words.items():
        found[row] = sheet.has_caption(row, column) or sheet.are_worked_out([row])
    below_title = False
    for run in sheet.runs:
        below_title = run in sheet.small_runs and (below_title or sheet.has_own_title(run))
        if below_title or (run in sheet.small_runs and sheet.are_worked_out(run)):
            found[run.start : run.stop] = True
    found[sheet.last_results(found)] = True
    return found


def _caption(text: str) -> str:
    word = text.replace(" ", "").rstrip(":：.").lower()
    return word if len(text) < 20 and SUMMARY_CAPTION.fullmatch(word) else ""


class _Sheet:
    def __init__(
        self, columns: Sequence[Column], rows: Integers, skipped: NDArray[np.uint8]
    ) -> None:
        self.columns, self.rows, self.skipped = columns, rows, skipped
        self.filled = [column for column in columns if column.is_filled]

    @cached_property
    def labels(self) -> list[Column]:
        found = sorted(filter(holds_labels, self.filled), key=lambda column: column.is_numeric)
        return found[:MOST_LABEL_COLUMNS]

    @cached_property
    def measures(self) -> list[Column]:
        numeric = [c for c in each(self.filled) if c.is_numeric and not c.is_identifier]
        return [column for column in numeric if not holds_labels(column)] or numeric

    @cached_property
    def words(self) -> dict[int, Column]:
        """Each row that has a word such as "Average", with the first column that has one."""
        found: dict[int, Column] = {}
        # On more than a few rows, such a word is a label.
        few = min(max(len(self.rows) // 20, 2), 5)
        for column in self.columns:
            cells = column.cells
            rare = np.flatnonzero((cells.counts > 0) & (cells.counts <= few))
            if codes := [code for code in rare.tolist() if _caption(cells.texts[code])]:
                found = (
                    dict.fromkeys(np.flatnonzero(np.isin(cells.codes, codes)).tolist(), column)
                    | found
                )
        return found

    @cached_property
    def runs(self) -> list[range]:
        """The rows between empty rows, repeated headers and the starts of blocks."""
        starts = np.flatnonzero(self.skipped == Reason.REPEATED_HEADER)
        if not (self.rows[1:] > self.rows[:-1]).all() or self.rows[-1] - self.rows[0] >= len(
            self.rows
        ):
            starts = np.union1d(starts, np.flatnonzero(np.diff(self.rows) != 1) + 1)
        edges = [0, *starts[starts > 0].tolist(), len(self.rows)]
        is_spaced = len(edges) > max(len(self.rows) / 2, MOST_SMALL_TABLES)
        return [range(len(self.rows))] if is_spaced else [range(*pair) for pair in pairwise(edges)]

    @cached_property
    def small_runs(self) -> set[range]:
        longest = max(map(len, self.runs))
        limit = min(max(SMALL_TABLE, longest / 4), longest * 0.6)
        small = [run for run in self.runs if len(run) <= limit and longest >= FEWEST_ROWS]
        return {*small[:1], *small[-MOST_SMALL_TABLES:]}

    @cached_property
    def data(self) -> Flags:
        """The rows that are surely data."""
        data: Flags = self.skipped == 0
        data[list(self.words)] = False
        for run in self.small_runs:
            data[run.start : run.stop] = False
        return data

    def has_caption(self, row: int, column: Column) -> bool:
        """Whether the word leads its row, where it can be neither a name, a label nor a note."""
        place, word = self.columns.index(column), column.cells.text(row)
        before = [text for c in self.columns[:place] if (text := c.cells.text(row))]
        if len(before) > 1 or not all(map(is_number, before)):
            return False
        could_be_name = _caption(word) in ALSO_NAMES and not column.is_numeric
        at_an_end = not (self.data[row:].any() and self.data[:row].any())
        if column in self.labels:
            return not could_be_name and (column.cells.count(word) == 1 or at_an_end)
        is_labelled = any(c.cells.codes[row] != BLANK for c in self.labels)
        if column.is_filled:
            is_unlabelled = bool(self.labels) and not is_labelled
            return column.is_numeric or is_unlabelled or (at_an_end and not could_be_name)
        # In a column that is otherwise empty, it may be a note with a number of its own.
        has_own = any(not c.is_filled and c.cells.text(row) for c in self.columns[place + 1 :][:1])
        return not (before or is_labelled or has_own)

    def has_own_title(self, run: range) -> bool:
        """Whether a run starts with a title such as "Class means", or with other headings."""
        cells = [text for column in self.filled if (text := column.cells.text(run.start))]
        if not run.start or self.skipped[run.start] or any(map(is_number, cells)):
            return False
        if any(SUMMARY_TITLE.search(fold(cell)) for cell in cells):
            return True
        over_numbers = [column.cells.text(run.start) for column in self.measures]
        if len(over_numbers) > 1 and all(over_numbers) and not set(map(fold, cells)) & MISSING:
            return True
        # One of the data's own headings leads a row below, as in a table of means that is turned.
        names = {column.name for column in self.columns} - {""}
        return any(
            c.cells.text(row) in names
            for row in run[1:]
            for c in self.columns[:1]
            if not self.skipped[row]
        )

    def last_results(self, found: Flags) -> list[int]:
        """With no gap and no caption, only totals and each class's closing mean stand out."""
        end = len(found) - int(found[-1] and found[::-1].argmin())
        if end <= FEWEST_ROWS:
            return []
        totals = [c for c in self.measures if np.isfinite(c.cells.numbers[end - 1])]
        if totals and all(_is_total(column.cells.numbers[:end]) for column in totals):
            return [end - 1]
        for column in self.labels[:1] if SMALL_TABLE < end < MOST_ROWS_FOR_MEANS else ():
            labels = spellings(column.cells)[1][:end]
            repeated = np.flatnonzero(np.bincount(labels) > FEWEST_ROWS)
            last = [int(np.flatnonzero(labels == label)[-1]) for label in repeated]
            if self._are_class_means(labels, last):
                return last
        return []

    def _are_class_means(self, labels: Integers, rows: Sequence[int]) -> bool:
        """Whether each of these rows holds the mean of the rows above it that have its label."""
        chance = 1.0
        for row, column in product(rows, self.measures[:MOST_COUNTED]):
            values = column.numbers.values
            own = values[:row][(labels[:row] == labels[row]) & np.isfinite(values[:row])]
            if len(own) < FEWEST_ROWS or not abs(values[row] - own.mean()) < NEAR * own.std():
                return False
            chance *= abs(values[row] - own.mean()) / own.std()
        return chance < CHANCE**2

    def are_worked_out(self, rows: Sequence[int]) -> bool:
        """From the rows that are surely data, or from all rows above them."""
        sure, above = self.data.copy(), self.skipped == 0
        sure[list(rows)] = above[rows[0] :] = above[list(self.words)] = False
        choices = [sure] if (sure == above).all() else [sure, above]
        return any(self._chance(rows, others) < CHANCE for others in choices)

    def _chance(self, rows: Sequence[int], others: Flags) -> float:
        """How often people's numbers would be this near to statistics of the others."""
        if others.sum() < FEWEST_ROWS or not self.measures:
            return 1
        values = np.column_stack([column.numbers.values for column in self.measures])
        # Under headings of its own, a table of results may have its columns in any order.
        any_order = self.skipped[rows[0]] == Reason.REPEATED_HEADER
        chances = []
        for row in [row for row in rows if np.isfinite(values[row]).any()][: 2 * SMALL_TABLE]:
            known = np.isfinite(values[row])
            misses = (
                _miss(values[row], values[group], row in self.words, any_order)
                for group in self._groups(row, others)
            )
            miss = min(misses, default=np.inf)
            chances.append(miss ** min(known.sum(), MOST_COUNTED) if miss < NEAR else 1)
        near = sum(chance < 1 for chance in chances)
        return float(np.prod(chances)) if 2 * near >= len(chances) else 1

    def _groups(self, row: int, others: Flags) -> Iterator[Flags]:
        """The rows that a result may be about: all, or those with its label or else any label."""
        yield others
        for column in self.labels:
            index = spellings(column.cells)[1]
            present = np.unique(index[others])
            for label in [index[row]] if index[row] in present else present[:MAX_CLASSES]:
                yield others & (index == label)


def _is_total(numbers: Floats) -> bool:
    """Whether the last number is the sum of those above it, and larger than any of them."""
    if not numbers[-1] > np.fmax.reduce(numbers[:-1][:1000]):
        return False
    return bool(np.isclose(np.nansum(numbers[:-1]), numbers[-1], rtol=1e-9, atol=0))


def _miss(row: Floats, others: Floats, has_word: bool, any_order: bool) -> float:
    """How far a row is from the statistic that fits it best, in its worst column's deviations."""
    known = [column[np.isfinite(column)] for column in others.T]
    measures: list[Callable[[Floats], Any]] = [np.mean, np.sum, np.std, np.var]
    measures += [partial(np.std, ddof=1), partial(np.var, ddof=1)]
    if has_word:  # where numbers are coarse, many a person has the median or the maximum
        measures += [np.median, np.min, np.max]
    # Shape (statistics, the row's numbers, the data's columns).
    misses = np.full((len(measures), len(row), len(known)), np.inf)
    with np.errstate(over="ignore", invalid="ignore"):
        for j, values in enumerate(known):
            if len(values) > 1 and (deviation := values.std()):
                statistics = np.array([measure(values) for measure in measures])
                misses[..., j] = np.abs(statistics[:, None] - row) / deviation
    own = misses.min(axis=2) if any_order else misses.diagonal(axis1=1, axis2=2)
    return float(own[:, np.isfinite(row)].max(axis=1).min())
