"""Blocks of columns that stand side by side: one for each class, or a list that goes on."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Integers
from ..cells import Cells, filled_rows
from ..vocabulary import CLASS, CLASS_TERMS, SEX, term_of, visible
from .column import Column
from .header_lines import Header
from .roles import holds_labels, is_named_class

_SEX_PREFIX = re.compile(r"([男女][生性]?|(?:fe)?male|boys?|girls?)[ _的-]*(?=.)", re.I)

type Blocks = list[list[Column]]


class OneList(NamedTuple):
    columns: list[Column]
    rows: Integers  # for each of its rows, the row that it had before


def as_one_list(columns: Sequence[Column], header: Header, forced: bool) -> OneList | None:
    """The blocks one below the other, or None if there are none."""
    is_whole = fills_the_header([column.name for column in columns])
    if header.titles and not is_whole:  # a name such as L was taken for its title's unit
        columns = [replace(c, name=visible(header.cells[c.place or 0]) or c.name) for c in columns]
    names = [_bare(column.name) for column in columns]
    inside = [c for c, name in zip(columns, names, strict=True) if name and names.count(name) > 1]
    if blocks := _repeating(inside):
        titles = _titles(blocks, header.titles)
        labels = [_sex_of(block) or title for block, title in zip(blocks, titles, strict=True)]
        if all(labels) and all(term_of(c.name, CLASS_TERMS) for c in blocks[0]):
            # The measurements stand above the classes, and not below.
            named = [
                [replace(c, name=title) for c in b] for b, title in zip(blocks, labels, strict=True)
            ]
            blocks, labels = (
                [[*block] for block in zip(*named, strict=True)],
                [c.name for c in blocks[0]],
            )
    else:
        blocks = _under_titles(columns, forced)
        labels = [block[0].name for block in blocks]
        blocks = [[replace(c, name="", named=False) for c in block] for block in blocks]
    if len(blocks) < 2:
        return None
    places = {column.place for block in blocks for column in block}
    outside = [column for column in columns if column.place not in places]
    has_classes = all(labels) and len(set(labels)) > 1
    # Beside a column of classes or measurements, the blocks are such things as before and after.
    is_all = all(not c.is_filled or c.is_identifier or _holds_names(c) for c in outside)
    if not (forced or (has_classes and is_all) or is_whole):
        return None

    count = len(columns[0].cells)
    stacked = [
        replace(same[0], name=_bare(same[0].name), cells=Cells.stack([c.cells for c in same]))
        for same in zip(*blocks, strict=True)
    ]
    kept = filled_rows([column.cells for column in stacked])
    stacked[:0] = [replace(c, cells=Cells.stack([c.cells] * len(blocks))) for c in outside]
    if forced and not has_classes:
        labels = [str(number) for number in range(1, len(blocks) + 1)]
    if (has_classes or forced) and not any(map(is_named_class, stacked)):
        term = SEX if all(map(_sex_of, blocks)) else CLASS
        name = term.english if blocks[0][0].name.isascii() else term.chinese
        stacked.append(Column(name, Cells.stack([Cells.filled(count, text) for text in labels])))
    rows = np.tile(np.arange(count), len(blocks))[kept]
    return OneList([replace(column, cells=column.cells.take(kept)) for column in stacked], rows)


def fills_the_header(names: Sequence[str]) -> bool:
    """Whether the header is nothing but the same several names, again and again."""
    names = [_bare(name) for name in names]
    return all(names) and 1 < _period(names) < len(names)


def _period(names: Sequence[str]) -> int:
    """After how many names they repeat; their number if they do not."""
    width = len(set(names))
    repeats = width and list(names) == list(names[:width]) * (len(names) // width)
    return width if repeats else len(names)


def _bare(name: str) -> str:
    return name[match.end() :] if (match := _SEX_PREFIX.match(name)) else name


def _cut(columns: Sequence[Column], width: int) -> Blocks:
    return [list(columns[start : start + width]) for start in range(0, len(columns), width)]


def _repeating(columns: Sequence[Column]) -> Blocks:
    width = _period([_bare(column.name) for column in columns])
    return _cut(columns, width) if width < len(columns) else []


def _under_titles(columns: Sequence[Column], forced: bool) -> Blocks:
    """Where the only header names each block. If `forced`, a block may be a single column."""
    if all(column.name for column in columns) and not forced:
        return []
    own = [column for column in columns if column.is_numeric and not column.is_identifier]
    titled = [place for place, column in enumerate(own) if column.name]
    width = len(own) // max(len(titled), 1)
    if titled != list(range(0, len(own), width or 1)) or len(own) % max(len(titled), 1):
        return []
    return _cut(own, width) if width > 1 or (forced and own) else []


def _sex_of(block: Sequence[Column]) -> str:
    matches = [_SEX_PREFIX.match(column.name) for column in block]
    return matches[0][1] if matches[0] and all(matches) else ""


def _titles(blocks: Blocks, row: Sequence[str]) -> list[str]:
    """The title above each block. In text, titles may stand anywhere, but in the blocks' order."""
    above = [{visible(row[c.place or 0]) for c in block if row} - {""} for block in blocks]
    if all(len(titles) == 1 for titles in above):
        return [titles.pop() for titles in above]
    titles = [visible(title) for title in row if title]
    return titles if len(titles) == len(blocks) else [""] * len(blocks)


def _holds_names(column: Column) -> bool:
    return not column.is_numeric and not holds_labels(column)
