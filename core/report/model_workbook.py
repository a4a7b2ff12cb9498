"""The classifier as a workbook whose cell formulas score the rows that are typed into it."""

import io
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter as letter
from openpyxl.utils import quote_sheetname

from ..analysis.portable import Portable
from ..base.display import text_width
from ..base.language import _
from ..stats.losses import TIE_BREAK
from ..work.settings import Point

READY_ROWS = 200
FIRST_ROW = 3
TO_FILL_IN = PatternFill("solid", fgColor="FFF8E1")


def _put(sheet: Any, row: int, column: int, value: object) -> Any:
    """Text stays text, even if it starts with =."""
    is_text = isinstance(value, str)
    cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", str(value)) if is_text else value)
    if is_text:
        cell.data_type = "s"
    return cell


class _Tables:
    """The model's sheet. Each table that is added gives the address by which formulas find it."""

    def __init__(self, sheet: Any) -> None:
        self.sheet, self.row = sheet, 1
        sheet.column_dimensions["A"].width = 34

    def add(self, title: str, rows: Sequence[Sequence[object]]) -> str:
        _put(self.sheet, self.row, 1, title).font = Font(bold=True)
        for place, values in enumerate(rows):
            for column, value in enumerate(values, 2):
                _put(self.sheet, self.row + place, column, value)
        first, self.row = self.row, self.row + len(rows) + 1
        corner = f"${letter(1 + len(rows[0]))}${first + len(rows) - 1}"
        return f"{quote_sheetname(self.sheet.title)}!$B${first}:{corner}"


def as_workbook(model: Portable, points: Sequence[Point]) -> bytes:
    """The `points` fill its first rows."""
    book = Workbook()
    sheet, tables = book.active, _Tables(book.create_sheet(_("Model")))
    sheet.title = _("Score")
    size, count = len(model.features), len(model.classes)
    header = [*model.features, _("Class"), *(f"P({name} | x)" for name in model.classes)]
    header += [f"z {model.features[j]}" for j in model.numeric] + [
        f"g {name}" for name in model.classes
    ]
    header += [] if model.regrets is None else [f"R({name} | x)" for name in model.classes]
    about = _(
        "Type or paste rows into the shaded cells. For more rows, copy the last one down. The "
        "columns after the posteriors are the working."
    )
    _put(sheet, 1, 1, about)
    for column, title in enumerate(header, 1):
        _put(sheet, 2, column, title).font = Font(bold=True)
        sheet.column_dimensions[letter(column)].width = min(max(text_width(title) + 2, 12), 40)
    formulas = _formulas(model, tables)
    for row in range(FIRST_ROW, FIRST_ROW + max(READY_ROWS, len(points))):
        point = points[row - FIRST_ROW] if row - FIRST_ROW < len(points) else [None] * size
        for column, value in enumerate(point, 1):
            _put(sheet, row, column, value).fill = TO_FILL_IN
        for column, formula in enumerate(formulas, size + 1):
            cell = sheet.cell(row, column, formula.replace("#", str(row)))
            cell.number_format = "0.0000" if size + 1 < column <= size + 1 + count else "General"
    sheet.freeze_panes = f"A{FIRST_ROW}"
    book.save(file := io.BytesIO())
    return file.getvalue()


def _formulas(model: Portable, tables: _Tables) -> list[str]:
    """Those of one row, whose number is written #: the class, the posteriors, and the working."""
    size, count, numbers = len(model.features), len(model.classes), len(model.numeric)
    starts = [
        size + 2,
        size + 2 + count,
        size + 2 + count + numbers,
        size + 2 + 2 * count + numbers,
    ]
    posteriors, z, scores, risks = (
        f"${letter(start)}#:${letter(start + width - 1)}#"
        for start, width in zip(starts, (count, numbers, count, count), strict=True)
    )
    classes = tables.add(_("Classes"), [model.classes])
    constants = tables.add(_("Constant"), [model.constants.tolist()])
    terms = [[f"INDEX({constants},1,{c + 1})"] for c in range(count)]
    centred = []
    if numbers:
        centre = tables.add(_("Centre"), [model.centre.tolist()])
        for place, (j, is_logged) in enumerate(zip(model.numeric, model.logged, strict=True), 1):
            value = f"LN(${letter(j + 1)}#)" if is_logged else f"${letter(j + 1)}#"
            centred.append(f"{value}-INDEX({centre},1,{place})")
    for own, name, slopes, matrix, offsets in zip(
        terms, model.classes, model.slopes, model.matrices, model.offsets, strict=True
    ):
        if matrix.size:
            turn = tables.add(_("Whitening matrix of {name}", name=name), matrix.tolist())
            shift = tables.add(_("Offsets of {name}", name=name), [offsets.tolist()])
            own.append(f"-SUMPRODUCT((MMULT({z},{turn})-{shift})^2)/2")
        elif numbers:
            weights = tables.add(_("Slopes of {name}", name=name), [slopes.tolist()])
            own.append(f"+SUMPRODUCT({z},{weights})")
    for column, (levels, logs) in model.levels.items():
        known = tables.add(model.features[column], [levels])
        matches = f'--(UPPER({known})=UPPER(TRIM(${letter(column + 1)}#&"")))'
        for own, name, values in zip(terms, model.classes, logs.T, strict=True):
            extra = tables.add(
                _("ln P(level | {name}), less that of an unknown level", name=name),
                [(values[:-1] - values[-1]).tolist()],
            )
            own.append(f"+SUMPRODUCT({matches},{extra})+({float(values[-1])!r})")

    shares = [
        f"EXP({letter(starts[2] + c)}#-MAX({scores}))/SUMPRODUCT(EXP({scores}-MAX({scores})))"
        for c in range(count)
    ]
    is_best, losses = f"{scores}>=MAX({scores})-{TIE_BREAK:.0E}", []
    if model.regrets is not None:
        table = tables.add(_("Losses"), model.regrets.tolist())
        losses = [f"SUMPRODUCT({posteriors},INDEX({table},{c + 1},0))" for c in range(count)]
        is_best = f"{risks}<=MIN({risks})*(1+{TIE_BREAK:.0E})"
    best = f"SUMPRODUCT(MATCH(1,--({is_best}),0))"  # SUMPRODUCT compares cell by cell
    checks = [
        f'${letter(j + 1)}#<>""' if j in model.levels else f"ISNUMBER(${letter(j + 1)}#)"
        for j in range(size)
    ]
    ready = f"AND({','.join(checks)})" if model.levels else f"COUNT($A#:${letter(size)}#)={size}"
    formulas = [f"INDEX({classes},1,{best})", *shares, *centred, *map("".join, terms), *losses]
    return [f'=IF({ready},{formula},"")' for formula in formulas]
