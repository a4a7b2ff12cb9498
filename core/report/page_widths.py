"""Cutting a wide table into parts that fit an A4 page."""

from collections.abc import Iterator

import numpy as np

from ..base.display import text_width
from ..topics.blocks import Summary

MOST_ROWS_KEPT_TOGETHER = 12  # on one page


PAGE_WIDTH = 107  # in the widths of a table's digits


PADDING = 2.4  # of a cell


WRAPPED = 16  # words in a cell wrap to this width, if they must


def page_parts(summary: Summary) -> Iterator[tuple[Summary, list[float]]]:
    """The table in as many parts as its columns need on A4, each with its columns' widths.

    Numbers never wrap. Every part repeats the first columns, which name the rows.
    """
    size = len(summary.header)
    least, most = zip(*(_widths(summary, column) for column in range(size)), strict=True)
    repeated = list(range(min(summary.text_columns, 2)))
    parts = [list(repeated)]
    for column in range(len(repeated), size):
        if parts[-1] != repeated and sum(least[j] for j in [*parts[-1], column]) > PAGE_WIDTH:
            parts.append(list(repeated))
        parts[-1].append(column)
    shares = np.array_split(range(len(repeated), size), len(parts))
    even = [repeated + share.tolist() for share in shares]
    for part in even if all(sum(least[j] for j in p) <= PAGE_WIDTH for p in even) else parts:
        header, *rows = (
            [row[j] for j in part] if len(row) == size else row
            for row in (summary.header, *summary.rows)
        )
        spanned = len(part) == 2 and any(len(row) < size for row in summary.rows)
        is_remark = spanned or (summary.remark and part[-1] == size - 1)
        words = sum(j < summary.text_columns for j in part)
        low, high = (sum(widths[j] for j in part) for widths in (least, most))
        share = min(max(PAGE_WIDTH - low, 0) / max(high - low, 1), 1)
        widths = [
            (least[j] + share * (most[j] - least[j])) * min(PAGE_WIDTH / low, 1) for j in part
        ]
        yield Summary(header, rows, words, is_remark), widths


def _widths(summary: Summary, column: int) -> tuple[float, float]:
    """The least that a column needs, and what it takes without wrapping."""
    heading = summary.header[column]
    cells = [row[column] for row in summary.rows if len(row) == len(summary.header)]
    widest = max(map(text_width, cells), default=0)
    is_text = summary.is_text(summary.header, column)
    word = min(max(map(text_width, heading.split()), default=0), WRAPPED)
    least = max(min(widest, WRAPPED) if is_text else widest, word)
    most = max(least, widest, *(text_width(line) + 1 for line in heading.split("\n")))
    return least + PADDING, min(most, PAGE_WIDTH) + PADDING
