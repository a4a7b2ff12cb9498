"""Labels that come apart from their rows: in a file, a sheet or a variable of their own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.language import Refusal
from ..cells import BLANK, Cells, filled_rows
from ..formats.grid import Grid
from ..limits import MAX_CLASSES
from ..numbers import is_number
from ..spelling import class_key
from ..vocabulary import CLASS
from .block import Block
from .column import SAMPLE_ROWS, Column
from .header_lines import could_name_rows
from .roles import class_sizes, is_named_class


class LabelList(NamedTuple):
    source: str  # the name of its file, sheet or variable
    labels: Column
    ids: Cells | None  # whose label each is, if the list says so


def find_label_list(source: str, grid: Grid) -> LabelList | None:
    """One column or row of labels, alone or beside ids; or a column of 0 and 1 for each class."""
    if len(grid.columns) > max(len(grid.rows), 2) and len(filled_rows(grid.columns)) <= 2:
        grid = grid.turn()
    if not 1 <= len(grid.columns) <= MAX_CLASSES:
        return None
    rows = filled_rows(grid.columns)
    columns = [cells.take(rows) for cells in grid.columns if cells.counts[BLANK] < len(cells)]
    if not columns:
        return None
    first, name = columns[-1].text(0), ""
    is_heading = not is_number(first) and columns[-1].count(first) == 1
    if not grid.declared and (is_heading or not columns[0].text(0)):
        columns, name = [cells.take(slice(1, None)) for cells in columns], first

    ids = None
    if len(columns) == 2 and _are_ids(columns[0]):
        ids, columns = columns[0], columns[1:]
    elif len(columns) > 1 and (codes := _one_hot(columns)):
        columns, name = [codes], ""
    labels = Column(name, columns[0])
    if len(columns) > 1 or not _are_labels(labels):
        return None
    return LabelList(
        source, labels if is_named_class(labels) else Column(CLASS.english, columns[0]), ids
    )


def _are_ids(cells: Cells) -> bool:
    column = Column("", cells, named=False)
    return could_name_rows(column.sample) and (
        not column.is_numeric or bool(np.isfinite(cells.numbers).all())
    )


def _one_hot(columns: Sequence[Cells]) -> Cells | None:
    if not all(np.isin(cells.numbers[:SAMPLE_ROWS], (0, 1)).all() for cells in columns):
        return None
    ones = np.column_stack([cells.numbers for cells in columns])
    return Cells.of_numbers(ones.argmax(axis=1) + 1) if (ones.sum(axis=1) == 1).all() else None


def _are_labels(column: Column) -> bool:
    if not len(column.cells):
        return False
    values = column.sample_values[np.isfinite(column.sample_values)]
    if column.is_numeric and ((values % 1).any() or np.abs(values).max() > MAX_CLASSES):
        return False
    sizes = class_sizes(column)
    return 1 <= len(sizes) <= MAX_CLASSES and sum(sizes) > 0.8 * len(column.sample)


def with_labels(block: Block, given: LabelList) -> Block | None:
    """None if the list is not this block's: it has other ids, or another length."""
    cells, count = given.labels.cells, len(block.rows)
    if len(cells) == count + 1 and cells.text(0) == "0":  # pandas' heading for an unnamed Series
        cells = cells.take(slice(1, None))
    data = np.flatnonzero(block.skipped == 0)
    places = np.full(count, len(cells))  # past the list's end stands a blank
    if given.ids and (own := _own_ids(block, given.ids)):
        index = {class_key(text): place for place, text in enumerate(given.ids.all_text())}
        places = np.array([index.get(key, len(cells)) for key in own])
    elif given.ids and not (np.diff(given.ids.numbers) == 1).all():
        return None
    elif len(cells) in (count, len(data)):
        places[slice(None) if len(cells) == count else data] = np.arange(len(cells))
    else:
        return None
    labels = replace(given.labels, cells=Cells.stack([cells, Cells.filled(1)]).take(places))
    origin = block.origin._replace(labels_from=given.source)
    return replace(block, origin=origin, columns=[*block.columns, labels])


def _own_ids(block: Block, ids: Cells) -> list[str]:
    """The keys in the block's column that holds these ids, if it has one."""
    wanted = set(map(class_key, ids.all_text()))
    for column in block.columns:
        if could_name_rows(column.sample):
            keys = [class_key(text) for text in column.cells.all_text()]
            if 2 * len(wanted.intersection(keys)) > len(keys):
                return keys
    return []


def unmatched(given: LabelList, block: Block) -> Refusal:
    return Refusal(
        "{source} holds {labels:,} labels, which do not match the {rows:,} rows of {file}. Give "
        "one label for each row, in the same order or beside the same ids.",
        source=given.source,
        labels=len(given.labels.cells),
        rows=len(block.rows),
        file=block.origin.file,
    )
