"""One named column, and its cells read as numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lazy import lazy
from ..stats.arrays import Floats, Integers
from .cells import BLANK, NUMBER, Cells
from .numbers import Mark, Written, decimal_mark, read_number
from .reasons import Reason
from .vocabulary import IDENTIFIER, UNITS, Term, fold, split_unit, term_of

SAMPLE_ROWS = 1000


class Numbers(NamedTuple):
    values: Floats  # NaN where there is a reason
    reasons: NDArray[np.uint8]
    undecided: Integers  # rows such as 1,234, when nothing tells which mark is the decimal one


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    named: bool = True  # False if the name was made up, for want of a heading
    chosen_mark: Mark | None = None  # the decimal mark that the user chose
    file_mark: Mark | None = None  # the one that the rest of the file shows

    @property
    def term(self) -> Term | None:
        return term_of(self.name)

    @lazy
    def sample(self) -> Cells:
        """Rows from all over the column: enough to tell what kind of column it is."""
        if len(self.cells) <= SAMPLE_ROWS:
            return self.cells
        return self.cells.take(np.linspace(0, len(self.cells) - 1, SAMPLE_ROWS).astype(np.intp))

    @lazy
    def sample_texts(self) -> dict[int, Written | None]:
        return _read_texts(self.sample)

    @lazy
    def sample_values(self) -> Floats:
        return self._read(self.sample, self.sample_texts).values

    @lazy
    def numbers(self) -> Numbers:
        return self._read(self.cells, _read_texts(self.cells))

    @lazy
    def unit(self) -> str:
        """The header's unit; else the one on most cells; else the usual one for such a column."""
        if stated := split_unit(self.name)[1]:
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

    @lazy
    def is_numeric(self) -> bool:
        numbers = np.isfinite(self.sample_values).sum()
        return bool(2 * numbers > (self.sample.codes != BLANK).sum())

    @lazy
    def is_identifier(self) -> bool:
        """A row counter or a student number."""
        if IDENTIFIER.search(fold(self.name)):
            return True
        values = self.cells.numbers[:SAMPLE_ROWS]
        values = values[np.isfinite(values)]
        if self.term or len(values) < 3 or (values % 1).any():
            return False
        steps, many = np.diff(values), len(values) >= 20
        if (steps == 1).mean() > 0.75:
            return many or values[0] in (0, 1)
        # Without a heading: a counter with gaps, or long numbers that hardly ever repeat.
        long = np.median(values) >= 1e5 and len(np.unique(values)) > 0.85 * len(values)
        return bool(many and not self.named and ((steps > 0).all() or long))

    def _read(self, cells: Cells, texts: dict[int, Written | None]) -> Numbers:
        readable = {c: w for c, w in texts.items() if w and w.unit in ("", self.unit)}
        doubtful = [code for code, written in readable.items() if written.ambiguous]
        mark = self._mark(cells, readable) if doubtful else "point"
        # The extra entry serves plain numbers, whose code is -1.
        values = np.full(len(cells.texts) + 1, np.nan)
        reasons = np.full(len(cells.texts) + 1, Reason.NOT_A_NUMBER, dtype=np.uint8)
        reasons[[BLANK, NUMBER]] = Reason.BLANK, 0
        reasons[[code for code, w in texts.items() if w and w.unit in UNITS]] = Reason.OTHER_UNIT
        reasons[list(readable)] = 0
        values[list(readable)] = [written.value(mark or "point") for written in readable.values()]
        return Numbers(
            np.where(cells.codes == NUMBER, cells.numbers, values[cells.codes])
            if readable
            else cells.numbers,
            cells.spread(reasons),
            np.flatnonzero(np.isin(cells.codes, doubtful) if mark is None else []),
        )

    def _mark(self, cells: Cells, readable: dict[int, Written]) -> Mark | None:
        """How to read 1,234 or 1.234: by the other cells' marks, or else by their size."""
        if mark := self.chosen_mark or decimal_mark(readable.values()) or self.file_mark:
            return mark
        doubtful = {code: written for code, written in readable.items() if written.ambiguous}
        if all(abs(written.point) < abs(written.comma) for written in doubtful.values()):
            return "point"  # only points occur, and nothing suggests that they group thousands
        sure = np.abs([*cells.numbers, *(w.point for w in readable.values() if not w.ambiguous)])
        if not (sure := sure[sure > 0]).size:
            return None
        readings = np.abs([(written.point, written.comma) for written in doubtful.values()])
        distances = np.abs(np.log(readings / np.median(sure))).mean(axis=0)
        return "point" if distances[0] <= distances[1] else "comma"


def _read_texts(cells: Cells) -> dict[int, Written | None]:
    present = np.flatnonzero(cells.counts[1:]) + 1
    return {code: read_number(cells.texts[code]) for code in present.tolist()}
