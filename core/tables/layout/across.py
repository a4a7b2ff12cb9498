"""Sheets that have one sample a column, as MATLAB's users and many textbooks write them."""

from collections import Counter
from collections.abc import Sequence

from ...base.language import Refusal
from ..cells import filled_rows
from ..formats.grid import Grid
from ..limits import HEAD_ROWS, MAX_CLASSES, MAX_COLUMNS, check_shape
from ..numbers import is_number
from ..vocabulary import BODY_TERMS, CLASS, MISSING, SEX, fold, term_of
from .roles import MAX_CODE
from .table import Layout

FEWEST_SAMPLES = 6
# With no labels or names to go by, a sheet this flat is taken to have its samples across.
FLAT_ROWS, FLAT_COLUMNS = 8, 10

Line = Sequence[str]  # the cells of one row or one column


def oriented(file: str, grid: Grid, layout: Layout | None, header_row: int | None) -> Grid:
    """The grid with one sample in each of its rows; refused if it is then past the limits."""
    if not grid.columns:
        return grid
    if layout:
        turn = (layout == "columns") != grid.turned
    else:
        turn = not (grid.declared or header_row) and _is_across(grid)
    rows, columns = len(grid.rows), len(grid.columns)
    if turn:
        rows, columns = columns, rows
    try:
        check_shape(file, rows, columns)
    except Refusal as refusal:
        return Grid.refused(grid.sheet, refusal)
    return grid.turn() if turn else grid


def _is_across(grid: Grid) -> bool:
    if len(grid.columns) < FEWEST_SAMPLES or len(grid.rows) > HEAD_ROWS:
        return False
    filled = filled_rows(grid.columns)
    if len(filled) == 1 and len(grid.columns) > MAX_COLUMNS:  # a list of labels in one line
        return True
    texts = [cells.take(filled).all_text() for cells in grid.columns[:MAX_COLUMNS]]
    # Titles and notes fill little of their row.
    rows = [row for row in zip(*texts, strict=True) if 2 * row.count("") < len(row)]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if not rows or len(columns) <= len(rows):
        return False
    rows = list(zip(*columns, strict=True))
    of_words = [row for row in rows if _are_words(row[1:])]
    numeric = [row for row in rows if row not in of_words]
    if not numeric or any(_are_words(c[1:]) and _are_labels(c[1:]) for c in columns):
        return False

    has_names = _are_words([row[0] for row in numeric])
    labels = [row for row in of_words if _are_labels(row[1:])]
    # Two rows of words at the top are the header of blocks that stand side by side.
    if labels and (has_names or len(of_words) == 1 or rows.index(labels[-1]) >= len(of_words)):
        return True
    if has_names and any(term_of(row[0]) in (SEX, CLASS, *BODY_TERMS) for row in rows):
        return not any(map(term_of, rows[0][1:]))
    if of_words or len(grid.columns) > MAX_COLUMNS:
        return False
    if any(_are_labels(row[1:] if has_names else row) for row in rows):
        return not any(map(_are_labels, columns)) or len(rows) <= FLAT_ROWS
    return len(rows) <= FLAT_ROWS and len(columns) >= max(FLAT_COLUMNS, 3 * len(rows))


def _are_words(line: Line) -> bool:
    cells = [cell for cell in line[:HEAD_ROWS] if cell and fold(cell) not in MISSING]
    return 2 * sum(not is_number(cell) for cell in cells) > len(line[:HEAD_ROWS])


def _are_labels(line: Line) -> bool:
    """A few words or small codes, each of them repeated."""
    sizes = Counter(filter(None, line))
    if not 2 <= len(sizes) <= min(MAX_CLASSES, sizes.total() / 2):
        return False
    codes = {str(code) for code in range(-1, MAX_CODE + 1)}
    return _are_words(line) or all(cell.lstrip("+").removesuffix(".0") in codes for cell in sizes)
