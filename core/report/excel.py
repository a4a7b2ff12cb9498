"""The report's tables as a workbook: a sheet for each, with numbers at full precision."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from ..base.display import Joined
from ..base.language import LANGUAGES, _, speaking
from ..tables.export import Rows, as_workbook
from ..topics.blocks import Heading, Summary, Table
from .document import Document


def as_excel(document: Document) -> bytes:
    with speaking(document.language):
        index: list[Sequence[str]] = [[document.title], [document.names]]
        sheets: dict[str, Rows] = {_("Contents"): index}
        heading = ""
        for block in document.blocks:
            if isinstance(block, Heading):
                heading = f"{block.number} {block.text}"
            elif isinstance(block, Table):
                name = f"{block.label} {block.number}"
                index.append([name, block.caption, heading])
                sheets[name] = _sheet(block, heading)
        return as_workbook(sheets, width=22)


def _sheet(table: Table, heading: str) -> Iterator[Sequence[str | float]]:
    yield [table.caption]
    yield [heading]
    yield from table.whole() if table.whole else _spread(table.summary)


def _spread(summary: Summary) -> Iterator[Sequence[str]]:
    """A column whose cells hold several numbers becomes a column for each."""
    full = [row for row in summary.rows if len(row) == len(summary.header)]
    parts = [
        next((list(cell.parts) for cell in column if isinstance(cell, Joined)), [""])
        for column in zip(summary.header, *full, strict=True)
    ]

    def spread(cell: str, names: Sequence[str]) -> Sequence[str]:
        if isinstance(cell, Joined):
            return list(cell.parts.values())
        return [cell, *[""] * (len(names) - 1)]

    yield [
        " ".join(f"{heading} · {name}".split()) if name else " ".join(heading.split())
        for heading, names in zip(summary.header, parts, strict=True)
        for name in names
    ]
    for row in summary.rows:
        yield [
            value for cell, names in zip(row, parts, strict=False) for value in spread(cell, names)
        ]


def untouched_sheets(content: bytes) -> list[str]:
    """The names of a workbook's sheets; none if another program has saved it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            about, book = archive.read("docProps/core.xml"), archive.read("xl/workbook.xml")
        sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    except zipfile.BadZipFile, zlib.error, KeyError, ValueError, ElementTree.ParseError:
        return []
    is_untouched = b">openpyxl<" in about and b"lastModifiedBy" not in about
    return [sheet.get("name", "") for sheet in sheets] if is_untouched else []


def is_excel_report(content: bytes) -> bool:
    first, *others = untouched_sheets(content) or [""]
    for code in LANGUAGES:
        with speaking(code):
            if first == _("Contents") and all(name.startswith(_("Table")) for name in others):
                return True
    return False
