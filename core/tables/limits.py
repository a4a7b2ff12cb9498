"""How much BayesLab opens. Each limit is checked before the work that it would make costly."""

from dataclasses import dataclass

from ..base.language import Refusal, Text

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE  # the same as server.maxUploadSize in .streamlit/config.toml
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_CLASSES = 50
# A sheet of few rows may have one sample a column, and so be as wide as Excel allows.
MAX_ROWS_ACROSS = 50
MAX_COLUMNS_ACROSS = 16_384

BUDGET_PER_FILE = 40  # a visitor's memory, in files of the largest size
CELL_BYTES = 160  # of a cell, with its text and its share of every result
USUAL_TOTAL_MB = 1200  # for all of a server's visitors, unless the variable below says otherwise
TOTAL_VARIABLE = "BAYESLAB_TOTAL_MB"

# The header is looked for in this many rows. Titles and headers do not count towards MAX_ROWS.
HEAD_ROWS = 200


@dataclass
class Limits:
    """Those in force. A server that takes smaller uploads has all of them smaller in proportion."""

    file_bytes: int = MAX_FILE_BYTES

    @property
    def budget(self) -> int:
        """The memory that one visitor's work may take."""
        return BUDGET_PER_FILE * self.file_bytes

    @property
    def cells(self) -> int:
        return self.scaled(MAX_CELLS)

    def scaled(self, usual: int) -> int:
        return usual * self.file_bytes // MAX_FILE_BYTES


limits = Limits()


def check_file_size(file: str, size: int, files: int = 1) -> None:
    """A file that holds several may be so many times as large."""
    check_size(file, size, files * limits.file_bytes)


def check_size(file: str, size: int, most: int) -> None:
    if size > most:
        raise Refusal(
            "{file} is larger than the limit of {limit:,} MB. Keep only the rows and columns that "
            "you need.",
            file=file,
            limit=most // MEGABYTE,
        )


def check_unpacked_size(file: str, size: int) -> None:
    if size > (most := limits.scaled(MAX_UNPACKED_BYTES)):
        raise Refusal(
            "{file} unpacks to more than the limit of {limit:,} MB. Save the sheet that you need "
            "as CSV.",
            file=file,
            limit=most // MEGABYTE,
        )


def check_shape(file: str, rows: int, columns: int, spare_rows: int = HEAD_ROWS) -> None:
    rows -= spare_rows
    if columns > MAX_COLUMNS:
        raise _past(file, Text("{most:,} columns", most=MAX_COLUMNS))
    if rows * columns > limits.cells:
        raise too_many_cells(file)
    if rows > MAX_ROWS:
        raise _past(file, Text("{most:,} rows", most=MAX_ROWS))


def check_sheet(
    file: str, rows: int, columns: int, taken: int = 0, spare_rows: int = HEAD_ROWS
) -> None:
    """For a sheet whose layout is not yet known. Earlier sheets have `taken` so many cells."""
    if rows > MAX_ROWS_ACROSS or columns > MAX_COLUMNS_ACROSS:
        check_shape(file, rows, columns, spare_rows)
    if (rows - spare_rows) * columns > limits.cells - taken:
        raise too_many_cells(file)


def too_many_cells(file: str) -> Refusal:
    return _past(file, Text("{most:,} cells", most=limits.cells))


def _past(file: str, limit: Text) -> Refusal:
    return Refusal(
        "{file} reaches past the limit of {limit}. Keep only what you need, and delete any stray "
        "cell far from the table (Ctrl+End finds it).",
        file=file,
        limit=limit,
    )
