"""The Outline of one .xlsb sheet, and the list of a workbook's sheets."""

from collections.abc import Iterator

from .outline import Outline

_ROW, _VALUES, _SHEET = 0, range(2, 12), 156  # kinds of record
_HIDDEN_BYTE, _HIDDEN_BIT = 11, 0x10


def xlsb_outline(sheet: bytes) -> Outline:
    outline, row = Outline(), 0
    for kind, body in _records(sheet):
        if kind == _ROW:
            row = _number(body) + 1
            if body[_HIDDEN_BYTE] & _HIDDEN_BIT:
                outline.hidden.append(range(row, row + 1))
        elif kind in _VALUES:
            outline.reach(row, _number(body) + 1)
    return outline


def xlsb_sheets(book: bytes) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and the id of its relation to the workbook."""
    for kind, body in _records(book):
        if kind == _SHEET:
            end = 12 + 2 * _number(body[8:])
            name = body[end + 4 : end + 4 + 2 * _number(body[end:])]
            yield name.decode("utf-16-le"), body[12:end].decode("utf-16-le", "replace")


def _number(body: bytes) -> int:
    return int.from_bytes(body[:4], "little")


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    place = 0
    while place < len(data):
        kind, place = _packed_number(data, place)
        size, place = _packed_number(data, place)
        yield kind, data[place : place + size]
        place += size


def _packed_number(data: bytes, place: int) -> tuple[int, int]:
    """Seven bits a byte, the lowest first. Gives the number, and the place after it."""
    value = shift = 0
    while (byte := data[place]) >= 128 and shift < 21:
        value, shift, place = value | (byte & 127) << shift, shift + 7, place + 1
    return value | byte << shift, place + 1
