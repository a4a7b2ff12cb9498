"""The cleaned table and the list of changes, as files in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from ..display import Shown
from ..language import Text, _
from .cells import NUMBER, number_text
from .dataset import Dataset, Note
from .table import Table

Rows: TypeAlias = Iterable[Sequence[str | float]]

EXCEL_ROWS = 1_048_576


def cleaned(data: Dataset) -> Rows:
    """A header, then every row that has a class. Cells that are left out become blank."""
    labelled, table = data.labelled, data.table
    rows = np.flatnonzero(labelled.in_class)
    columns = []
    for name, column in table.columns.items():
        if name == labelled.label:
            values = np.array(data.classes, dtype=object)[labelled.labels.codes[rows]]
        elif name in data.features:
            screened = labelled.screened(name)
            values = np.where(screened.reasons[rows] == 0, screened.values[rows].astype(object), "")
        else:
            cells = column.cells.take(rows)
            texts = np.array(cells.texts, dtype=object)[cells.codes]
            values = np.where(cells.codes == NUMBER, cells.numbers.astype(object), texts)
        columns.append(values)
    return chain([list(table.columns)], zip(*columns, strict=True))


def corrections(original: Table, data: Dataset) -> Iterator[Note]:
    for index, name in data.table.corrections:
        reason = Text(
            "corrected by you to {value}", value=data.table.columns[name].cells.text(index)
        )
        yield data.note(index, name, reason)._replace(
            value=original.columns[name].cells.text(index)
        )


def changes(original: Table, data: Dataset) -> Rows:
    yield [_("File"), _("Sheet"), _("Row"), _("Column"), _("Value"), _("Change"), _("Reason")]
    for change, notes in (
        (_("corrected"), corrections(original, data)),
        (_("left out"), data.notes(data.reasons)),
        (_("tidied"), data.tidied()),
        (_("kept"), data.notes(data.suspects)),
    ):
        for file, sheet, row, column, value, reason in notes:
            yield [file, sheet or "", row, column, value, change, str(reason)]


def as_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark by which Excel knows it. An apostrophe disarms would-be formulas."""

    def written(cell: str | float) -> str:
        if not isinstance(cell, str):
            return number_text(cell)
        return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def xml_safe(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def as_xlsx(rows: Rows) -> bytes:
    return as_workbook({"Sheet": rows})


def as_workbook(sheets: Mapping[str, Rows], width: float | None = None) -> bytes:
    """Rows past Excel's limit go on in a further sheet."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def written(cell: str | float) -> object:
        if not isinstance(cell, str) or not cell:
            return None if cell == "" else cell
        if isinstance(cell, Shown) and math.isfinite(cell.value):
            made = WriteOnlyCell(sheet, cell.value)
            made.number_format = "0.00%" if cell.is_share else "General"
        else:
            made = WriteOnlyCell(sheet, xml_safe(cell))
            made.data_type = "s"  # openpyxl would take =... for a formula
        return made

    for name, rows in sheets.items():
        for place, row in enumerate(rows):
            if place % EXCEL_ROWS == 0:
                sheet = book.create_sheet(f"{name} ({place // EXCEL_ROWS + 1})" if place else name)
                sheet.sheet_format.defaultColWidth = width
            sheet.append([written(cell) for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
