"""Grid -> Block: find the header, the data rows, and the rows that only look like data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal
from ..stats.arrays import Integers
from .cells import BLANK, Cells, Grid
from .limits import HEAD_ROWS, check_shape
from .numbers import is_number
from .reasons import Reason
from .vocabulary import MISSING, SUMMARIES, UNITS, fold, visible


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
        filled = filled[filled + grid.first_row >= header_row]
        if not len(filled) or filled[0] + grid.first_row != header_row:
            raise Refusal(
                "Row {row} of {file} is empty. Choose another header row.",
                row=header_row,
                file=file,
            )
    head = [[cells.text(row) for cells in grid.columns] for row in filled[:HEAD_ROWS]]
    numeric = [[is_number(cell) for cell in row] for row in head]
    if not any(map(any, numeric)):
        return None

    heading = _find_heading(head, numeric) if header_row is None else range(bool(header_row))
    names = _names([head[row] for row in heading], len(grid.columns))
    header = int(filled[heading[-1]]) if heading else None
    body = filled[heading.stop :]
    if not len(body):
        return None
    if header in grid.misaligned:
        names = _realign(file, names, head[heading.stop], header + grid.first_row)
    kept = [
        (name, cells)
        for name, cells in zip(names, (_rows(c, body) for c in grid.columns), strict=True)
        if name or (cells.codes != BLANK).any()
    ]
    names, columns = [name for name, _ in kept], [cells for _, cells in kept]
    check_shape(file, len(body), len(columns), spare_rows=0)

    skipped = np.zeros(len(body), dtype=np.uint8)
    skipped[np.isin(body, grid.misaligned)] = Reason.MISALIGNED
    _mark_non_data(skipped, names, columns)
    number = None if header is None else header + grid.first_row
    size = sum(map(sum, numeric)) / len(head) * len(body)
    origin = Origin(file, grid.sheet, number, grid.delimiter)
    return Block(origin, names, columns, body + grid.first_row, skipped, size)


def _rows(cells: Cells, rows: Integers) -> Cells:
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return cells.take(slice(rows[0], rows[-1] + 1) if unbroken else rows)


def _find_heading(head: list[list[str]], numeric: list[list[bool]]) -> range:
    """The rows of `head` that name the columns; empty if the data has no header."""
    if (
        len(head[0]) > 2
        and [c for c in head[0] if c] == [*map(str, range(sum(numeric[0])))]
        and (sum(numeric[0]) > 2)
    ):
        return range(1)  # 0, 1, 2, ...: what pandas writes for unnamed columns
    counts = [sum(row) for row in numeric]
    usual = median(count for count in counts if count)
    filled = [[bool(cell) for cell in row] for row in head]
    with_numbers = [row for row, count in enumerate(counts) if count]
    measures = [
        j
        for j in range(len(head[0]))
        if 2 * sum(numeric[row][j] for row in with_numbers) > len(with_numbers)
    ]

    def words_over_numbers(row: int) -> int:
        return sum(filled[row][j] and not numeric[row][j] for j in measures)

    is_data = [
        2 * counts[r] >= usual and counts[r] > words_over_numbers(r) for r in range(len(head))
    ]
    start = next((r for r in range(len(head)) if all(is_data[r : r + 3])), len(head))
    start = min(start, with_numbers[-1])
    values = [Counter(fold(row[j]) for row in head[start:]) for j in range(len(head[0]))]
    repeats = Counter(tuple(row) for row in head[start:])

    def is_heading(row: int, j: int) -> bool:
        word = fold(head[row][j])
        if not word or numeric[row][j] or word in MISSING:
            return False
        return values[j][word] <= repeats[tuple(head[row])]

    scores = [sum(is_heading(row, j) for j in range(len(head[0]))) for row in range(start)]
    width = median(sum(filled[row]) for row in with_numbers)
    candidates = [
        row
        for row in range(start)
        if any(is_heading(row, j) for j in measures)
        and (scores[row] >= 2 or width < 2 or sum(filled[row]) >= width)
    ]
    if not candidates:
        return range(0)
    first = last = max(candidates, key=lambda row: (scores[row], row))
    # A header may take two rows: merged group titles above the names, or units below them.
    if (last + 1 < start and scores[last + 1] == sum(filled[last + 1]) > 1) or (
        last + 1 < start and all(_unit(cell) for cell in head[last + 1] if cell)
    ):
        last += 1
    elif first - 1 in candidates and not counts[first - 1]:
        first -= 1
    return range(first, last + 1)


def _unit(cell: str) -> str:
    unit = fold(cell).strip("()[]")
    return unit if unit in UNITS else ""


def _names(heading: list[list[str]], width: int) -> list[str]:
    names = [""] * width
    for row in heading:
        for j, cell in enumerate(map(visible, row)):
            if names[j] and _unit(cell):
                names[j] += f" ({_unit(cell)})"
            elif cell:
                names[j] = cell
    names[0] = names[0].removeprefix("#").strip()
    return names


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
    echoes = np.zeros(rows, dtype=np.intp)
    for name, cells in zip(names, columns, strict=True):
        rare = np.flatnonzero((counts := cells.counts()) * (counts <= few))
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
    return len(text) < 14 and text.replace(" ", "").rstrip(":：").lower() in SUMMARIES


def _ends_in_totals(columns: list[Cells], skipped: NDArray[np.uint8]) -> bool:
    """An unlabelled last row in which every number is the sum of its column."""
    totals = [cells.numbers for cells in columns if np.isfinite(cells.numbers[-1])]
    return (
        len(skipped) > 4
        and any(numbers[-1] > np.fmax.reduce(numbers[:-1]) for numbers in totals)
        and all(np.isclose(np.nansum(n[:-1]), n[-1], rtol=1e-9, atol=0) for n in totals)
    )
