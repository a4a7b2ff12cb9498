"""Blocks -> Table: one below the other, with their columns matched."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ...base.language import Refusal
from ...base.progress import each
from ..cells import Cells, joined
from ..limits import check_shape
from ..numbers import Mark, decimal_mark
from ..spelling import read_legend
from ..units import split_header, units_differ
from ..vocabulary import CLASS_TERMS, FILE, SHEET, fold, term_of
from .block import Block
from .column import Column
from .marks import shows_point, with_doubts_as_text
from .table import Table

SET_COLUMN = "set"  # added where sheets are named for training and testing


def stack(blocks: Sequence[Block], mark: Mark | None = None) -> Table:
    """One table from blocks that have the same columns, in any order."""
    if len({len(block.names) for block in blocks}) > 1:
        blocks = [_counter_last(block) for block in blocks]
    headings, places = _matched(blocks)
    sizes = [len(block.rows) for block in blocks]
    check_shape(blocks[-1].origin.file, sum(sizes), len(headings), spare_rows=0)

    columns: dict[str, Column] = {}
    for place, heading in enumerate(each(headings)):
        name = _unused(heading or f"x{place + 1}", columns)
        column = _stacked(blocks, [found.get(place) for found in places])
        columns[name] = replace(column, name=name, named=bool(heading))
    columns = _with_marks(columns, mark, blocks[0].origin.delimiter)

    def add(name: str, texts: Sequence[str]) -> str:
        name = _unused(name, columns)
        columns[name] = Column(name, Cells.stack([*map(Cells.filled, sizes, texts, strict=True)]))
        return name

    origins = [block.origin for block in blocks]
    by_sheet = len({origin.file for origin in origins}) == 1 and origins[0] != origins[-1]
    titles = [block.title if by_sheet else PurePath(block.origin.file).stem for block in blocks]
    has_sets = any(block.purpose for block in blocks)
    part_column = None
    trained = {t for t, block in zip(titles, blocks, strict=True) if block.purpose != "test"}
    if len(trained if has_sets else titles) > 1:
        part_column = add((SHEET if by_sheet else FILE).english, titles)
    if has_sets:
        add(SET_COLUMN, [block.purpose or "train" for block in blocks])
    return Table(
        columns,
        origins,
        np.repeat(np.arange(len(blocks), dtype=np.int16), sizes),
        joined([block.rows for block in blocks]),
        np.concatenate([block.skipped for block in blocks]),
        joined([block.hidden for block in blocks]),
        part_column,
    )


def _matched(blocks: Sequence[Block]) -> tuple[list[str], list[dict[int, Column]]]:
    """The table's headings, and each block's columns by their place among them."""
    headings = max(blocks, key=lambda block: any(block.names)).names
    places = []
    for block in blocks:
        found = match_columns(block.origin.file, block.names, headings)
        if all(place is None for place in found):
            raise Refusal(
                "{file} has none of the columns {columns}. Give the files the same header.",
                file=block.origin.file,
                columns=[name for name in headings if name],
            )
        own = {}
        for place, column in zip(found, block.columns, strict=True):
            if place is None:
                place = len(headings)
                headings.append(column.name)
            own[place] = column
        places.append(own)
    return headings, places


def _stacked(blocks: Sequence[Block], parts: Sequence[Column | None]) -> Column:
    """One column from each block's part of it. A block that lacks it gets blanks."""
    labels: dict[str, str] = {}
    cells = []
    for block, part in zip(blocks, parts, strict=True):
        cells.append(part.cells if part else Cells.filled(len(block.rows)))
        for code, label in part.value_labels.items() if part else ():
            if labels.setdefault(code, label) != label:
                raise _disagreement(block.origin.file, f"{code} = {label}", labels[code])
    present = [part for part in parts if part]
    missing = frozenset().union(*(part.missing for part in present))
    return replace(present[0], cells=Cells.stack(cells), value_labels=labels, missing=missing)


def _counter_last(block: Block) -> Block:
    """A row counter that only some headerless files have must not shift their other columns."""
    if any(block.names) or not block.columns[0].is_identifier:
        return block
    return replace(block, columns=[*block.columns[1:], block.columns[0]])


def match_columns(file: str, names: Sequence[str], reference: Sequence[str]) -> list[int | None]:
    """Each heading's place in `reference`: by name, then by meaning; by position if blank."""
    places: list[int | None] = [None] * len(names)
    for key in (fold, lambda name: split_header(name)[0], term_of):
        keys = [key(name) for name in reference]
        for position, name in enumerate(names):
            if places[position] is None and (wanted := key(name)):
                free = (j for j, k in enumerate(keys) if k == wanted and j not in places)
                places[position] = next(free, None)
    for position, name in enumerate(names[: len(reference)]):
        if (
            places[position] is None
            and position not in places
            and not (name and reference[position])
        ):
            places[position] = position
    for name, place in zip(names, places, strict=True):
        if place is not None and _conflict(name, reference[place]):
            raise _disagreement(file, name, reference[place])
    return places


def _conflict(name: str, other: str) -> bool:
    legends = read_legend(name), read_legend(other)
    if any(legends):
        meanings = [{code: term_of(n, CLASS_TERMS) or n for code, n in g.items()} for g in legends]
        return all(legends) and meanings[0] != meanings[1]
    return units_differ(name, other)


def _disagreement(file: str, own: str, other: str) -> Refusal:
    return Refusal(
        "{file} has {column} where another file has {other}. Use the same unit and the same codes "
        "in both.",
        file=file,
        column=own,
        other=other,
    )


def _unused(name: str, taken: Mapping[str, object]) -> str:
    candidates = (name if copy == 1 else f"{name} #{copy}" for copy in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _with_marks(
    columns: Mapping[str, Column], chosen: Mark | None, delimiter: str | None
) -> dict[str, Column]:
    """Tell each column the decimal mark that the user chose, and the one that the file shows."""
    shown = decimal_mark(
        written
        for column in columns.values()
        for written in column.sample_texts.values()
        if written and not written.unit
    )
    if any(shows_point(column.sample) for column in columns.values()):
        shown = "point"
    file_mark = shown or ("point" if delimiter == "," else None)
    marked = {}
    for name, column in each(list(columns.items())):
        cells = column.cells
        if chosen != "point":
            own = decimal_mark(column.sample_texts.values())
            cells = with_doubts_as_text(cells, column.sample, "comma" in (chosen, file_mark, own))
        marked[name] = replace(column, cells=cells, chosen_mark=chosen, file_mark=file_mark)
    return marked
