"""Zipped workbooks -> Grids: .xlsx, .xlsm, .xlsb and .ods."""

import io
import posixpath
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from ..limits import check_unpacked_size, limits, too_many_cells
from .faults import not_a_table, protected
from .file import File
from .grid import Grid
from .outline import Outline
from .outline_ods import ods_outlines
from .outline_xlsb import xlsb_outline, xlsb_sheets
from .outline_xlsx import xlsx_outline
from .workbook import read_workbook


def read_zipped(file: File, _code_page: str | None) -> list[Grid]:
    with ZipFile(io.BytesIO(file.data)) as archive:
        check_unpacked_size(file.name, sum(entry.file_size for entry in archive.infolist()))
        is_ods = "mimetype" in archive.namelist()
        outlines = _of_ods(file.name, archive) if is_ods else dict(_of_excel(archive))
    if not outlines:
        raise not_a_table(file.name)
    return read_workbook(file, outlines, is_ods)


def _of_ods(file: str, archive: ZipFile) -> dict[str, Outline]:
    if b"spreadsheet" not in archive.read("mimetype"):
        return {}
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise protected(file)
    with archive.open("content.xml") as content:
        outlines = ods_outlines(content)
    # calamine reads all the sheets of an .ods at once, so they must fit together.
    if sum(outline.rows * outline.columns for outline in outlines.values()) > limits.cells:
        raise too_many_cells(file)
    return outlines


def _of_excel(archive: ZipFile) -> Iterator[tuple[str, Outline]]:
    """The sheets are found as Excel finds them, by the parts' relations and not by their names."""
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def related(part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        member = members.get(posixpath.join(folder, "_rels", f"{name}.rels"))
        relations = ElementTree.fromstring(archive.read(member)) if member else ()
        paths = {r.get("Id", ""): posixpath.join(folder, r.get("Target", "")) for r in relations}
        return {key: posixpath.normpath(path).lstrip("/").lower() for key, path in paths.items()}

    books = [*related("").values(), "xl/workbook.xml", "xl/workbook.bin"]
    for book in filter(members.__contains__, dict.fromkeys(books)):
        content, parts = archive.read(members[book]), related(book)
        is_binary = book.endswith(".bin")
        if not is_binary and b"sheets" not in content:
            continue
        for name, relation in xlsb_sheets(content) if is_binary else _xlsx_sheets(content):
            if member := members.get(parts.get(relation, "")):
                with archive.open(member) as sheet:
                    if is_binary:
                        yield name, xlsb_outline(sheet.read())
                    else:
                        yield name, xlsx_outline(sheet, b"fullCalcOnLoad" not in content)


def _xlsx_sheets(book: bytes) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and the id of its relation to the workbook."""
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        relations = (value for key, value in sheet.items() if key.endswith("}id"))
        yield sheet.get("name", ""), next(relations, "")
