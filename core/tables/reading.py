"""Files -> Table: choose the sheets that hold the data, and stack them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..language import Refusal
from .files import File, read_grids
from .guess import class_column, class_sizes
from .layout import Block, find_block
from .numbers import Mark
from .table import Table, stack
from .vocabulary import fold

ALL_SHEETS = "*"  # no sheet can have this name


@dataclass(frozen=True)
class Reading:
    """Overrides of how files are read. None leaves a choice to BayesLab."""

    sheet: str | None = None
    header_row: int | None = None  # 0 for no header
    decimal: Mark | None = None


def read_table(files: Sequence[File], reading: Reading) -> Table:
    if not files:
        raise Refusal("No file was given. Choose the file that holds the data.")
    blocks: list[Block] = []
    sheets: dict[str, None] = {}
    for file in files:
        grids = read_grids(file)
        names = [grid.sheet for grid in grids if grid.sheet and grid.columns]
        sheets |= dict.fromkeys(names)
        if reading.sheet not in (None, ALL_SHEETS) and names:
            grids = [grid for grid in grids if fold(grid.sheet or "") == fold(reading.sheet or "")]
            if not grids:
                raise Refusal(
                    "There is no sheet {sheet} in {file}. Choose from: {sheets}.",
                    sheet=reading.sheet,
                    file=file.name,
                    sheets=names,
                )
        found = [b for grid in grids if (b := find_block(file.name, grid, reading.header_row))]
        if not found:
            raise Refusal(
                "{file} holds no table of numbers. Choose the file or the sheet that holds the "
                "data.",
                file=file.name,
            )
        blocks += found if reading.sheet == ALL_SHEETS else _data_blocks(found, len(files) == 1)
    return replace(stack(blocks, reading.decimal), sheets=list(sheets))


def _data_blocks(blocks: list[Block], only_file: bool) -> list[Block]:
    """The sheet with the most numbers; with its like-headed sheets if each of them is a class."""
    largest = max(blocks, key=lambda block: block.size)
    alike = [b for b in blocks if sorted(map(fold, b.names)) == sorted(map(fold, largest.names))]
    if only_file and len(alike) > 1:
        together = stack(alike)
        label = class_column(together)
        own = stack([largest]).columns.get(label.name) if label else None
        if own is None or len(class_sizes(own)) < 2:
            return alike
    return [largest]
