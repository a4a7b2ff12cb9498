"""Tables in markup -> Grids. School systems export HTML and Excel 2003 XML under the name .xls."""

import math
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from xml.etree import ElementTree

from ..limits import MAX_COLUMNS, MAX_ROWS, check_sheet
from .grid import Grid

EXCEL_XML = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{EXCEL_XML}}}"
_START = re.compile(r"\s*<(?:[?!]|(?:html|table|meta|head|body|style|div|workbook)\b)", re.I)


def is_markup(text: str) -> bool:
    return bool(_START.match(text))


def read_markup(file: str, text: str) -> list[Grid]:
    is_xml = EXCEL_XML in text and re.search(r"<(?:\w+:)?Workbook\b", text)
    return (_read_excel_xml if is_xml else _read_html)(file, text)


def _read_excel_xml(file: str, text: str) -> list[Grid]:
    grids = []
    for sheet in ElementTree.fromstring(text.lstrip()).iter(f"{_SS}Worksheet"):
        rows: list[list[object]] = []
        hidden, width = [], 0
        for row in sheet.iter(f"{_SS}Row"):
            number = int(row.get(f"{_SS}Index", len(rows) + 1))
            cells = list(_xml_cells(file, row))
            width = max(width, len(cells))
            check_sheet(file, number, width)
            rows += [[]] * (number - 1 - len(rows)) + [cells]
            if row.get(f"{_SS}Hidden") == "1":
                hidden.append(range(number, number + 1))
        grids.append(Grid.of(sheet.get(f"{_SS}Name"), rows, hidden=hidden))
    return grids


def _xml_cells(file: str, row: ElementTree.Element) -> Iterator[object]:
    written = position = 0
    for cell in row.iter(f"{_SS}Cell"):
        position = int(cell.get(f"{_SS}Index", position + 1))
        if (data := cell.find(f"{_SS}Data")) is not None:
            check_sheet(file, 1, position)
            text = "".join(data.itertext())
            yield from [""] * (position - 1 - written)
            yield float(text) if data.get(f"{_SS}Type") == "Number" else text
            written = position
        position += int(cell.get(f"{_SS}MergeAcross", 0))


def _read_html(file: str, text: str) -> list[Grid]:
    parser = _Tables(file)
    parser.feed(text)
    parser.close()
    return [
        Grid.of(str(number), table.rows, table.merged, table.hidden)
        for number, table in enumerate(parser.tables, 1)
    ]


class _Table:
    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.width = 0
        self.merged: list[tuple[int, int, int]] = []
        self.hidden: list[range] = []
        self.cell: int | None = None  # the column of the open cell
        self.covered: dict[int, float] = {}  # column -> the last row that a rowspan covers

    def open_cell(self, across: int, down: int) -> None:
        if not self.rows:
            self.rows.append([])
        row = self.rows[-1]
        while self.covered.get(len(row), -math.inf) >= len(self.rows):
            row.append("")
        self.cell = len(row)
        if down > 1:
            self.merged.append(
                (len(self.rows) - 1, len(self.rows) + min(down, MAX_ROWS) - 2, self.cell)
            )
        row += [""] * across
        self.covered |= dict.fromkeys(range(self.cell, len(row)), len(self.rows) + down - 1)
        self.width = max(self.width, len(row))


class _Tables(HTMLParser):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.file = file
        self.tables: list[_Table] = []
        self.open: list[_Table] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.open.append(_Table())
            self.tables.append(self.open[-1])
        elif self.open and tag == "tr":
            table = self.open[-1]
            table.rows.append([])
            table.cell = None
            if re.search(r"display:\s*none", dict(attrs).get("style") or ""):
                table.hidden.append(range(len(table.rows), len(table.rows) + 1))
        elif self.open and tag in ("td", "th"):
            spans = {name: int(value) for name, value in attrs if value and value.isdecimal()}
            table = self.open[-1]
            across = min(spans.get("colspan") or 1, MAX_COLUMNS)
            table.open_cell(across, spans.get("rowspan", 1))
            check_sheet(self.file, len(table.rows), table.width)
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if self.open and tag == "table":
            self.open.pop()
        elif self.open and tag in ("td", "th"):
            self.open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if self.open and (table := self.open[-1]).cell is not None:
            table.rows[-1][table.cell] += data
