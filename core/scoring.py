"""Classifying a file of unlabelled rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .classification import Classification
from .estimation import LARGEST
from .language import _
from .stats.arrays import Flags, Floats, Integers
from .tables.cells import NUMBER
from .tables.dataset import require_decided
from .tables.files import File
from .tables.holdout import feature_columns
from .tables.reading import Reading, read_table
from .tables.reasons import Reason
from .tables.table import Table


class ScoredFile(NamedTuple):
    table: Table
    features: tuple[str, ...]  # the file's columns, in the order of the model's features
    classes: tuple[str, ...]
    usable: Flags
    decisions: Integers  # for each row of the table; meaningless where it is not usable
    posteriors: Floats

    def rows(self) -> Iterator[Sequence[str | float]]:
        """A header, then each row in its place, with its class or the reason for none."""
        table = self.table
        added = [_("Class"), *(f"P({name} | x)" for name in self.classes), _("Reason")]
        yield [*table.columns, *added]
        columns = [column.cells for column in table.columns.values()]
        gaps = np.diff(table.rows, prepend=table.rows[0]) - 1
        for row in range(len(table)):
            yield from [[""] * (len(columns) + len(added))] * int(gaps[row])
            cells = [
                float(c.numbers[row]) if c.codes[row] == NUMBER else c.text(row) for c in columns
            ]
            if self.usable[row]:
                yield [
                    *cells,
                    self.classes[self.decisions[row]],
                    *self.posteriors[row].tolist(),
                    "",
                ]
            else:
                yield [*cells, *[""] * (len(added) - 1), self.reason(row)]

    def reason(self, row: int) -> str:
        if skipped := self.table.skipped[row]:
            return str(Reason(skipped).text)
        faults = ((name, self.table.columns[name].numbers.reasons[row]) for name in self.features)
        found = "; ".join(f"{name}: {Reason(code).text}" for name, code in faults if code)
        return found or _("too far from every class")


def score_file(result: Classification, files: Sequence[File]) -> ScoredFile:
    """No value counts as wild here: a row without a class has nothing to be far from."""
    study = result.study
    reading = Reading(decimal=study.settings.reading.decimal)
    table = study.remembered(("table", hash(tuple(files))), lambda: read_table(files, reading))
    features = feature_columns(table, result.data)
    for name in features:
        require_decided(table, name)
    points = np.column_stack([table.columns[name].numbers.values for name in features])
    usable = (np.abs(points) <= LARGEST).all(axis=1) & (table.skipped == 0)
    points[~usable] = result.model.means[0]
    model = result.model
    return ScoredFile(
        table,
        features,
        result.data.classes,
        usable,
        model.decide(points),
        model.predict_proba(points),
    )
