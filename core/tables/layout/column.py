"""One column, and its cells read as numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Integers
from ..cells import BLANK, NUMBER, UNSTORED, Cells
from ..numbers import Mark, Written, read_amount, read_number
from ..reasons import Reason
from ..spelling import read_legend
from ..units import UNITS, split_header, stated_unit, unit_named
from ..vocabulary import IDENTIFIER, Term, fold, term_of
from .marks import FIRST_LOOK, column_mark

SAMPLE_ROWS = 1000


class Numbers(NamedTuple):
    values: Floats  # NaN where there is a reason
    reasons: NDArray[np.uint8]
    undecided: Integers  # rows such as 1,234, when nothing tells which mark is the decimal one


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # in a Block, "" if the column has no heading
    cells: Cells
    named: bool = True  # False if the name was made up, for want of a heading
    place: int | None = None  # among the columns of its sheet, from 0; None if it was added
    names_rows: bool = False  # whether it holds the row names that R or pandas wrote
    value_labels: Mapping[str, str] = field(default_factory=dict)  # as the file declares them
    missing: frozenset[str] = frozenset()  # the codes that the file declares to be no value
    is_scale: bool = False  # whether the file declares it to be a scale
    chosen_mark: Mark | None = None  # the decimal mark that the user chose
    file_mark: Mark | None = None  # the one that the rest of the file shows

    @property
    def term(self) -> Term | None:
        return term_of(self.name)

    @property
    def legend(self) -> Mapping[str, str]:
        """What each code means, by the file's value labels or by the header."""
        return self.value_labels or read_legend(self.name)

    @cached_property
    def sample(self) -> Cells:
        """Rows from all over the column: enough to tell what kind of column it is."""
        if len(self.cells) <= SAMPLE_ROWS:
            return self.cells
        return self.cells.take(np.linspace(0, len(self.cells) - 1, SAMPLE_ROWS).astype(np.intp))

    @cached_property
    def sample_texts(self) -> dict[int, Written | None]:
        return _read_texts(self.sample)

    @cached_property
    def sample_values(self) -> Floats:
        return self._read(self.sample, self.sample_texts).values

    @cached_property
    def numbers(self) -> Numbers:
        return self._read(self.cells, _read_texts(self.cells))

    @cached_property
    def unit(self) -> str:
        """The header's unit; else the one on most cells; else the usual one for such a column."""
        if stated := stated_unit(self.name):
            return stated
        counts = self.sample.counts
        units: dict[str, int] = {}
        for code, written in self.sample_texts.items():
            if written and written.unit in UNITS:
                units[written.unit] = units.get(written.unit, 0) + counts[code]
        commonest = max(units, key=units.__getitem__, default="")
        usual = self.term.unit if self.term else ""
        most = 2 * units.get(commonest, 0) > len(self.sample) - counts[BLANK]
        return commonest if most or (not usual and len(units) == 1) else usual

    @cached_property
    def is_numeric(self) -> bool:
        numbers = np.isfinite(self.sample_values).sum()
        return bool(2 * numbers > (self.sample.codes != BLANK).sum())

    @property
    def is_filled(self) -> bool:
        """Whether most rows have a cell here, unlike beside a note or a small table."""
        return bool(2 * self.sample.counts[BLANK] < len(self.sample))

    @cached_property
    def is_identifier(self) -> bool:
        """A row counter or a student number."""
        if self.is_numeric and (self.sample_values % 1 > 0).mean() > 0.1:
            return False
        if self.names_rows or IDENTIFIER.search(fold(self.name)):
            return True
        if self.term:
            return False
        written = self.cells.take(slice(FIRST_LOOK)).all_text()
        if len(set(written)) == len(written) and any(re.match(r"0\d+$", text) for text in written):
            return True
        first = self.cells.take(slice(SAMPLE_ROWS))
        values = self._read(first, _read_texts(first)).values if self.is_numeric else first.numbers
        values = values[np.isfinite(values)]
        if len(values) < 3 or (values % 1).any():
            return False
        steps, many = np.diff(values), len(values) >= 20
        if (steps == 1).mean() > 0.75:
            return many or values[0] in (0, 1)
        # Without a heading: a counter with gaps, or long numbers that hardly ever repeat.
        long = np.median(values) >= 1e5 and len(np.unique(values)) > 0.85 * len(values)
        return bool(many and not self.named and ((steps > 0).all() or long))

    def _read(self, cells: Cells, texts: dict[int, Written | None]) -> Numbers:
        # A cell may also repeat whatever the header has in brackets, be that a known unit or not.
        units = ("", self.unit, unit_named(split_header(self.name)[1])) if texts else ()
        readable = {c: w for c, w in texts.items() if w and w.unit in units}
        doubtful = [code for code, written in readable.items() if written.ambiguous]
        mark: Mark | None = "point"
        if doubtful:
            mark = self.chosen_mark or column_mark(cells, list(readable.values()), self.file_mark)
        # The extra entry serves plain numbers, whose code is -1.
        values = np.full(len(cells.texts) + 1, np.nan)
        reasons = np.full(len(cells.texts) + 1, Reason.NOT_A_NUMBER, dtype=np.uint8)
        reasons[[BLANK, NUMBER]] = Reason.BLANK, 0
        reasons[[code for code, w in texts.items() if w and w.unit in UNITS]] = Reason.OTHER_UNIT
        reasons[[code for code in texts if cells.texts[code] == UNSTORED]] = Reason.UNSTORED
        reasons[list(readable)] = 0
        values[list(readable)] = [written.value(mark or "point") for written in readable.values()]
        return Numbers(
            np.where(cells.codes == NUMBER, cells.numbers, values[cells.codes])
            if readable
            else cells.numbers,
            cells.spread(reasons),
            np.flatnonzero(np.isin(cells.codes, doubtful) if mark is None else []),
        )


def _read_texts(cells: Cells) -> dict[int, Written | None]:
    present = np.flatnonzero(cells.counts[1:]) + 1
    texts = {code: cells.texts[code] for code in present.tolist()}
    read = {code: read_number(text) for code, text in texts.items()}
    unread = (code for code, written in read.items() if not written or written.unit == "-")
    amounts = {code: amount for code in unread if (amount := read_amount(texts[code]))}
    # Alone in their column, (1) and (2) are names rather than negative numbers.
    if amounts and not (
        any(read.values()) or any(a.unit for a in amounts.values()) or (cells.codes == NUMBER).any()
    ):
        return read
    return read | amounts
