"""Excel's older .xls -> Grids.

xlrd reads it, since it also knows hidden rows, code pages and Excel's earliest versions. Some
exporters write records that it rejects; calamine reads those.
"""

import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

lazy import xlrd

from ..limits import limits, too_many_cells
from .decoding import encoding_of, undecodable
from .faults import not_a_table, protected
from .file import File
from .grid import Grid
from .workbook import read_workbook

_FIRST_WITH_UNICODE = 80  # xlrd's number for the format of Excel 97


def read_xls(file: File, code_page: str | None) -> list[Grid]:
    # An encrypted .xlsx comes in the same container as an .xls.
    if "EncryptedPackage".encode("utf-16-le") in file.data:
        raise protected(file.name)
    try:
        book = _open(file.data, "latin-1")
    except Exception as error:
        if isinstance(error, xlrd.XLRDError) and "encrypted" in str(error):
            raise protected(file.name) from error
        if isinstance(error, xlrd.XLRDError) and "find workbook" in str(error):
            raise not_a_table(file.name) from error
        return read_workbook(file, {})
    if sum(sheet.nrows * sheet.ncols for sheet in book.sheets()) > limits.cells:
        raise too_many_cells(file.name)

    encoding = None
    if book.biff_version < _FIRST_WITH_UNICODE:
        # Latin-1 has handed over each byte as it is.
        if code_page or not book.codepage:
            encoding = encoding_of(_words(book).encode("latin-1"), code_page)
        try:
            book = _open(file.data, encoding)
        except UnicodeDecodeError as error:
            raise undecodable(file.name, encoding or str(book.codepage)) from error
    sheets = (sheet for sheet in book.sheets() if not sheet.visibility)
    return [replace(_grid(sheet), encoding=encoding) for sheet in sheets]


def _open(data: bytes, encoding: str | None) -> Any:
    return xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        encoding_override=encoding,
        ragged_rows=True,
        formatting_info=data.startswith(b"\xd0"),
        ignore_workbook_corruption=True,  # PHPExcel lists some sectors twice
    )


def _words(book: Any) -> str:
    rows = (sheet.row_values(row) for sheet in book.sheets() for row in range(sheet.nrows))
    words = [cell for row in rows for cell in row if isinstance(cell, str)]
    return "\n".join([*book.sheet_names(), *words])


def _grid(sheet: Any) -> Grid:
    # xlrd gives dates, truth values and errors as numbers, which they are not.
    def value(kind: int, content: float) -> object:
        if kind == xlrd.XL_CELL_DATE:
            with suppress(OverflowError, ValueError):
                return xlrd.xldate_as_datetime(content, sheet.book.datemode)
            return "########"  # as Excel shows a date that does not exist
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(content, "#N/A")
        return bool(content) if kind == xlrd.XL_CELL_BOOLEAN else content

    return Grid.of(
        sheet.name,
        (
            list(map(value, sheet.row_types(r), sheet.row_values(r), strict=True))
            for r in range(sheet.nrows)
        ),
        [(top, bottom - 1, left) for top, bottom, left, _right in sheet.merged_cells],
        [range(row + 1, row + 2) for row, about in sheet.rowinfo_map.items() if about.hidden],
    )
