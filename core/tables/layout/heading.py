"""Finding the header among a sheet's first rows, and the column names that it gives."""

from collections import Counter
from functools import cached_property
from statistics import median

from ...base.progress import each
from ..numbers import is_number
from ..units import UNITS
from ..vocabulary import MISSING, fold, visible

FEWEST_WORD_ROWS = 4
RUN = 3  # the data is taken to start where this many rows in succession hold numbers


class Head:
    """The first rows that are not empty, as text."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.columns = range(len(rows[0]) if rows else 0)
        self.numeric = [[is_number(cell) for cell in row] for row in each(rows)]
        self.numbers = [sum(row) for row in self.numeric]  # in each row
        self.filled = [sum(map(bool, row)) for row in rows]
        self.with_numbers = [row for row, count in enumerate(self.numbers) if count]

    @cached_property
    def measures(self) -> list[int]:
        """The columns that mostly hold numbers."""
        rows = self.with_numbers
        return [j for j in self.columns if 2 * sum(self.numeric[r][j] for r in rows) > len(rows)]

    @cached_property
    def data_start(self) -> int:
        usual = median(self.numbers[row] for row in self.with_numbers)

        def is_data(row: int) -> bool:
            words = sum(bool(self.rows[row][j]) and not self.numeric[row][j] for j in self.measures)
            return 2 * self.numbers[row] >= usual and self.numbers[row] > words

        flags = [is_data(row) for row in each(range(len(self.rows)))]
        return next(
            (r for r in self.with_numbers if all(flags[r : r + RUN])), self.with_numbers[-1]
        )

    @cached_property
    def _values(self) -> list[Counter[str]]:
        return [Counter(row[j] for row in self.rows[self.data_start :]) for j in self.columns]

    def _headings(self, row: int) -> list[int]:
        """The columns in which a row has a word that is not among that column's values."""
        cells = self.rows[row]
        repeats = self.rows[self.data_start :].count(cells)  # as on each printed page
        return [
            j
            for j, cell in enumerate(cells)
            if cell and not self.numeric[row][j] and fold(cell) not in MISSING
            if self._values[j][cell] <= repeats
        ]

    @cached_property
    def _numbered(self) -> bool:
        """Whether the first row is 0, 1, 2 and so on: what pandas writes over unnamed columns."""
        cells = [cell for cell in self.rows[0] if cell]
        return len(cells) > 2 and cells == [str(j) for j in range(len(cells))]

    def _all_measured(self, row: int) -> bool:
        return bool(self.measures) and all(self.numeric[row][j] for j in self.measures)

    def _has_label(self, row: int) -> bool:
        """Whether a row holds a word that fills much of its column, such as a class."""
        words = (j for j in self.columns if self.rows[row][j] and not self.numeric[row][j])
        often = max((len(self.rows) - self.data_start) / 10, self.rows.count(self.rows[row]))
        return any(self._values[j][self.rows[row][j]] > often for j in words)

    @cached_property
    def _full_rows(self) -> list[int]:
        width = median(self.filled) if self.rows else 0
        return [row for row, count in enumerate(self.filled) if count >= max(width, 2)]

    @cached_property
    def _categories(self) -> dict[int, Counter[str]]:
        """The columns in which a few words repeat, with how often each occurs."""
        counts = [Counter(self.rows[row][j] for row in self._full_rows) for j in self.columns]
        most = len(self._full_rows) / 2 + 1
        return {
            j: own for j, own in enumerate(counts) if 2 <= len(own) <= most and 2 * own[""] < most
        }

    @property
    def is_words(self) -> bool:
        """Whether it is a table of categories, in which most rows have no number."""
        is_table = len(self._full_rows) >= max(FEWEST_WORD_ROWS, len(self.rows) / 2)
        return (
            2 * len(self.with_numbers) < len(self.rows) and is_table and len(self._categories) > 1
        )

    def header(self) -> range:
        """The rows that name the columns; empty if the data has no header."""
        if self.is_words:
            row, columns = self._full_rows[0], self._categories
            repeats = self.rows.count(self.rows[row])
            is_new = sum(own[self.rows[row][j]] <= repeats for j, own in columns.items())
            return range(row, row + 1) if 2 * is_new > len(columns) else range(0)
        if self._numbered:
            return range(1)
        width = median(self.filled[row] for row in self.with_numbers)
        headings = [self._headings(row) for row in range(self.data_start)]
        # Below a complete row of data, words in place of numbers are a slip, not a header.
        complete = (
            r for r in self.with_numbers if self.filled[r] >= width and self._all_measured(r)
        )
        candidates = [
            row
            for row, columns in enumerate(headings[: next(complete, len(headings))])
            if not self.rows[row][0].startswith("@") and not self._has_label(row)
            if set(columns) & set(self.measures) or (columns and not self.measures)
            if len(columns) >= 2 or self.filled[row] >= width  # a title has one cell
        ]
        if not candidates:
            return range(0)
        best = max(candidates, key=lambda row: (len(headings[row]), row))
        # A header may take two rows: merged group titles above the names, or units below them.
        if (below := best + 1) < self.data_start and (
            len(headings[below]) == self.filled[below] > 1
            or all(_unit(cell) for cell in self.rows[below] if cell)
        ):
            return range(best, below + 1)
        above = best - 1
        return range(above if above in candidates and not self.numbers[above] else best, best + 1)

    def names(self, header: range) -> list[str]:
        names = ["" for _column in self.columns]
        for row in () if self._numbered else header:
            for j, cell in enumerate(map(visible, self.rows[row])):
                if names[j] and _unit(cell):
                    names[j] += f" ({_unit(cell)})"
                elif cell:
                    names[j] = cell
        names[0] = names[0].removeprefix("#").strip()
        return names


def _unit(cell: str) -> str:
    unit = fold(cell).strip("()[]")
    return unit if unit in UNITS else ""
