"""Classifying a file of unlabelled rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Flags, Floats, Integers
from ..base.language import Text, _
from ..models.gaussian.model import ATYPICAL_BELOW, FAR_FROM_ALL
from ..tables.cleaning.categories import read_category
from ..tables.cleaning.doubtful import missing_cells
from ..tables.cleaning.holdout import feature_columns
from ..tables.cleaning.labelled import require_decided
from ..tables.export import as_given
from ..tables.formats.file import File
from ..tables.layout.table import Table
from ..tables.reasons import Reason
from ..tables.titles import column_title
from ..work.settings import LARGEST, Stage
from .classification import Classification

BLOCK_ROWS = 1000


class ScoredFile(NamedTuple):
    table: Table
    features: dict[str, str]  # for each of the model's features, the file's column
    classes: tuple[str, ...]
    reasons: NDArray[np.uint8]  # (features, rows): why a cell cannot be used, else 0
    usable: Flags
    decisions: Integers  # for each row of the table; meaningless where it is not usable
    posteriors: Floats
    typicalities: Floats | None  # None where the method has no such figure

    @property
    def far(self) -> Flags:
        """The rows that are classified, but are like no class."""
        if self.typicalities is None:
            return np.zeros_like(self.usable)
        return self.usable & (self.typicalities < ATYPICAL_BELOW)

    def columns_used(self) -> Text:
        pairs = [
            Text("{text}", text=column)
            if column == feature
            else Text("{column} as {feature}", column=column, feature=column_title(feature))
            for feature, column in self.features.items()
        ]
        return Text("Columns used: {columns}.", columns=pairs)

    def rows(self) -> Iterator[Sequence[str | float]]:
        """A header, then each row in its place, with its class or the reason for none."""
        table = self.table
        added = [_("Class"), *(f"P({c} | x)" for c in self.classes), _("Typicality"), _("Remark")]
        yield [*table.columns, *added]
        gaps, far = np.diff(table.rows, prepend=table.rows[0]) - 1, self.far
        for start in range(0, len(table), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            given = (as_given(column.cells.take(block)) for column in table.columns.values())
            for row, cells in enumerate(zip(*given, strict=True), start):
                yield from [[""] * (len(cells) + len(added))] * int(gaps[row])
                if self.usable[row]:
                    typicality = "" if self.typicalities is None else float(self.typicalities[row])
                    figures = [*self.posteriors[row].tolist(), typicality]
                    remark = str(FAR_FROM_ALL) if far[row] else ""
                    yield [*cells, self.classes[self.decisions[row]], *figures, remark]
                else:
                    yield [*cells, *[""] * (len(added) - 1), self._reason(row)]

    def _reason(self, row: int) -> str:
        if skipped := self.table.skipped[row]:
            return str(Reason(skipped).text)
        faults = zip(self.features.values(), self.reasons[:, row], strict=True)
        found = "; ".join(f"{name}: {Reason(code).text}" for name, code in faults if code)
        return found or _("too far from every class")


def score_file(result: Classification, files: Sequence[File]) -> ScoredFile:
    """No value is left out as wild, since the rows have no class. Typicality marks odd rows."""
    study, model = result.study, result.model.coded
    table = study.remembered(
        ("table", hash(tuple(files))), Stage.READING, lambda: study.read_beside(files)
    )
    features = dict(zip(study.features, feature_columns(table, result.data), strict=True))
    columns = [_read(result, table, *pair) for pair in features.items()]
    points, reasons = np.column_stack([c[0] for c in columns]), [c[1] for c in columns]
    usable = (
        (np.abs(points) <= LARGEST).all(axis=1) & (table.skipped == 0) & ~np.any(reasons, axis=0)
    )
    points[~usable] = result.data.values[0]
    return ScoredFile(
        table,
        features,
        result.data.classes,
        np.array(reasons),
        usable,
        model.decide(points),
        model.predict_proba(points),
        result.typicality(points),
    )


def _read(
    result: Classification, table: Table, feature: str, name: str
) -> tuple[Floats, NDArray[np.uint8]]:
    """One feature's values in the file's column of that name, and why any cannot be used."""
    labelled, settings, column = result.study.labelled, result.study.settings, table.columns[name]
    missing = labelled.missing.get(feature, ())
    if labelled.is_category(feature):
        found = read_category(column, table.skipped == 0, missing, labelled.category(feature))
        return found.values, found.reasons
    require_decided(table, name)
    codes = missing_cells(column, missing)
    if settings.cleaning.keep_wild:
        codes[codes != Reason.NAMED] = 0
    if feature in settings.log:
        codes[(codes == 0) & (column.numbers.values <= 0)] = Reason.NO_LOGARITHM
    return column.numbers.values, column.numbers.reasons + codes
