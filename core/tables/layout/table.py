"""The Table: named columns over the rows of one or more sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Flags, Integers
from ...base.language import Refusal
from ..units import split_header
from ..vocabulary import fold, term_of
from .column import Column

# One sample a row, one sample a column, or blocks of columns side by side.
type Layout = Literal["rows", "columns", "blocks"]


class Origin(NamedTuple):
    """Where some of a table's rows were found, and how they were read."""

    file: str
    sheet: str | None
    header_row: int | None
    delimiter: str | None
    encoding: str | None = None
    layout: Layout = "rows"
    declares_names: bool = False  # whether the format names the columns, and so needs no header
    labels_from: str | None = None  # the file or sheet that holds their labels, if another does


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    origins: Sequence[Origin]
    parts: NDArray[np.int16]  # for each row, an index into `origins`
    rows: Integers  # for each row, the number that Excel or a text editor shows
    skipped: NDArray[np.uint8]  # the Reason of each row that is no data, else 0
    hidden: Flags  # the rows that the file hides or has filtered out
    part_column: str | None  # the added column that names each row's file or sheet
    sheets: Sequence[str] = ()  # every sheet that could have been chosen
    oversized: Sequence[str] = ()  # the sheets that were passed over for being past the limits
    corrections: Sequence[tuple[int, str]] = ()  # the cells that differ from the files

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def nbytes(self) -> int:
        """About how much memory it takes, with the text of its cells."""
        return 24 * len(self) * len(self.columns)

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
            [c for c in columns if fold(text) in (fold(c.name), split_header(c.name)[0])],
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

    def corrected(self, corrections: Mapping[tuple[int, str], str]) -> Table:
        """A copy with new text in some cells, each given by row index and column name."""
        columns = dict(self.columns)
        for name in {name for _, name in corrections}:
            texts = {row: text for (row, column), text in corrections.items() if column == name}
            columns[name] = replace(columns[name], cells=columns[name].cells.replace(texts))
        return replace(self, columns=columns, corrections=sorted(corrections))
