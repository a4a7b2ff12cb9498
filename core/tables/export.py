"""The cleaned table and the list of changes, as files in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from itertools import chain

import numpy as np
lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell

from ..base.display import Shown
from ..base.language import Text, _
from .cells import NUMBER, Cells, Stored, number_text
from .cleaning.dataset import Dataset, Note
from .layout.table import Table

type Rows = Iterable[Sequence[str | float]]

EXCEL_ROWS = 1_048_576
EXCEL_DIGITS = 15
FLOAT_DIGITS = 17  # as many as a program prints of a measurement

_SIGNED_NUMBER = re.compile(r"[+-][\d.,]*(?:[eE][+-]?\d+)?")
_SURVIVES = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?")


class Typed(str):
    """A number as a text file wrote it, such as 001 or 1.50."""


def as_given(cells: Cells) -> list[str | float]:
    """The cells, so that a download holds each as the user's file did."""
    is_number = (cells.codes == NUMBER).tolist()
    if cells.writing:
        return [Typed(t) if n else t for t, n in zip(cells.all_text(), is_number, strict=True)]
    pairs = zip(cells.numbers.tolist(), cells.codes.tolist(), strict=True)
    return [value if code == NUMBER else cells.texts[code] for value, code in pairs]


def cleaned(data: Dataset) -> Rows:
    """A header, then every row that has a class. Cells that are left out become blank."""
    labelled, table = data.labelled, data.table
    rows = np.flatnonzero(labelled.has_class)
    columns = []
    for name, column in table.columns.items():
        if name == labelled.label:
            values = np.array(data.classes, dtype=object)[labelled.labels.codes[rows]]
        elif name in data.features and not labelled.is_category(name):
            screened = labelled.screened(name)
            values = np.where(screened.reasons[rows] == 0, screened.values[rows].astype(object), "")
        else:
            values = np.array(as_given(column.cells.take(rows)), dtype=object)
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
        is_formula = cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
        return f"'{cell}" if is_formula and not _SIGNED_NUMBER.fullmatch(cell) else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def xml_safe(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _number_format(text: str) -> str | None:
    """How Excel can show this number just as it was written. None if only text can hold it."""
    digits = text.lstrip("-0.").replace(".", "")
    if match := _SURVIVES.fullmatch(text):
        if match[1] is None:
            return "0" if len(digits) <= EXCEL_DIGITS else None
        return f"0.{'0' * len(match[1])}" if len(digits) <= FLOAT_DIGITS else None
    return "General" if re.search(r"\.\d*[eE]|[eE][+-]|^-?\.", text) else None


def as_xlsx(rows: Rows) -> bytes:
    return as_workbook({"Sheet": rows})


def as_workbook(sheets: Mapping[str, Rows], width: float | None = None) -> bytes:
    """Rows past Excel's limit go on in a further sheet."""
    book = Workbook(write_only=True)

    def written(cell: str | float) -> object:
        if not isinstance(cell, str) or not cell:
            return None if cell == "" else cell
        if isinstance(cell, Shown) and math.isfinite(cell.value):
            made = WriteOnlyCell(sheet, cell.value)
            made.number_format = "0.00%" if cell.is_share else "General"
        elif isinstance(cell, Stored) and isinstance(cell.value, bool | date | time | timedelta):
            return cell.value
        elif isinstance(cell, Typed) and (shape := _number_format(cell)):
            made = WriteOnlyCell(sheet, float(cell))
            made.number_format = shape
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
