"""Cells as a file holds them, stored a column at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..lazy import lazy
from ..stats.arrays import Flags, Floats, Integers

BLANK = 0
NUMBER = -1
# Up to this many distinct texts, comparing all cells with each is quicker than a look-up.
FEW_TEXTS = 12

Entry = TypeVar("Entry", bound=np.generic)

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
        codes = []
        for part in parts:
            places = [index.setdefault(text, len(index)) for text in part.texts]
            moved = places != list(range(len(places)))
            codes.append(
                np.array([*places, NUMBER], np.int32).take(part.codes) if moved else part.codes
            )
        return cls(joined([part.numbers for part in parts]), joined(codes), list(index))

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

    def all_text(self) -> list[str]:
        pairs = zip(self.codes.tolist(), self.numbers.tolist(), strict=True)
        return [number_text(value) if code == NUMBER else self.texts[code] for code, value in pairs]

    @lazy
    def counts(self) -> Integers:
        """How many cells hold each of `texts`."""
        if len(self.texts) <= FEW_TEXTS:
            return np.array(
                [np.count_nonzero(self.codes == code) for code in range(len(self.texts))]
            )
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def where(self, test: Callable[[str], object]) -> Flags:
        """The text cells that pass a test."""
        passed = [
            bool(count and test(text)) for text, count in zip(self.texts, self.counts, strict=True)
        ]
        return self.spread(np.array([*passed, False]))

    def spread(self, entries: NDArray[Entry]) -> NDArray[Entry]:
        """For each cell its entry: there is one for each of `texts`, and a last for numbers."""
        if (entries[np.flatnonzero(self.counts)] == entries[NUMBER]).all():
            return np.full(len(self), entries[NUMBER])
        return entries[self.codes]


def joined(arrays: Sequence[NDArray[Entry]]) -> NDArray[Entry]:
    """np.concatenate, but with no copy of one array, or of one value that is broadcast to all."""
    if len(arrays) == 1:
        return arrays[0]
    if all(a.strides == (0,) for a in arrays) and len({a[:1].tobytes() for a in arrays}) == 1:
        return np.broadcast_to(arrays[0][:1], sum(map(len, arrays)))
    return np.concatenate(arrays)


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
    def of(
        cls,
        sheet: str | None,
        rows: Iterable[Sequence[object]],
        merged: Iterable[tuple[int, int, int]] = (),
    ) -> Self:
        """`merged` holds the first row, last row and column, from 0, of cells that span rows."""
        filled = {number: row for number, row in enumerate(rows, 1) if row.count("") < len(row)}
        columns = [list(column) for column in zip_longest(*filled.values(), fillvalue="")]
        numbers = np.array(list(filled), np.intp)
        for first, last, j in merged:
            start, stop = numbers.searchsorted([first + 1, last + 2])
            if 0 <= j < len(columns) and first + 1 in filled:
                columns[j][start:stop] = [columns[j][start]] * (stop - start)
        return cls(sheet, [Cells.of(column) for column in columns], numbers)
