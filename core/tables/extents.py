"""How far a zipped sheet reaches, found before calamine reads it.

calamine sets aside memory for the whole rectangle up to the last cell with content, so one stray
cell could cost gigabytes. The extent that a sheet states also covers cells that are merely
formatted: it only tells when the cells themselves must be looked at.
"""

import re
import struct
from collections.abc import Iterator
from typing import IO, TypeAlias
from zipfile import ZipFile

from .limits import MAX_CELLS, MEGABYTE, check_shape

Extents: TypeAlias = Iterator[tuple[int, int]]  # rows and columns, as they grow

_XLSX_END = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_XLSX_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*><(?:v>|is>|f)')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([ />][^>]*)")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')
_XLSB_ROW, _XLSB_VALUES, _XLSB_DIMENSION = 0, range(2, 12), 148


def check_extents(file: str, archive: ZipFile) -> None:
    for name in archive.namelist():
        if match := re.fullmatch(r"xl/worksheets/[^/]+\.(xml|bin)|content\.xml", name):
            with archive.open(name) as sheet:
                for rows, columns in {"xml": _xlsx, "bin": _xlsb, None: _ods}[match[1]](sheet):
                    check_shape(file, rows, columns)


def _blocks(sheet: IO[bytes]) -> Iterator[bytes]:
    """Markup in pieces that never cut a cell in two."""
    rest = b""
    while block := sheet.read(MEGABYTE):
        block = rest + block
        cut = max(block.rfind(b"<c "), block.rfind(b"<table:"))
        block, rest = (block[:cut], block[cut:]) if cut > 0 else (block, b"")
        yield block
    yield rest


def _xlsx(sheet: IO[bytes]) -> Extents:
    def extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        letters = max((column.rjust(3, b"@") for column, _ in cells), default=b"")
        columns = sum((letter - ord("@")) * 26**i for i, letter in enumerate(letters[::-1]))
        return max((int(row) for _, row in cells), default=0), columns

    rows, columns = extent(_XLSX_END.findall(sheet.read(4096)))
    if rows * columns > MAX_CELLS:
        sheet.seek(0)
        widest = 0
        for block in _blocks(sheet):
            rows, columns = extent(_XLSX_CELL.findall(block))
            yield rows, (widest := max(widest, columns))


def _ods(sheet: IO[bytes]) -> Extents:
    row = column = widest = 0
    for block in _blocks(sheet):
        tallest = 0
        for tag, attributes in _ODS_TAG.findall(block):
            repeat = b"-repeated" in attributes and _ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                yield tallest, widest
                row = tallest = widest = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    tallest, widest = row, max(widest, column)
        yield tallest, widest


def _xlsb(sheet: IO[bytes]) -> Extents:
    def number() -> int:
        """Seven bits a byte, the lowest first."""
        value = shift = 0
        while (byte := sheet.read(1)) and shift < 28:
            value, shift = value | (byte[0] & 127) << shift, shift + 7
            if byte[0] < 128:
                return value
        return -1

    row = widest = 0
    while (kind := number()) >= 0:
        body = sheet.read(max(number(), 0))
        if kind == _XLSB_DIMENSION:
            _, last_row, _, last_column = struct.unpack("<4I", body)
            if (last_row + 1) * (last_column + 1) <= MAX_CELLS:
                return
        elif kind == _XLSB_ROW:
            row = int.from_bytes(body[:4], "little") + 1
        elif kind in _XLSB_VALUES:
            yield row, (widest := max(widest, int.from_bytes(body[:4], "little") + 1))
