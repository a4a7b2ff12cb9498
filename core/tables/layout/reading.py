"""Files -> Table: find the data in each file, join any labels to it, and stack it all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

from ...base.declared import Within
from ...base.language import Refusal
from ..formats import read_grids
from ..formats.decoding import UNICODE
from ..formats.file import File
from ..formats.grid import Grid
from ..limits import MAX_ROWS
from ..numbers import Mark
from ..vocabulary import fold
from .across import oriented
from .block import Block, find_block
from .class_guess import class_column
from .label_lists import LabelList, find_label_list, unmatched, with_labels
from .sheets import data_sheets, training_and_test_sheets
from .stacking import stack
from .table import Layout, Table

ALL_SHEETS = "*"  # no sheet can have this name


@dataclass(frozen=True)
class Reading:
    """Overrides of how files are read. None leaves a choice to BayesLab.

    >>> open_study("data/iris.csv", reading=Reading(header_row=0)).features
    ('x1', 'x2')
    """

    sheet: str | None = None
    header_row: Annotated[int, Within(0, MAX_ROWS)] | None = None  # 0 for no header
    decimal: Mark | None = None
    encoding: str | None = None  # of the files that are not Unicode
    layout: Layout | None = None  # "rows" takes each sheet as it stands, and joins no labels to it


class Opened(NamedTuple):
    name: str
    grids: list[Grid]


def read_table(files: Sequence[File], reading: Reading) -> Table:
    distinct = [file for place, file in enumerate(files) if file not in files[:place]]
    options = reading.encoding, reading.header_row
    return table_of([Opened(f.name, read_grids(f, *options)) for f in distinct], reading)


def read_like(files: Sequence[File], other: Table, reading: Reading) -> Table:
    """Rows to test on or to score, beside a table that was read with `reading`."""
    own = Reading(decimal=reading.decimal, encoding=reading.encoding or code_page_of(other))
    table = read_table(files, own)
    # A few rows of many features look like a few features with their samples across.
    was_turned, is_turned = (any(o.layout == "columns" for o in t.origins) for t in (other, table))
    if is_turned and not was_turned and class_column(table) is None:
        return read_table(files, replace(own, layout="rows"))
    return table


def code_page_of(table: Table) -> str | None:
    """The encoding of the table's files that are not Unicode, if they share one."""
    found = {origin.encoding for origin in table.origins} - {None, *UNICODE}
    return found.pop() if len(found) == 1 else None


def table_of(files: Sequence[Opened], reading: Reading) -> Table:
    if not files:
        raise Refusal("No file was given. Choose the file that holds the data.")
    files = [
        Opened(name, [oriented(name, grid, reading.layout, reading.header_row) for grid in grids])
        for name, grids in files
    ]
    lists = _label_files(files, reading)
    blocks = [
        block
        for file in files
        if file.name not in lists
        for block in _blocks(file, reading, len(files) - len(lists) == 1)
    ]
    for given in lists.values():
        if not _join(blocks, given):
            raise unmatched(given, blocks[0])
    grids = [grid for file in files for grid in file.grids]
    return replace(
        stack(blocks, reading.decimal),
        sheets=list(dict.fromkeys(grid.sheet for grid in grids if grid.sheet and grid.columns)),
        oversized=[grid.sheet for grid in grids if grid.sheet and grid.refusal],
    )


def _label_files(files: Sequence[Opened], reading: Reading) -> dict[str, LabelList]:
    """The files that hold nothing but labels, by name, if others hold the rows."""
    if len(files) == 1 or reading.layout == "rows":
        return {}
    lists = {}
    for name, grids in files:
        filled = [grid for grid in grids if grid.columns]
        if len(filled) == 1 and (found := find_label_list(name, filled[0])):
            lists[name] = found
    return lists if 2 * len(lists) <= len(files) else {}


def _join(blocks: list[Block], given: LabelList) -> bool:
    """Give the labels to the first unlabelled block that they fit. False if there is none."""
    for place, block in enumerate(blocks):
        if not block.origin.labels_from and (joined := with_labels(block, given)):
            blocks[place] = joined
            return True
    return False


def _blocks(file: Opened, reading: Reading, only_file: bool) -> list[Block]:
    """The blocks of one file that hold the data."""
    chosen = _chosen_grids(file, reading.sheet)
    lists = {}
    if len(file.grids) > 1 and reading.layout != "rows":
        lists = {g: own for g in file.grids if (own := find_label_list(g.sheet or "", g))}
    tables = [grid for grid in chosen if grid not in lists] or chosen

    def blocks_of(words: bool) -> dict[Grid, Block]:
        options = reading.header_row, reading.layout, words
        return {g: block for g in tables if (block := find_block(file.name, g, *options))}

    found = blocks_of(words=False) or blocks_of(words=True)
    # In a workbook, a list beside a sheet that has classes of its own is something else.
    waiting = [
        b for g, b in found.items() if lists and (g.declared or not class_column(stack([b])))
    ]
    blocks = [block for block in found.values() if block not in waiting]
    for grid, given in lists.items():
        if grid not in found:
            _join(waiting, given)
    blocks += waiting

    if blocks and reading.sheet != ALL_SHEETS:
        sets = training_and_test_sheets(blocks) if reading.layout != "rows" else []
        blocks = sets or data_sheets(blocks, only_file)
    refusal = next((grid.refusal for grid in chosen if grid.refusal), None)
    if refusal and (reading.sheet or not blocks or class_column(stack(blocks)) is None):
        raise refusal
    if not blocks:
        raise Refusal(
            "{file} holds no table of numbers or categories. Choose the file or the sheet that "
            "holds the data.",
            file=file.name,
        )
    return blocks


def _chosen_grids(file: Opened, sheet: str | None) -> list[Grid]:
    names = [grid.sheet for grid in file.grids if grid.sheet and (grid.columns or grid.refusal)]
    if sheet is None or sheet == ALL_SHEETS or not names:
        return file.grids
    if chosen := [grid for grid in file.grids if fold(grid.sheet or "") == fold(sheet)]:
        return chosen
    raise Refusal(
        "There is no sheet {sheet} in {file}. Choose from: {sheets}.",
        sheet=sheet,
        file=file.name,
        sheets=names,
    )
