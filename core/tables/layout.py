"""Grid -> Block: find the header, the data rows, and the rows that only look like data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal
from ..stats.arrays import Integers
from .cells import BLANK, Cells, Grid
from .heading import Head
from .limits import HEAD_ROWS, check_shape
from .reasons import Reason
from .strays import mark_strays
from .vocabulary import SEX

_SEX_PREFIX = re.compile(r"([男女][生性]?|(?:fe)?male|boys?|girls?)[ _的-]*(?=.)", re.I)


class Origin(NamedTuple):
    """Where a block of rows was found."""

    file: str
    sheet: str | None
    header_row: int | None
    delimiter: str | None


@dataclass(frozen=True, eq=False)
class Block:
    """The table on one sheet. Wholly empty rows and columns are gone."""

    origin: Origin
    names: Sequence[str]  # "" where a column has no heading
    columns: Sequence[Cells]
    rows: Integers  # row numbers as Excel or a text editor shows them
    skipped: NDArray[np.uint8]  # the Reason of each row that is no data, else 0
    size: float  # about how many numbers it holds


def find_block(file: str, grid: Grid, header_row: int | None = None) -> Block | None:
    """None if the grid has no numbers. `header_row` overrides the search; 0 means no header."""
    if not grid.columns:
        return None
    filled = np.flatnonzero(np.logical_or.reduce([c.codes != BLANK for c in grid.columns]))
    if header_row:
        filled = filled[grid.rows[filled] >= header_row]
        if not len(filled) or grid.rows[filled[0]] != header_row:
            raise Refusal(
                "Row {row} of {file} is empty. Choose another header row.",
                row=header_row,
                file=file,
            )
    head = Head([[cells.text(row) for cells in grid.columns] for row in filled[:HEAD_ROWS]])
    if not head.with_numbers:
        return None

    heading = head.header() if header_row is None else range(bool(header_row))
    names = head.names(heading)
    header = int(filled[heading[-1]]) if heading else None
    body = filled[heading.stop :]
    if not len(body):
        return None
    if header is not None and header in grid.misaligned:
        names = _realign(file, names, head.rows[heading.stop], int(grid.rows[header]))
    span = slice(body[0], body[-1] + 1) if body[-1] - body[0] + 1 == len(body) else body
    kept = [
        (name, cells)
        for name, cells in zip(names, (c.take(span) for c in grid.columns), strict=True)
        if name or (cells.codes != BLANK).any()
    ]
    names, columns = [name for name, _ in kept], [cells for _, cells in kept]
    check_shape(file, len(body), len(columns), spare_rows=0)

    rows = grid.rows[span]
    if names[0] == str(len(rows)):  # a line of counts, as above scikit-learn's tables
        names = ["" for _name in names]
    names, columns, rows = _unfolded(names, columns, rows)
    skipped = mark_strays(file, names, columns, rows)
    if grid.misaligned:
        skipped[np.isin(rows, grid.rows[list(grid.misaligned)])] = Reason.MISALIGNED
    number = None if header is None else int(grid.rows[header])
    size = sum(head.numbers) / len(head.rows) * len(body)
    origin = Origin(file, grid.sheet, number, grid.delimiter)
    return Block(origin, names, columns, rows, skipped, size)


def _realign(file: str, names: list[str], first_data: list[str], row: int) -> list[str]:
    """R writes no heading over its row names. Any other misfit would misname the columns."""
    if sum(map(bool, names)) + 1 == sum(map(bool, first_data)) and first_data[0] == "1":
        return ["", *names[:-1]]
    raise Refusal(
        "The header in row {row} of {file} has {headings} names, but the rows have {cells} cells. "
        "Separate the names with tabs, or write each without spaces.",
        row=row,
        file=file,
        headings=sum(map(bool, names)),
        cells=sum(map(bool, first_data)),
    )


def _unfolded(
    names: list[str], columns: list[Cells], rows: Integers
) -> tuple[list[str], list[Cells], Integers]:
    """One list from a table that goes on beside itself, or has a group of columns for each sex."""
    sexes = [_SEX_PREFIX.match(name) for name in names]
    bare = [
        name[match.end() :] if match else name for name, match in zip(names, sexes, strict=True)
    ]
    width = len(set(bare))
    if not all(bare) or width in (1, len(bare)) or bare != bare[:width] * (len(bare) // width):
        return names, columns, rows
    parts = [columns[start : start + width] for start in range(0, len(columns), width)]
    names = bare[:width]
    if all(sexes):
        names = [*names, SEX.english if names[0].isascii() else SEX.chinese]
        labels = (match[1] for match in sexes[::width] if match)
        parts = [
            [*part, Cells.filled(len(rows), label)]
            for part, label in zip(parts, labels, strict=True)
        ]
    stacked = [Cells.stack(cells) for cells in zip(*parts, strict=True)]
    filled = np.flatnonzero(np.logical_or.reduce([c.codes != BLANK for c in stacked[:width]]))
    return names, [cells.take(filled) for cells in stacked], np.tile(rows, len(parts))[filled]
