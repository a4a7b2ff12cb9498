"""Grid -> Block: find the header, the data rows, and the rows that only look like data."""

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
from .vocabulary import SUMMARIES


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

    skipped = np.zeros(len(body), dtype=np.uint8)
    if grid.misaligned:
        skipped[np.isin(body, grid.misaligned)] = Reason.MISALIGNED
    _mark_non_data(skipped, names, columns)
    number = None if header is None else int(grid.rows[header])
    size = sum(head.numbers) / len(head.rows) * len(body)
    origin = Origin(file, grid.sheet, number, grid.delimiter)
    return Block(origin, names, columns, grid.rows[span], skipped, size)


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


def _mark_non_data(skipped: NDArray[np.uint8], names: list[str], columns: list[Cells]) -> None:
    rows = len(skipped)
    # A word such as "Average" on more than a few rows is a label, not a summary.
    few = min(max(rows // 20, 1), 5)
    echoes = np.zeros(rows, dtype=np.int16)
    for name, cells in zip(names, columns, strict=True):
        rare = np.flatnonzero((counts := cells.counts) * (counts <= few))
        summaries = [code for code in rare.tolist() if _summary_word(cells.texts[code])]
        if summaries:
            skipped[np.isin(cells.codes, summaries)] = Reason.SUMMARY
        if name and name in cells.texts and counts[code := cells.texts.index(name)]:
            echoes += cells.codes == code
    skipped[echoes >= max(min(2, len(names)), sum(map(bool, names)) / 2)] = Reason.REPEATED_HEADER

    comments = columns[0].where(
        lambda text: text.startswith("#") and not text.endswith(("!", "/A"))
    )
    if 2 * comments.sum() < rows:
        skipped[comments] = Reason.COMMENT
    if _ends_in_totals(columns, skipped):
        skipped[-1] = Reason.SUMMARY


def _summary_word(text: str) -> bool:
    return len(text) < 14 and bool(SUMMARIES.fullmatch(text.replace(" ", "").rstrip(":：").lower()))


def _ends_in_totals(columns: list[Cells], skipped: NDArray[np.uint8]) -> bool:
    """An unlabelled last row in which every number is the sum of its column."""
    totals = [cells.numbers for cells in columns if np.isfinite(cells.numbers[-1])]
    return (
        len(skipped) > 4
        and any(numbers[-1] > np.fmax.reduce(numbers[:-1]) for numbers in totals)
        and all(np.isclose(np.nansum(n[:-1]), n[-1], rtol=1e-9, atol=0) for n in totals)
    )
