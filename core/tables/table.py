"""Blocks -> Table: named columns over the rows of one or more sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from ..language import Refusal
from ..stats.arrays import Integers
from .cells import Cells, joined
from .column import Column
from .labels import read_legend
from .layout import Block, Origin
from .limits import check_shape
from .numbers import Mark, decimal_mark
from .vocabulary import CLASS_TERMS, FILE, SHEET, fold, split_unit, term_of


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    origins: Sequence[Origin]
    parts: NDArray[np.int16]  # for each row, an index into `origins`
    rows: Integers  # for each row, the number that Excel or a text editor shows
    skipped: NDArray[np.uint8]  # the Reason of each row that is no data, else 0
    part_column: str | None  # the added column that names each row's file or sheet
    sheets: Sequence[str] = ()  # every sheet that could have been chosen
    corrections: Sequence[tuple[int, str]] = ()  # the cells that differ from the files

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(origin.file for origin in self.origins))

    def find(self, wanted: str | int) -> Column:
        """A column by its header, its 1-based position, or a word such as `height` or `身高`."""
        text = str(wanted)
        if isinstance(wanted, str) and text in self.columns:
            return self.columns[text]
        columns = list(self.columns.values())
        if text.isdecimal() and 1 <= int(text) <= len(columns):
            return columns[int(text) - 1]
        term = term_of(text)
        is_term = term is not None and fold(text) in (term.english, term.chinese)
        for matches in (
            [c for c in columns if fold(text) in (fold(c.name), split_unit(c.name)[0])],
            [c for c in columns if is_term and c.term == term],
        ):
            if matches:
                return matches[0]
        raise Refusal(
            "There is no column {column} in {files}. Choose from: {columns}.",
            column=text,
            files=self.files,
            columns=list(self.columns),
        )

    def corrected(self, corrections: Mapping[tuple[int, str], str]) -> "Table":
        """A copy with new text in some cells, each given by row index and column name."""
        columns = dict(self.columns)
        for name in {name for _, name in corrections}:
            texts = {row: text for (row, column), text in corrections.items() if column == name}
            columns[name] = replace(columns[name], cells=columns[name].cells.replace(texts))
        return replace(self, columns=columns, corrections=sorted(corrections))


def stack(blocks: Sequence[Block], mark: Mark | None = None) -> Table:
    """One table from blocks that have the same columns, in any order."""
    if len({len(block.names) for block in blocks}) > 1:
        blocks = [_counter_last(block) for block in blocks]
    headings = list(max(blocks, key=lambda block: any(block.names)).names)
    places = []
    for block in blocks:
        found = match_columns(block.origin.file, block.names, headings)
        if all(place is None for place in found):
            raise Refusal(
                "{file} has none of the columns {columns}. Give the files the same header.",
                file=block.origin.file,
                columns=[name for name in headings if name],
            )
        for position, place in enumerate(found):
            if place is None:
                found[position] = len(headings)
                headings.append(block.names[position])
        places.append(dict(zip(found, block.columns, strict=True)))
    sizes = [len(block.rows) for block in blocks]
    check_shape(blocks[-1].origin.file, sum(sizes), len(headings), spare_rows=0)

    columns: dict[str, Column] = {}
    for place, heading in enumerate(headings):
        cells = [
            found.get(place) or Cells.filled(n) for found, n in zip(places, sizes, strict=True)
        ]
        name = _unused(heading or f"x{place + 1}", columns)
        columns[name] = Column(name, Cells.stack(cells), named=bool(heading), chosen_mark=mark)
    file_mark = _file_mark(list(columns.values()), blocks)
    columns = {name: replace(column, file_mark=file_mark) for name, column in columns.items()}

    origins = [block.origin for block in blocks]
    part_column = None
    if len(blocks) > 1:
        by_sheet = len({origin.file for origin in origins}) == 1 and origins[0] != origins[1]
        part_column = _unused((SHEET if by_sheet else FILE).english, columns)
        names = [str(o.sheet) if by_sheet else PurePath(o.file).stem for o in origins]
        columns[part_column] = Column(part_column, Cells.stack([*map(Cells.filled, sizes, names)]))
    return Table(
        columns,
        origins,
        np.repeat(np.arange(len(blocks), dtype=np.int16), sizes),
        joined([block.rows for block in blocks]),
        np.concatenate([block.skipped for block in blocks]),
        part_column,
    )


def _counter_last(block: Block) -> Block:
    """A row counter that only some headerless files have must not shift their other columns."""
    if any(block.names) or not Column("", block.columns[0], named=False).is_identifier:
        return block
    return replace(block, columns=[*block.columns[1:], block.columns[0]])


def match_columns(file: str, names: Sequence[str], reference: Sequence[str]) -> list[int | None]:
    """Each heading's place in `reference`: by name, then by meaning; by position if blank."""
    places: list[int | None] = [None] * len(names)
    for key in (fold, lambda name: split_unit(name)[0], term_of):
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
            raise Refusal(
                "{file} has {column} where another file has {other}. Use the same unit and the "
                "same codes in both.",
                file=file,
                column=name,
                other=reference[place],
            )
    return places


def _conflict(name: str, other: str) -> bool:
    legends = read_legend(name), read_legend(other)
    if any(legends):
        meanings = [{code: term_of(n, CLASS_TERMS) or n for code, n in g.items()} for g in legends]
        return all(legends) and meanings[0] != meanings[1]
    units = split_unit(name)[1], split_unit(other)[1]
    return all(units) and units[0] != units[1]


def _unused(name: str, taken: Mapping[str, object]) -> str:
    candidates = (name if copy == 1 else f"{name} #{copy}" for copy in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _file_mark(columns: Sequence[Column], blocks: Sequence[Block]) -> Mark | None:
    """The decimal mark that the cells show. A workbook's real numbers say nothing about it."""
    delimiter = blocks[0].origin.delimiter
    shown = decimal_mark(
        written
        for column in columns
        for written in column.sample_texts.values()
        if written and not written.unit
    )
    points = delimiter and any((column.sample.numbers % 1 > 0).any() for column in columns)
    return "point" if points else shown or ("point" if delimiter == "," else None)
