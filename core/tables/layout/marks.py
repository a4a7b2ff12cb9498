"""Whether the mark in `1,234` or `1.234` is a decimal mark, or groups thousands."""

import re
from collections.abc import Sequence

import numpy as np

from ...base.arrays import Floats
from ..cells import Cells
from ..numbers import Mark, Written, decimal_mark, is_missing_code

_MAY_GROUP = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
# 1.010 is a thousand and ten if other numbers in its column come within this factor of that.
NEAR_FACTOR = 5
FIRST_LOOK = 20  # cells


def column_mark(cells: Cells, texts: Sequence[Written], file_mark: Mark | None) -> Mark | None:
    """By the marks that the column's other cells show, or else by their size. None if unclear."""
    if shown := decimal_mark(texts):
        return shown
    doubtful = np.abs([(text.point, text.comma) for text in texts if text.ambiguous])
    sure = np.abs(np.append(cells.numbers, [text.point for text in texts if not text.ambiguous]))
    sure = sure[sure > 0]
    if (doubtful[:, 0] < doubtful[:, 1]).all():  # they all have a point
        return "comma" if file_mark == "comma" or _reach(sure, doubtful[:, 1]) else "point"
    if file_mark or not sure.size:
        return file_mark
    distances = np.abs(np.log(doubtful / np.median(sure))).mean(axis=0)
    return "point" if distances[0] <= distances[1] else "comma"


def _reach(others: Floats, thousands: Floats) -> bool:
    """Whether the other numbers come near the thousands, and have no fractions near the units."""
    small = others[others < thousands.max() / 1000 * NEAR_FACTOR]
    if (small != np.floor(small)).any():
        return False
    low, high = thousands.min() / NEAR_FACTOR, thousands.max() * NEAR_FACTOR
    return not all(map(is_missing_code, np.unique(others[(others >= low) & (others <= high)])))


def shows_point(sample: Cells) -> bool:
    """Whether a text file's column has a plain number in which the point is surely decimal."""
    rows = np.flatnonzero(sample.numbers % 1 > 0) if sample.writing else np.empty(0, np.intp)
    parts = (rows[:FIRST_LOOK], rows[FIRST_LOOK:])
    return any(not _MAY_GROUP.fullmatch(text) for part in parts for text in sample.written(part))


def with_doubts_as_text(cells: Cells, sample: Cells, comma: bool) -> Cells:
    """A reader takes 1.010 for a plain number. Where that is in doubt, it becomes text again.

    `comma` says that the user or the rest of the file has the comma as the decimal mark.
    """
    if not cells.writing or (not comma and shows_point(sample)):
        return cells
    fractional = np.floor(cells.numbers) < cells.numbers
    if not fractional.any():  # but 1.000 is a whole number as it stands
        seen = sample.written(np.flatnonzero(np.abs(sample.numbers) < 1000))
        if "." not in "".join(seen):
            return cells
    sizes = np.abs(cells.numbers)
    if fractional.any() and not (comma or _reach(sizes[~fractional], 1000 * sizes[fractional])):
        return cells
    rows = np.flatnonzero((sizes >= 1) & (sizes < 1000))
    pairs = zip(rows.tolist(), cells.written(rows), strict=True)
    doubts = {row: text for row, text in pairs if _MAY_GROUP.fullmatch(text)}
    return cells.replace(doubts) if doubts else cells
