"""Delimited text -> Grid: commas, tabs, semicolons or runs of white space."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...base.language import Refusal
from ..cells import Cells
from ..limits import HEAD_ROWS, MAX_ROWS, MEGABYTE, check_sheet, limits
from ..numbers import is_number
from ..vocabulary import HEADING_GAP
from .delimiters import DELIMITERS, MAX_LINE, SPACE, best_cut, single_spaced, split
from .grid import Grid
from .text_cells import cells_of_chunks, chunk_of

HEAD_BYTES = 500_000

_LINE_END = re.compile(r"\r\n?|\n")
# Rows copied from source code: `[174, 77.9, 1],` or MATLAB's `174 77.9 1;`.
_SOURCE_ROW = re.compile(r"\s*[\[(]+[^\[\]()]*,[^\[\]()]*[\])]+,?\s*|[^;]*\d[ ,\t]+[^;]*;\s*")
_SOURCE_MARKS = re.compile(rb"(?m)^[^=\n]*=|[,;]+(?=[ \t\r]*$)|[\[\]();]")


def read_delimited(file: str, data: bytes, known: str = "", header_row: int | None = None) -> Grid:
    """`data` is UTF-8. The delimiter is found, from the `header_row` on, unless it is `known`."""
    start = data[:HEAD_BYTES].decode("utf-8-sig", "ignore")
    head = _first_lines(start)
    table_start = _LINE_END.split(f"\n{start}", header_row or 1)[-1].lstrip("\r\n")
    sample = [*filter(None, _first_lines(table_start))]
    if not known and 2 * sum(bool(_SOURCE_ROW.fullmatch(line)) for line in sample) > len(sample):
        return read_delimited(file, _SOURCE_MARKS.sub(b"", data), header_row=header_row)
    delimiter, width, headings, _votes = best_cut(sample, known or DELIMITERS)
    if not delimiter.isascii():
        data, delimiter = data.replace(delimiter.encode(), b","), ","
    if delimiter == SPACE:
        data = single_spaced(data.decode("utf-8-sig")).encode()

    lines = _count_lines(data)
    is_past = lines > MAX_ROWS or lines * width > limits.cells
    check_sheet(file, lines, width, 0, _spare_lines(head, data, delimiter) if is_past else 0)
    table, ragged = _parse(data, delimiter, width)
    rows: dict[int, list[str]] = {}
    misaligned = []
    for index, line in ragged.items():
        if delimiter == SPACE and index < len(head) and '"' not in line:
            line = head[index]  # its spacing may still show where the cells end
        rows[index], sure = _refit(line, delimiter, width, headings)
        if not sure:
            misaligned.append(index)
    height = table.num_rows + len(rows)
    widest = max([width, *map(len, rows.values())])
    check_sheet(file, height, widest)

    order = None
    if rows:
        order = np.argsort(
            np.append(np.delete(np.arange(height), list(rows)), list(rows)), kind="stable"
        )

    def chunks(j: int) -> list[pa.Array]:
        regular = (
            table.column(j).chunks if j < width else [pa.repeat(chunk_of([""])[0], table.num_rows)]
        )
        refitted = [row[j] if j < len(row) else "" for row in rows.values()]
        return [*regular, chunk_of(refitted)] if rows else regular

    columns = cells_of_chunks([chunks(j) for j in range(widest)])
    if order is not None:
        columns = [cells.take(order) for cells in columns]
    if b'"' in data:
        _require_closed_quotes(file, columns, delimiter, width)
    return Grid(
        None,
        columns,
        np.arange(1, height + 1),
        delimiter=delimiter,
        misaligned=misaligned,
        lines=dict(enumerate(head)),
    )


def _first_lines(start: str) -> list[str]:
    return [line[:MAX_LINE] for line in _LINE_END.split(start, HEAD_ROWS)[:HEAD_ROWS]]


def _spare_lines(head: Sequence[str], data: bytes, delimiter: str) -> int:
    """Titles, headers and closing notes: the lines at either end that are unlike the rest."""
    tail = _LINE_END.split(data[-2000:].decode("utf-8", "ignore"))[1:-1]

    def numbers(line: str) -> int:
        return sum(map(is_number, split(line, delimiter)[:5]))

    usual = numbers(head[len(head) // 2])
    return max(sum(numbers(line) < usual for line in (*head, *tail)), 1)


def _count_lines(data: bytes) -> int:
    """In blocks that stay in the cache, which is several times quicker than bytes.count."""
    blocks = np.array_split(np.frombuffer(data, np.uint8), len(data) // 200_000 + 1)
    ends = [end for end in b"\n\r" if end in data]
    return max((sum(int(np.count_nonzero(b == end)) for b in blocks) for end in ends), default=1)


def _parse(data: bytes, delimiter: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows that have `width` cells, and the text of the others by their row index."""
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    block = MEGABYTE * (2 if len(data) > 8 * MEGABYTE else 1)  # several for each core
    names = [str(j) for j in range(width)]
    layout = {
        "delimiter": delimiter,
        "newlines_in_values": b'"' in data,
        "ignore_empty_lines": False,
    }
    read = partial(
        pyarrow.csv.read_csv,
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    try:
        options = pyarrow.csv.ReadOptions(column_names=names, block_size=block)
        table = read(pa.BufferReader(data), options, pyarrow.csv.ParseOptions(**layout))
    except pa.ArrowInvalid:  # ragged rows, whose numbers only the single-threaded reader knows
        options.use_threads = False
        lenient = pyarrow.csv.ParseOptions(**layout, invalid_row_handler=set_aside)
        table = read(pa.BufferReader(data), options, lenient)
    return table, ragged


def _refit(line: str, delimiter: str, width: int, headings: int) -> tuple[list[str], bool]:
    """The cells of a row with too few or too many, and whether each is surely in its column."""
    cells = split(line, delimiter)
    if delimiter in ("\t", SPACE) and (len(cells) < width or delimiter == SPACE):
        unmarked = line.strip().lstrip("#%").strip()
        heading = not any(map(is_number, cells))
        # Tabs typed as spaces; or headings with a space, as in `height (cm)` and `性别 男1女0`.
        gaps = [r"\s+", r"\s*\t\s*|\s{2,}", *([HEADING_GAP] if heading else [])]
        for gap in gaps:
            if len(other := re.split(gap, unmarked if heading else line.strip())) == width:
                return [cell.strip('"') for cell in other], True
    if delimiter == "," and len(mended := split(line.replace("，", ","), ",")) == width:
        return mended, True
    if len(cells) < width:
        return cells, delimiter != SPACE
    if len(cells) <= headings and delimiter != SPACE:  # the other rows omit their empty ends
        return cells, True
    shifted = any(map(is_number, cells[width:])) or (
        delimiter == SPACE and not is_number(cells[width - 1])
    )
    return cells, not shifted


def _require_closed_quotes(file: str, columns: Sequence[Cells], delimiter: str, width: int) -> None:
    """A quotation mark that is never closed would swallow the rows after it into one cell."""

    def holds_rows(text: str) -> bool:
        rows = (line.split(delimiter) for line in _LINE_END.split(text)[1:])
        return any(len(row) == width and any(map(is_number, row)) for row in rows)

    for cells in columns:
        if (rows := cells.where(holds_rows)).any():
            raise Refusal(
                "Row {row} of {file} opens a quotation mark that swallows the rows below it. "
                "Remove or close that mark.",
                row=int(rows.argmax()) + 1,
                file=file,
            )
