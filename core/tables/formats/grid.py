"""What every reader gives: the cells of one sheet, before anything is known about its layout."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from ...base.arrays import Integers
from ...base.language import Refusal
from ...base.progress import each
from ..cells import Cells


class Declared(NamedTuple):
    """What a format such as SPSS's states about one column."""

    name: str = ""
    legend: tuple[tuple[str, str], ...] = ()  # each code with its label
    missing: frozenset[str] = frozenset()  # the codes that stand for no value
    is_scale: bool = False  # whether its labels show that it is a scale, and so no class


@dataclass(frozen=True, eq=False)
class Grid:
    sheet: str | None
    columns: Sequence[Cells]
    rows: Integers  # the row numbers that Excel or a text editor shows
    first_column: int = 1  # the number of the first of `columns`
    hidden: Sequence[range] = ()  # the numbers of rows that are hidden or filtered out
    declared: Sequence[Declared] = ()  # if given, the grid holds data alone, with no header
    turned: bool = False  # whether each of its rows is a column in the file
    refusal: Refusal | None = None  # why a sheet was not read; it then has no columns
    # For text files:
    encoding: str | None = None
    delimiter: str | None = None
    misaligned: Sequence[int] = ()  # rows whose cells may be in the wrong columns
    lines: Mapping[int, str] = field(default_factory=dict)  # the first rows, before they were cut

    @classmethod
    def of(
        cls,
        sheet: str | None,
        rows: Iterable[Sequence[object]],
        merged: Iterable[tuple[int, int, int]] = (),
        hidden: Sequence[range] = (),
    ) -> Self:
        """`merged` holds the first row, last row and column, from 0, of cells that span rows."""
        # One long list of all cells spares the garbage collector a list for each row.
        cells: list[object] = []
        filled, width = [], 0
        for number, row in enumerate(rows, 1):
            if any(row) or row.count("") < len(row):
                if len(row) > width:
                    cells, width = _widened(cells, width, len(row)), len(row)
                filled.append(number)
                cells += row if len(row) == width else [*row, *[""] * (width - len(row))]
        columns = [cells[j::width] for j in range(width)]
        numbers = np.array(filled, np.intp)
        for first, last, j in merged:
            start, stop = numbers.searchsorted([first + 1, last + 2])
            if 0 <= j < len(columns) and first + 1 in numbers[start : start + 1]:
                columns[j][start:stop] = [columns[j][start]] * (stop - start)
        return cls(sheet, [Cells.of(column) for column in each(columns)], numbers, hidden=hidden)

    @classmethod
    def refused(cls, sheet: str | None, refusal: Refusal) -> Self:
        return cls(sheet, [], np.empty(0, np.intp), refusal=refusal)

    def turn(self) -> Grid:
        """The same cells, with rows as columns."""
        height, width = len(self.rows), len(self.columns)
        every = Cells.stack(self.columns)
        return replace(
            self,
            columns=[every.take(np.arange(width) * height + row) for row in range(height)],
            rows=np.arange(width) + self.first_column,
            first_column=1,
            declared=[Declared()] * height if self.declared else (),
            turned=not self.turned,
            hidden=(),
            misaligned=(),
            lines={},
        )


def _widened(cells: list[object], width: int, wider: int) -> list[object]:
    """The same rows, each filled up with blanks."""
    widened: list[object] = [""] * (len(cells) // (width or 1) * wider)
    for j in range(width):
        widened[j::wider] = cells[j::width]
    return widened
