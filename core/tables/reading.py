"""Files -> Table: choose the sheets that hold the data, and stack them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..language import Refusal
from .files import File, read_grids
from .guess import class_column, class_sizes
from .layout import Block, find_block
from .numbers import Mark
from .table import Table, stack
from .vocabulary import fold, term_of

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
    files = [file for place, file in enumerate(files) if file not in files[:place]]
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
    """The sheet with the most numbers; with the sheets like it if each of them is a class."""
    largest = max(blocks, key=lambda block: block.size)
    alike = [block for block in blocks if block is largest or _resembles(block, largest)]
    if len(alike) == 1:
        return alike
    own = class_column(stack([largest]))
    if own is None or len(class_sizes(own)) < 2:
        return alike if only_file else [largest]
    label = class_column(together := stack(alike))
    if only_file and label and label.name == together.part_column:
        return alike
    raise Refusal(
        "{file} has data on the sheets {sheets}. Choose one, or all together (--sheet NAME, or *).",
        file=largest.origin.file,
        sheets=[block.origin.sheet for block in alike],
    ).asking("sheet")


def _resembles(block: Block, largest: Block) -> bool:
    """More than a few rows, under mostly the same headings."""
    if len(block.rows) < max(4, len(largest.rows) / 20) or any(block.names) != any(largest.names):
        return False
    if not any(block.names):
        return len(block.names) == len(largest.names)
    own, other = (
        {term_of(name) or fold(name) for name in b.names if name} for b in (block, largest)
    )
    return len(own & other) >= 0.7 * max(len(own), len(other))
