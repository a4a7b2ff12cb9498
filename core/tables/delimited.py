"""Delimited text -> Grid: commas, tabs, semicolons or runs of white space."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..language import Refusal
from .cells import NUMBER, PADDING, Cells, Grid
from .faults import parsing
from .limits import HEAD_ROWS, check_shape
from .numbers import is_number

SPACE = " "
DELIMITERS = ("\t", ";", "|", ",", "，", SPACE)  # the earlier wins a tie
MAX_LINE = 100_000

_PLAIN = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$"
_MAYBE_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_RUN_TOGETHER = re.compile(r"[\d.,]+[\s;|]+[\d.,;|\s]+|.*[,;]")


def read_delimited(file: str, text: str) -> Grid:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.count("\n")
    check_shape(file, lines, 1)
    head = [line[:MAX_LINE] for line in text[: 40 * MAX_LINE].split("\n", HEAD_ROWS)[:HEAD_ROWS]]
    _, delimiter, width = max(
        (_fit(head, delimiter) for delimiter in DELIMITERS), key=lambda fit: fit[0]
    )
    check_shape(file, lines, width)
    if delimiter == "，":
        text, delimiter = text.replace("，", ","), ","
    if delimiter == SPACE:
        text = _single_spaced(text)

    with parsing(file):
        table, ragged = _parse(text, delimiter, width)
    rows: dict[int, list[str]] = {}
    misaligned = []
    for index, line in ragged.items():
        if delimiter == SPACE and index < len(head) and '"' not in line:
            line = head[index]  # its spacing may still show where the cells end
        rows[index], sure = _refit(line, delimiter, width)
        if not sure:
            misaligned.append(index)
    height = table.num_rows + len(rows)
    widest = max([width, *map(len, rows.values())])
    check_shape(file, height, widest)

    # Where commas occur inside numbers, 1.234 may mean a thousand and is kept as text for now.
    commas = any(re.search(r"\d,\d", cell) for line in head for cell in _split(line, delimiter))
    regular = np.ones(height, dtype=bool)
    regular[list(rows)] = False
    order = np.argsort(np.concatenate([np.flatnonzero(regular), list(rows)])) if rows else None
    columns = []
    for j in range(widest):
        chunks = table.column(j).chunks if j < width else [pa.repeat("", table.num_rows)]
        if rows:
            chunks.append(pa.array([row[j] if j < len(row) else "" for row in rows.values()]))
        cells = _cells(chunks, commas)
        columns.append(cells if order is None else cells.take(order))
    if '"' in text:
        _require_closed_quotes(file, columns, delimiter, width)
    return Grid(None, columns, np.arange(1, height + 1), misaligned, delimiter)


def _single_spaced(text: str) -> str:
    for space in "\t\xa0\u3000":
        text = text.replace(space, SPACE)
    while "  " in text:
        text = text.replace("  ", SPACE)
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(SPACE)


def _split(line: str, delimiter: str) -> list[str]:
    line = _single_spaced(line) if delimiter == SPACE else line
    if '"' not in line or len(line) > MAX_LINE:
        return line.split(delimiter)
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))


def _fit(head: Sequence[str], delimiter: str) -> tuple[float, str, int]:
    """How many lines a delimiter cuts into equally many sensible cells, and how many cells."""
    rows = [_split(line, delimiter) for line in head if delimiter == SPACE or delimiter in line]
    widths = Counter(
        len(row)
        for row in rows
        if len(row) > 1
        and any(map(is_number, row))
        and not any(_RUN_TOGETHER.fullmatch(cell.strip()) and not is_number(cell) for cell in row)
    )
    if not widths:  # a single column, or a table without numbers
        return (
            len(rows) / (HEAD_ROWS + 1) * (delimiter != SPACE),
            delimiter,
            len(rows[0]) if rows else 1,
        )
    width, count = widths.most_common(1)[0]
    return count, delimiter, width


def _parse(text: str, delimiter: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows that have `width` cells, and the text of the others by their row index."""
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(j) for j in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text.encode()),
        # Row numbers are known only to the single-threaded reader.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values='"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    return table, ragged


def _refit(line: str, delimiter: str, width: int) -> tuple[list[str], bool]:
    """The cells of a row with too few or too many, and whether each is surely in its column."""
    cells = _split(line, delimiter)
    if delimiter in ("\t", SPACE) and (len(cells) < width or delimiter == SPACE):
        unmarked = line.strip().lstrip("#%").strip()
        heading = not any(map(is_number, cells))
        # Tabs typed as spaces; or headings with a space, as in `height (cm)` and `性别 男1女0`.
        for gap in (r"\s+", r"\s*\t\s*|\s{2,}", r"\s+(?![\s(（\[]|[男女]\W?\d|\d\W?[男女])"):
            if len(other := re.split(gap, unmarked if heading else line.strip())) == width:
                return [cell.strip('"') for cell in other], True
    if len(cells) < width:
        return cells, delimiter != SPACE
    shifted = any(map(is_number, cells[width:])) or (
        delimiter == SPACE and not is_number(cells[width - 1])
    )
    return cells, not shifted


def _cells(chunks: Sequence[pa.Array], commas: bool) -> Cells:
    parts = []
    for chunk in chunks:
        try:
            numbers = chunk.cast(pa.float64()).to_numpy()
            plain = np.isfinite(numbers)
        except pa.ArrowInvalid:
            numbers, plain = np.full(len(chunk), np.nan), np.zeros(len(chunk), dtype=bool)
        if commas or not plain.all():
            parts.append(_mixed_cells(chunk, commas))
        else:
            parts.append(Cells(numbers, np.full(len(chunk), NUMBER, dtype=np.int32), [""]))
    return Cells.stack(parts or [Cells.filled(0)])


def _mixed_cells(chunk: pa.Array, commas: bool) -> Cells:
    encoded = chunk.dictionary_encode()
    distinct = pc.utf8_trim(encoded.dictionary, PADDING)
    plain = pc.match_substring_regex(distinct, _PLAIN)
    if commas:
        plain = pc.and_not(plain, pc.match_substring_regex(distinct, _MAYBE_THOUSANDS))
    is_plain = plain.to_numpy(zero_copy_only=False)
    numbers = np.full(len(distinct), np.nan)
    numbers[is_plain] = distinct.filter(plain).cast(pa.float64()).to_numpy()
    codes = np.full(len(distinct), NUMBER, dtype=np.int32)
    index = {"": 0}
    codes[~is_plain] = [
        index.setdefault(text, len(index)) for text in distinct.filter(pc.invert(plain)).to_pylist()
    ]
    return Cells(numbers, codes, list(index)).take(encoded.indices.to_numpy())


def _require_closed_quotes(file: str, columns: Sequence[Cells], delimiter: str, width: int) -> None:
    """A quotation mark that is never closed would swallow the rows after it into one cell."""

    def holds_rows(text: str) -> bool:
        rows = (line.split(delimiter) for line in text.split("\n")[1:]) if "\n" in text else ()
        return any(len(row) == width and any(map(is_number, row)) for row in rows)

    for cells in columns:
        if (rows := cells.where(holds_rows)).any():
            raise Refusal(
                "Row {row} of {file} opens a quotation mark that swallows the rows below it. "
                "Remove or close that mark.",
                row=int(rows.argmax()) + 1,
                file=file,
            )
