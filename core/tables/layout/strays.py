"""Rows that stand among the data but are not data: results, comments, repeated headers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Integers
from ...base.language import Refusal
from ..reasons import Reason
from .column import Column
from .results import result_rows


def mark_strays(file: str, columns: Sequence[Column], rows: Integers) -> NDArray[np.uint8]:
    """The Reason of each such row, else 0. `rows` are the row numbers in the sheet."""
    skipped = np.zeros(len(rows), dtype=np.uint8)
    headers, reordered = _repeated_headers(columns)
    skipped[headers] = Reason.REPEATED_HEADER
    comments = columns[0].cells.where(
        lambda text: text.startswith(("#", "@")) and not text.endswith(("!", "/A"))
    )
    if 2 * np.count_nonzero(comments) < len(rows):
        skipped[comments] = Reason.COMMENT
    skipped[result_rows(columns, rows, skipped)] = Reason.SUMMARY
    # A table of results may order its columns as it likes.
    if (reordered := reordered & (skipped != Reason.SUMMARY)).any():
        raise Refusal(
            "Row {row} of {file} repeats the header with the columns in another order. Use one "
            "order, or save each part as a file of its own.",
            row=int(rows[reordered.argmax()]),
            file=file,
        )
    return skipped


def _repeated_headers(columns: Sequence[Column]) -> tuple[Flags, Flags]:
    """The rows that repeat the header, and those of them that do so in another order."""
    headings = {column.name for column in columns} - {""}
    holding = [
        column
        for column in columns
        if any(map(column.cells.count, headings.intersection(column.cells.texts)))
        and column.is_filled
    ]
    if not holding:
        return (none := np.zeros(len(columns[0].cells), dtype=bool)), none
    same, anywhere = np.zeros((2, len(columns[0].cells)), dtype=np.int16)
    for column in holding:
        same += column.cells.where({column.name}.intersection(headings).__contains__)
        anywhere += column.cells.where(headings.__contains__)
    found = anywhere >= max(min(2, len(columns)), len(headings) / 2)
    return found, found & (anywhere > same + 1)
