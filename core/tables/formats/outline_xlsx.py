"""The Outline of one .xlsx sheet."""

import re
from typing import IO
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Integers
from ..cells import UNSTORED
from ..limits import MAX_COLUMNS, limits
from .outline import Outline, blocks

_USUAL_CELL = b'<c r="'
_LONGEST_ADDRESS = 11  # XFD1048576 and its closing quotation mark
_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*)>\s*<f\b(?:[^>]*/>|[^<]*</f>)\s*(?:<v\b[^>/]*>([^<]*))?'
)


def xlsx_outline(sheet: IO[bytes], is_calculated: bool) -> Outline:
    """Nearly every program writes cells in one way, in which a quick search finds all."""
    outline = Outline()
    formulas: list[tuple[int, int, str | None]] = []  # row, column and stored value
    is_usual = True
    for block in blocks(sheet, b"<c "):
        text = np.frombuffer(block + bytes(2 * _LONGEST_ADDRESS), np.uint8)
        tags = np.flatnonzero(text == ord("<"))
        initials = text[tags + 1]
        if not (extent := _extent(text, tags[initials == ord("c")])):
            is_usual = False
            break
        outline.reach(*extent)
        if b"hidden=" in block:
            outline.hidden += [range(int(r), int(r) + 1) for r in _HIDDEN_ROW.findall(block)]
        if (initials == ord("f")).any():
            formulas += [
                (
                    int(row),
                    _column_number(letters.decode()),
                    _stored(value.decode(), b'"str"' in kind),
                )
                for letters, row, kind, value in _FORMULA.findall(block)
            ]
    # Far cells may be merely formatted, which only a full parse can tell.
    if (
        not is_usual
        or outline.columns > MAX_COLUMNS
        or outline.rows * outline.columns > limits.cells
    ):
        sheet.seek(0)
        parser = _Parser()
        parser.read(sheet)
        outline, formulas = parser.outline, parser.formulas
    # Programs that cannot calculate store nothing, or 0 for every formula.
    all_zero = not is_calculated and all(value == "0" for _row, _column, value in formulas)
    for row, column, value in formulas:
        if value is None or all_zero:
            outline.overwrite(row, column, UNSTORED)
    return outline


def _extent(text: NDArray[np.uint8], tags: Integers) -> tuple[int, int] | None:
    """The last row and column of the cells among these tags. None if one is written unusually."""
    colons = np.flatnonzero(text == ord(":"))
    if ((text[colons + 1] == ord("c")) & (text[colons + 2] < ord("A"))).any():  # as in <x:c>
        return None
    cells = tags[text[tags + 2] < ord("A")]  # and not <cols> or the like
    if any(
        (text[place:][cells] != byte).any() for place, byte in enumerate(_USUAL_CELL) if place > 1
    ):
        return None
    row, column = np.zeros((2, len(cells)), np.int64)
    is_open = np.ones(len(cells), dtype=bool)
    for place in range(len(_USUAL_CELL), len(_USUAL_CELL) + _LONGEST_ADDRESS):
        character = text[place:][cells]
        if not (is_open := is_open & (character != ord('"'))).any():
            return int(row.max(initial=0)), int(column.max(initial=0))
        if (is_letter := is_open & (character > ord("9"))).any():
            column = np.where(is_letter, 26 * column + (character & 31), column)
        row = np.where(is_open & ~is_letter, 10 * row + (character & 15), row)
    return None


def _stored(value: str, is_text: bool) -> str | None:
    """A formula may well give empty text, but never an empty number."""
    return value if value or is_text else None


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**i for i, letter in enumerate(letters.upper()[::-1]))


class _Parser:
    def __init__(self) -> None:
        self.outline = Outline()
        self.formulas: list[tuple[int, int, str | None]] = []
        self.row = self.column = 0
        self.is_text = self.has_formula = False
        self.value = ""

    def read(self, sheet: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.characters
        parser.ParseFile(sheet)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            if attributes.get("hidden") in ("1", "true"):
                self.outline.hidden.append(range(self.row, self.row + 1))
        elif tag == "c":
            self.column += 1
            if address := re.fullmatch(r"\$?([A-Za-z]+)\$?(\d+)", attributes.get("r", "")):
                self.row, self.column = int(address[2]), _column_number(address[1])
            self.is_text, self.has_formula = attributes.get("t") == "str", False
        elif tag in ("v", "is", "f") and self.column:
            self.outline.reach(self.row, self.column)
            self.has_formula |= tag == "f"
        self.value = ""

    def characters(self, text: str) -> None:
        self.value += text.strip()

    def end(self, name: str) -> None:
        tag = name.rpartition(":")[2]
        if tag == "f":
            self.value = ""
        elif tag == "c" and self.has_formula:
            self.formulas.append((self.row, self.column, _stored(self.value, self.is_text)))
        elif tag == "sheetData":
            self.column = 0
