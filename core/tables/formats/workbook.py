"""Any workbook that calamine reads -> Grids."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

lazy import python_calamine as calamine

from ...base.language import Refusal
from ..limits import check_sheet, too_many_cells
from .faults import protected
from .file import File
from .grid import Grid
from .outline import Outline


def read_workbook(file: File, outlines: Mapping[str, Outline], is_ods: bool = False) -> list[Grid]:
    """A sheet past the limits is not read. It matters only if it is the one that is wanted."""
    grids = []
    taken = 0
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for entry in book.sheets_metadata:
            if entry.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            if entry.visible != calamine.SheetVisibleEnum.Visible:
                continue
            outline = outlines.get(entry.name, Outline())
            try:
                check_sheet(file.name, outline.rows, outline.columns, taken)
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=not is_ods)
                check_sheet(file.name, sheet.height, sheet.width, taken)
            except Refusal as refusal:
                grids.append(Grid.refused(entry.name, refusal))
                continue
            taken += sheet.height * sheet.width
            if sheet.start:
                spans = () if is_ods else sheet.merged_cell_ranges
                merged = [(top, bottom, left) for (top, left), (bottom, _right) in spans]
                grids.append(_grid(sheet, replace(outline, merged=outline.merged + merged)))
    except calamine.PasswordError as error:
        raise protected(file.name) from error
    except calamine.CalamineError as error:
        if "limit exceeded" in str(error):
            raise too_many_cells(file.name) from error
        raise
    return grids


def _grid(sheet: calamine.CalamineSheet, outline: Outline) -> Grid:
    # calamine's rows start at the sheet's first row, and its columns at the first with content.
    start = (sheet.start or (0, 0))[1]
    left = min([start, *(column for cells in outline.texts.values() for column in cells)])

    stored: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)

    def rows() -> Iterator[list[object]]:
        for number, given in enumerate(stored):
            row: list[object] = [""] * (start - left)
            row += given
            for column, text in outline.texts.get(number, {}).items():
                row += [""] * (column - left + 1 - len(row))
                row[column - left] = text
            yield row

    merged = [(top, bottom, column - left) for top, bottom, column in outline.merged]
    cells = rows() if outline.texts else stored
    return replace(Grid.of(sheet.name, cells, merged, outline.hidden), first_column=left + 1)
