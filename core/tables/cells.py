"""Cells as a file holds them, stored a column at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..stats.arrays import Flags, Floats, Integers

BLANK = 0
NUMBER = -1

# What is trimmed from both ends of a cell: white space, and marks that take up no room.
PADDING = " \t\r\n\v\f\x1a\xa0\u2007\u2009\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True, eq=False)
class Cells:
    """Plain numbers stay in an array; each distinct text is stored, and later read, only once."""

    numbers: Floats  # NaN unless the cell is a plain number
    codes: NDArray[np.int32]  # NUMBER, or an index into `texts`
    texts: Sequence[str]  # texts[BLANK] is ""

    @classmethod
    def of(cls, values: Sequence[object]) -> Self:
        numbers = np.array([v if type(v) in (float, int) else np.nan for v in values], dtype=float)
        others = np.flatnonzero(~np.isfinite(numbers))
        numbers[others] = np.nan
        codes = np.full(len(values), NUMBER, dtype=np.int32)
        index = {"": BLANK}
        codes[others] = [
            index.setdefault(str(values[row]).strip(PADDING), len(index)) for row in others.tolist()
        ]
        return cls(numbers, codes, list(index))

    @classmethod
    def filled(cls, rows: int, text: str = "") -> Self:
        return cls(np.full(rows, np.nan), np.full(rows, bool(text), dtype=np.int32), ["", text])

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        index = {"": BLANK}
        codes = [
            np.array([*(index.setdefault(t, len(index)) for t in part.texts), NUMBER], np.int32)[
                part.codes
            ]
            for part in parts
        ]
        return cls(np.concatenate([p.numbers for p in parts]), np.concatenate(codes), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Integers | slice) -> "Cells":
        return Cells(self.numbers[rows], self.codes[rows], self.texts)

    def replace(self, texts: Mapping[int, str]) -> "Cells":
        """A copy with new text in the given rows."""
        order = np.arange(len(self))
        order[list(texts)] = len(self) + np.arange(len(texts))
        return Cells.stack([self, Cells.of(list(texts.values()))]).take(order)

    def text(self, row: int | np.intp) -> str:
        code = self.codes[row]
        return number_text(self.numbers[row]) if code == NUMBER else self.texts[code]

    def counts(self) -> Integers:
        """How many cells hold each of `texts`."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def where(self, test: Callable[[str], object]) -> Flags:
        """The text cells that pass a test."""
        return np.array([*(bool(test(text)) for text in self.texts), False])[self.codes]


def number_text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Grid:
    """One sheet, or one text file, before anything is known about its layout."""

    sheet: str | None
    columns: Sequence[Cells]
    rows: Integers  # the row numbers that Excel or a text editor shows
    misaligned: Sequence[int] = ()  # rows whose cells may be in the wrong columns
    delimiter: str | None = None  # for text files

    @classmethod
    def of(cls, sheet: str | None, rows: Iterable[Sequence[object]]) -> Self:
        filled = {number: row for number, row in enumerate(rows, 1) if row.count("") < len(row)}
        columns = zip_longest(*filled.values(), fillvalue="")
        return cls(sheet, [Cells.of(column) for column in columns], np.array(list(filled), np.intp))
