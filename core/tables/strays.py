"""Rows that stand among the data but are not data: totals, comments, repeated headers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal
from ..stats.arrays import Integers
from .cells import BLANK, Cells
from .numbers import is_number
from .reasons import Reason
from .vocabulary import SUMMARIES

MOST_APPENDED_ROWS = 15  # of a small table of results below the data


def mark_strays(
    file: str, names: Sequence[str], columns: Sequence[Cells], rows: Integers
) -> NDArray[np.uint8]:
    """The Reason of each such row, else 0. `rows` are the row numbers in the sheet."""
    skipped = np.zeros(len(rows), dtype=np.uint8)
    # A word such as "Average" on more than a few rows is a label, not a summary.
    few = min(max(len(rows) // 20, 1), 5)
    for cells in columns:
        rare = np.flatnonzero(cells.counts * (cells.counts <= few))
        if summaries := [code for code in rare.tolist() if _summary_word(cells.texts[code])]:
            skipped[np.isin(cells.codes, summaries)] = Reason.SUMMARY
    skipped[_repeated_headers(file, names, columns, rows)] = Reason.REPEATED_HEADER
    comments = columns[0].where(
        lambda text: text.startswith(("#", "@")) and not text.endswith(("!", "/A"))
    )
    if 2 * comments.sum() < len(rows):
        skipped[comments] = Reason.COMMENT
    skipped[_appendix_start(columns, rows, skipped) :] = Reason.SUMMARY
    return skipped


def _summary_word(text: str) -> bool:
    return len(text) < 20 and bool(
        SUMMARIES.fullmatch(text.replace(" ", "").rstrip(":：.").lower())
    )


def _repeated_headers(
    file: str, names: Sequence[str], columns: Sequence[Cells], rows: Integers
) -> Integers:
    headings = set(filter(None, names))
    same, anywhere = np.zeros((2, len(rows)), dtype=np.int16)
    for name, cells in zip(names, columns, strict=True):
        if any(
            cells.counts[cells.texts.index(text)] for text in headings.intersection(cells.texts)
        ):
            same += cells.where(lambda text, name=name: text == name != "")  # type: ignore[misc]
            anywhere += cells.where(headings.__contains__)
    found = np.flatnonzero(anywhere >= max(min(2, len(names)), len(headings) / 2))
    if len(moved := found[anywhere[found] > same[found] + 1]):
        raise Refusal(
            "Row {row} of {file} repeats the header with the columns in another order. Use one "
            "order, or save each part as a file of its own.",
            row=int(rows[moved[0]]),
            file=file,
        )
    return found


def _appendix_start(columns: Sequence[Cells], rows: Integers, skipped: NDArray[np.uint8]) -> int:
    """Where results that someone worked out below the data begin; the number of rows if nowhere."""
    count = len(rows)
    if count < 5:
        return count
    for row in range(max(count - MOST_APPENDED_ROWS, 3 * count // 4), count):
        after_gap = rows[row] > rows[row - 1] + 1 == rows[row - 2] + 2
        cells = [cells.text(row) for cells in columns if cells.codes[row] != BLANK]
        # After an empty row, a title or other headings start a table of its own.
        titled = not any(map(is_number, cells)) and any(
            map(SUMMARIES.search, map(str.lower, cells))
        )
        if after_gap and titled and skipped[row] != Reason.REPEATED_HEADER:
            return row
        if (after_gap or row == count - 1) and _sums_up(columns, row, after_gap):
            return row
    return count


def _sums_up(columns: Sequence[Cells], row: int, after_gap: bool) -> bool:
    """Whether an unlabelled row holds each column's total or, after an empty row, its mean."""
    parts = [
        (cells.numbers[:row], cells.numbers[row])
        for cells in columns
        if np.isfinite(cells.numbers[row])
    ]
    if any(value > np.fmax.reduce(above) for above, value in parts):
        return all(np.isclose(np.nansum(above), value, rtol=1e-9, atol=0) for above, value in parts)
    return bool(after_gap and parts) and all(
        np.isfinite(above).any() and np.isclose(np.nanmean(above), value, rtol=1e-3, atol=0)
        for above, value in parts
    )
