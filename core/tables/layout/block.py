"""Grid -> Block: find the header, the data rows, and the rows that only look like data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Integers
from ...base.language import Refusal
from ...base.progress import each
from ..cells import BLANK, NUMBER, are_filled
from ..formats.grid import Declared, Grid
from ..limits import HEAD_ROWS, check_shape
from ..reasons import Reason
from ..spelling import class_key
from .column import Column
from .header_lines import NO_HEADER, Header, could_name_rows, mended
from .heading import Head
from .side_by_side import as_one_list
from .strays import mark_strays
from .table import Layout, Origin

TITLE_ROWS = 4  # the titles of blocks are looked for this far above the header


@dataclass(frozen=True, eq=False)
class Block:
    """The table on one sheet. Wholly empty rows and columns are gone."""

    origin: Origin
    columns: Sequence[Column]
    rows: Integers  # row numbers as Excel or a text editor shows them
    skipped: NDArray[np.uint8]  # the Reason of each row that is no data, else 0
    hidden: Flags
    title: str  # the sheet's name, which is its class if each sheet holds one
    purpose: str = ""  # "train" or "test", where the sheet's name says so

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def size(self) -> float:
        """About how many numbers it holds."""
        return len(self.rows) * float(
            sum(np.isfinite(c.sample_values).mean() for c in self.columns)
        )


def find_block(
    file: str,
    grid: Grid,
    header_row: int | None = None,
    layout: Layout | None = None,
    words: bool = False,
) -> Block | None:
    """None if the grid has no numbers; or with `words`, if it is no table of categories.

    `header_row` and `layout` override the search.
    """
    if not grid.columns:
        return None
    filled = are_filled(grid.columns)
    header = (
        _declared_header(grid, words)
        if grid.declared
        else _header(file, grid, filled, header_row, words)
    )
    if header is None:
        return None
    if header.row is not None:
        filled[: header.row + 1] = False
    if not (count := np.count_nonzero(filled)):
        return None
    run = slice(start := int(filled.argmax()), start + count)
    span = run if filled[run].all() else np.flatnonzero(filled)
    columns, rows = _columns(grid, header, span), grid.rows[span]
    check_shape(file, len(rows), len(columns), spare_rows=0)

    found: Layout = "columns" if grid.turned else "rows"
    if layout in (None, "blocks") and (joined := as_one_list(columns, header, bool(layout))):
        columns, rows, found = joined.columns, rows[joined.rows], "blocks"
    skipped = np.zeros(len(rows), np.uint8) if grid.declared else mark_strays(file, columns, rows)
    if grid.misaligned:
        skipped[np.isin(rows, grid.rows[list(grid.misaligned)])] = Reason.MISALIGNED
    number = None if header.row is None else int(grid.rows[header.row])
    origin = Origin(
        file, grid.sheet, number, grid.delimiter, grid.encoding, found, bool(grid.declared)
    )
    return Block(origin, columns, rows, skipped, _within(rows, grid.hidden), grid.sheet or "")


def _declared_header(grid: Grid, words: bool) -> Header | None:
    has_numbers = any((cells.codes == NUMBER).any() for cells in grid.columns)
    return (
        Header(None, [declared.name for declared in grid.declared])
        if has_numbers or words
        else None
    )


def _header(
    file: str, grid: Grid, filled: Flags, header_row: int | None, words: bool
) -> Header | None:
    first = _first_rows(filled)
    if header_row:
        first = _first_rows(filled & (grid.rows >= header_row))
        if not len(first) or grid.rows[first[0]] != header_row:
            raise Refusal(
                "Row {row} of {file} is empty. Choose another header row.",
                row=header_row,
                file=file,
            )
    texts = (cells.take(first).all_text() for cells in each(grid.columns))
    head = Head([list(row) for row in zip(*texts, strict=True)])
    if head.is_words != words or not (words or head.with_numbers):
        return None
    heading = head.header() if header_row is None else range(bool(header_row))
    header = NO_HEADER
    if heading:
        row = int(first[heading[-1]])
        above = (
            [cells.text(r) for cells in grid.columns]
            for r in np.flatnonzero(filled[:row])[::-1][:TITLE_ROWS]
        )
        titles = next((cells for cells in above if sum(map(bool, cells)) > 1), [])
        header = Header(row, head.names(heading), titles, head.rows[heading[-1]])
    return (
        header
        if header_row == 0 or words
        else mended(file, grid, header, head, first, not header_row)
    )


def _first_rows(flags: Flags) -> Integers:
    early = np.flatnonzero(flags[: 10 * HEAD_ROWS])  # nearly always enough
    return (early if len(early) >= HEAD_ROWS else np.flatnonzero(flags))[:HEAD_ROWS]


def _columns(grid: Grid, header: Header, body: Integers | slice) -> list[Column]:
    columns = []
    for place, whole in enumerate(grid.columns):
        name, cells = header.names[place] if header.names else "", whole.take(body)
        declared = grid.declared[place] if grid.declared else Declared()
        if name or (cells.codes != BLANK).any():
            labels = {class_key(code): label for code, label in declared.legend}
            columns.append(
                Column(
                    name,
                    cells,
                    bool(name),
                    place,
                    value_labels=labels,
                    missing=declared.missing,
                    is_scale=declared.is_scale,
                )
            )
    first = columns[0]
    if first.name == str(len(first.cells)):  # a line of counts, as above scikit-learn's tables
        return [replace(column, name="", named=False) for column in columns]
    if not first.name and len(columns) > 1 and all(column.name for column in columns[1:]):
        columns[0] = replace(first, names_rows=could_name_rows(first.sample))
    return columns


def _within(rows: Integers, ranges: Sequence[range]) -> Flags:
    """Which rows lie in one of the ranges, which do not overlap."""
    if not ranges:
        return np.broadcast_to(False, len(rows))
    edges = np.sort([(part.start, part.stop) for part in ranges], axis=None)
    within: Flags = edges.searchsorted(rows, side="right") % 2 == 1
    return within
