"""What must be known of a zipped sheet before calamine reads it, and what calamine does not tell.

calamine sets aside memory for the whole rectangle up to the last cell with content, so one stray
cell could cost gigabytes. The extent that a sheet states is never trusted.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from ..limits import MEGABYTE


@dataclass
class Outline:
    rows: int = 0  # no cell with content lies beyond these
    columns: int = 0
    hidden: list[range] = field(default_factory=list)  # row numbers, from 1
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # as Grid.of takes them
    # Cells that calamine would give as 0 or blank, by their row and column from 0.
    texts: dict[int, dict[int, str]] = field(default_factory=dict)

    def reach(self, row: int, column: int) -> None:
        """Note a cell with content. Here rows and columns count from 1."""
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)

    def overwrite(self, row: int, column: int, text: str) -> None:
        self.texts.setdefault(row - 1, {})[column - 1] = text


def blocks(markup: IO[bytes], cell: bytes) -> Iterator[bytes]:
    """Markup in pieces, each cut just before the start of a cell."""
    rest = b""
    while block := markup.read(MEGABYTE):
        block = rest + block
        cut = block.rfind(cell)
        block, rest = (block[:cut], block[cut:]) if cut > 0 else (block, b"")
        yield block
    yield rest
