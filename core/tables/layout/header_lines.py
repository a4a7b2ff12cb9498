"""Header lines of text files that are not cut as their rows are: comments, and R's short header."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Integers
from ...base.language import Refusal
from ..cells import BLANK, Cells
from ..formats.grid import Grid
from ..numbers import is_number
from ..vocabulary import HEADING_GAP, IDENTIFIER, fold, visible
from .heading import Head

_COMMENT = re.compile(
    r"\s*(?:#+|%+|//)\s*(?:(?:columns?|fields?|format|列名?|字段)\s*[:：])?(.*)", re.I
)
_SEPARATORS = (r"\t", r"\|", "[;；]", "[,，、]", r"\s{2,}")


class Header(NamedTuple):
    row: int | None  # its last row, as an index into the grid
    names: Sequence[str]  # one for each of the grid's columns, or none at all
    titles: Sequence[str] = ()  # the nearest row above it that has several cells
    cells: Sequence[str] = ()  # its last row as it stands


NO_HEADER = Header(None, ())


def mended(
    file: str, grid: Grid, header: Header, head: Head, rows: Integers, search: bool
) -> Header:
    """`head` holds the grid's `rows`. With `search`, any comment above the data may do."""
    start = head.data_start
    data = [cells.take(rows[start:]) for cells in grid.columns]
    filled = [place for place, cells in enumerate(data) if 2 * cells.counts[BLANK] < len(cells)]

    def placed(row: int, names: Sequence[str]) -> Header:
        by_place = dict(zip(filled, names, strict=True))
        return Header(row, [by_place.get(place, "") for place in range(len(data))])

    line = "" if header.row is None else grid.lines.get(header.row, "")
    if header.row is None or _COMMENT.match(line):
        above = rows[:start].tolist() if search else [header.row]
        for row in reversed(above):
            if names := _comment_names(grid.lines.get(row, ""), len(filled), row == above[-1]):
                return placed(row, names)
    if header.row is None:
        return header

    # R writes no heading over its row names, so its header is one cell short.
    spaced = " ".join(line.split()) if grid.delimiter == " " else line
    cut = next(csv.reader([spaced], delimiter=grid.delimiter or ",", skipinitialspace=True), [])
    is_short = len(cut) + 1 == len(filled) and cut and all(cut) and not _COMMENT.match(line)
    if is_short and not _heads_row_names(cut[0]) and could_name_rows(data[filled[0]]):
        return placed(header.row, ["", *map(visible, cut)])
    if header.row in grid.misaligned:
        if _COMMENT.match(line):
            return NO_HEADER
        raise Refusal(
            "The header in row {row} of {file} has {headings} names, but the rows have {cells} "
            "cells. Separate the names with tabs, or write each without spaces.",
            row=int(grid.rows[header.row]),
            file=file,
            headings=sum(map(bool, header.names)),
            cells=len(filled),
        )
    return header


def _heads_row_names(name: str) -> bool:
    return bool(IDENTIFIER.search(fold(name))) or fold(name) in ("name", "姓名")


def could_name_rows(cells: Cells) -> bool:
    """Whether the cells are words or whole numbers that all differ."""
    numbers = cells.numbers[np.isfinite(cells.numbers)]
    return not (numbers % 1).any() and len(set(cells.all_text())) == len(cells)


def _comment_names(line: str, count: int, is_last: bool) -> list[str]:
    """Any sentence has words, so single spaces part names only in the line just above the data."""
    if comment := _COMMENT.match(line):
        for separator in (*_SEPARATORS, HEADING_GAP) if is_last else _SEPARATORS:
            names = [
                visible(name).strip("\"'") for name in re.split(separator, comment[1].strip(" |"))
            ]
            if len(names) == count and all(names) and not any(map(is_number, names)):
                return names
    return []
