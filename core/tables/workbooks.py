"""Binary workbooks -> Grids: .xls through xlrd; .xlsx, .xlsm, .xlsb and .ods through calamine."""

import io
import zipfile

from .cells import Grid
from .extents import check_extents
from .faults import not_a_table, protected
from .limits import MAX_CELLS, check_shape, check_unpacked_size, too_many_cells


def read_compound(file: str, data: bytes) -> list[Grid]:
    """An OLE compound file: an .xls, or any encrypted Office document."""
    import xlrd

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise protected(file)
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            ragged_rows=True,
            formatting_info=data.startswith(b"\xd0"),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise protected(file) from error
        if "find workbook" in str(error):
            raise not_a_table(file) from error
        raise

    # xlrd gives dates, truth values and errors as numbers, which they are not.
    def value(kind: int, content: float) -> object:
        if kind == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(content % 2_958_465, book.datemode)
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(content, "#N/A")
        return bool(content) if kind == xlrd.XL_CELL_BOOLEAN else content

    if sum(sheet.nrows * sheet.ncols for sheet in book.sheets()) > MAX_CELLS:
        raise too_many_cells(file)
    return [
        Grid.of(
            sheet.name,
            (list(map(value, sheet.row_types(r), sheet.row_values(r))) for r in range(sheet.nrows)),
            [(top, bottom - 1, left) for top, bottom, left, _right in sheet.merged_cells],
        )
        for sheet in book.sheets()
        if not sheet.visibility
    ]


def read_zipped(file: str, data: bytes) -> list[Grid]:
    import python_calamine as calamine

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(file, sum(entry.file_size for entry in archive.infolist()))
        names = archive.namelist()
        if "mimetype" in names:
            is_workbook = b"spreadsheet" in archive.read("mimetype")
        else:
            is_workbook = any(name.lower().startswith("xl") for name in names)
        if not is_workbook:
            raise not_a_table(file)
        check_extents(file, archive)

    grids = []
    cells = 0
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for entry in book.sheets_metadata:
            if entry.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            if entry.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells="mimetype" not in names)
            check_shape(file, sheet.height, sheet.width)
            if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
                raise too_many_cells(file)
            if sheet.start:
                spans = sheet.merged_cell_ranges or () if "mimetype" not in names else ()
                merged = [
                    (top, bottom, left - sheet.start[1]) for (top, left), (bottom, _) in spans
                ]
                grids.append(Grid.of(entry.name, sheet.iter_rows(preserve_errors=True), merged))
    except calamine.PasswordError as error:
        raise protected(file) from error
    except calamine.CalamineError as error:
        if "limit exceeded" in str(error):
            raise too_many_cells(file) from error
        raise
    return grids
