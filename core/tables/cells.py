"""Cells as a file holds them, stored a column at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Flags, Floats, Integers, in_any

BLANK = 0
NUMBER = -1
UNSTORED = "=…"  # stands for a formula whose value the file does not hold
# Up to this many distinct texts, comparing all cells with each is quicker than a look-up.
FEW_TEXTS = 12

type Codes = NDArray[np.signedinteger]
# Gives the text of the plain numbers in some rows, such as "001" or "1.10".
type Writing = Callable[[Integers], list[str]]

# What is trimmed from both ends of a cell: white space, and marks that take up no room.
PADDING = " \t\r\n\v\f\x1a\xa0\u2007\u2009\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"


class Stored(str):
    """The text of a date, a time or a truth value. It keeps that value for a download."""

    value: object


@dataclass(frozen=True, eq=False)
class Cells:
    """Plain numbers stay in an array; each distinct text is stored, and later read, only once."""

    numbers: Floats  # NaN unless the cell is a plain number
    codes: Codes  # NUMBER, or an index into `texts`
    texts: Sequence[str]  # texts[BLANK] is ""
    writing: Writing | None = None  # None where the file stores numbers, and not their text

    @classmethod
    def of(cls, values: Sequence[object]) -> Self:
        plain = [v if type(v) is float or type(v) is int else nan for v in values]
        numbers = np.fromiter(plain, float, len(plain))
        others = np.flatnonzero(~np.isfinite(numbers))
        numbers[others] = np.nan
        given = map(values.__getitem__, others.tolist())
        rest = [value if type(value) is str else _stored(value) for value in given]
        index = {"": BLANK}
        places = {
            text: index.setdefault(
                text if type(text) is Stored else text.strip(PADDING), len(index)
            )
            for text in dict.fromkeys(rest)
        }
        codes = np.full(len(values), NUMBER, dtype=np.int32)
        codes[others] = np.fromiter(map(places.__getitem__, rest), np.int32, len(rest))
        return cls(numbers, codes, list(index))

    @classmethod
    def of_numbers(cls, values: NDArray[np.number]) -> Self:
        """NaN is a blank. Single precision is read as it prints: 4.7, and not 4.699999809."""
        if values.dtype == np.float32:
            distinct, places = np.unique(values, return_inverse=True)
            values = distinct.astype(str).astype(float)[places]
        numbers = values.astype(float)
        codes = np.select([np.isnan(numbers), np.isinf(numbers)], [BLANK, 1], NUMBER)
        return cls(np.where(codes == NUMBER, numbers, np.nan), codes.astype(np.int32), ["", "inf"])

    @classmethod
    def filled(cls, rows: int, text: str = "") -> Self:
        return cls(np.full(rows, np.nan), np.full(rows, bool(text), dtype=np.int32), ["", text])

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        index = {"": BLANK}
        moves = [[index.setdefault(text, len(index)) for text in part.texts] for part in parts]
        codes = [
            part.codes
            if places == list(range(len(places)))
            else np.array([*places, NUMBER], code_type(len(index))).take(part.codes)
            for part, places in zip(parts, moves, strict=True)
        ]
        numbers = joined([part.numbers for part in parts])
        return cls(numbers, joined(codes), list(index), _joined_writing(parts))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Integers | slice) -> Cells:
        writing, count = self.writing, len(self)

        def taken(chosen: Integers) -> list[str]:
            places = rows.indices(count)[0] + chosen if isinstance(rows, slice) else rows[chosen]
            return writing(places) if writing else []

        return Cells(self.numbers[rows], self.codes[rows], self.texts, writing and taken)

    def replace(self, texts: Mapping[int, str]) -> Cells:
        """A copy with new text in the given rows."""
        order = np.arange(len(self))
        order[list(texts)] = len(self) + np.arange(len(texts))
        return Cells.stack([self, Cells.of(list(texts.values()))]).take(order)

    def text(self, row: int | np.intp) -> str:
        code = self.codes[row]
        return self.written(np.array([row]))[0] if code == NUMBER else self.texts[code]

    def all_text(self) -> list[str]:
        numbers = iter(self.written(np.flatnonzero(self.codes == NUMBER)))
        return [next(numbers) if c == NUMBER else self.texts[c] for c in self.codes.tolist()]

    def written(self, rows: Integers) -> list[str]:
        """The plain numbers in these rows, as the file wrote them."""
        texts = self.writing(rows) if self.writing and len(rows) else [""] * len(rows)
        pairs = zip(texts, self.numbers[rows].tolist(), strict=True)
        return [text.strip(PADDING) or number_text(value) for text, value in pairs]

    @cached_property
    def counts(self) -> Integers:
        """How many cells hold each of `texts`."""
        return tallied(self.codes, len(self.texts))

    def count(self, text: str) -> int:
        return int(self.counts[self.texts.index(text)]) if text in self.texts else 0

    def where(self, test: Callable[[str], object]) -> Flags:
        """The text cells that pass a test."""
        passed = [
            bool(count and test(text)) for text, count in zip(self.texts, self.counts, strict=True)
        ]
        return self.spread(np.array([*passed, False]))

    def spread[Entry: np.generic](self, entries: NDArray[Entry]) -> NDArray[Entry]:
        """For each cell its entry: there is one for each of `texts`, and a last for numbers."""
        if (entries[np.flatnonzero(self.counts)] == entries[NUMBER]).all():
            return np.full(len(self), entries[NUMBER])
        by_cell: NDArray[Entry] = entries[self.codes]
        return by_cell


def tallied(codes: Codes, size: int) -> Integers:
    """How often each code from 0 to size - 1 occurs. NUMBER is passed over."""
    if size <= FEW_TEXTS:
        return np.array([np.count_nonzero(codes == code) for code in range(size)], dtype=np.intp)
    return np.bincount(codes + 1, minlength=size + 1)[1:]


def code_type(texts: int) -> type[np.signedinteger]:
    """Most columns have few texts, and then their codes need only a byte each."""
    return np.int8 if texts < np.iinfo(np.int8).max else np.int32


def _stored(value: object) -> str:
    text = Stored(value)
    text.value = value
    return text


def _joined_writing(parts: Sequence[Cells]) -> Writing | None:
    writings = [part.writing for part in parts]
    starts = np.cumsum([0, *map(len, parts)])

    def writing(rows: Integers) -> list[str]:
        texts = np.full(len(rows), "", dtype=object)
        owners = starts.searchsorted(rows, side="right") - 1
        for owner in set(owners.tolist()):
            if own := writings[owner]:
                texts[owners == owner] = own(rows[owners == owner] - starts[owner])
        return list(texts)

    return writing if any(writings) else None


def joined[Entry: np.generic](arrays: Sequence[NDArray[Entry]]) -> NDArray[Entry]:
    """np.concatenate, but with no copy of one array, or of one value that is broadcast to all."""
    if len(arrays) == 1:
        return arrays[0]
    if all(a.strides == (0,) for a in arrays) and len({a[:1].tobytes() for a in arrays}) == 1:
        return np.broadcast_to(arrays[0][:1], sum(map(len, arrays)))
    return np.concatenate(arrays)


def filled_rows(columns: Sequence[Cells]) -> Integers:
    return np.flatnonzero(are_filled(columns))


def are_filled(columns: Sequence[Cells]) -> Flags:
    """The rows in which some column is not blank."""
    return in_any(cells.codes != BLANK for cells in columns)


def number_text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
