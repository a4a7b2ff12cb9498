"""How much BayesLab opens. Each limit is checked before the work that it would make costly."""

from ..base.language import Refusal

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

# The header is looked for in this many rows. Titles and headers do not count towards MAX_ROWS.
HEAD_ROWS = 200


def check_file_size(file: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            "{file} is larger than the limit of {limit:,} MB. Keep only the rows and columns that "
            "you need.",
            file=file,
            limit=MAX_FILE_BYTES // MEGABYTE,
        )


def check_unpacked_size(file: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(
            "{file} unpacks to more than the limit of {limit:,} MB. Save the sheet that you need "
            "as CSV.",
            file=file,
            limit=MAX_UNPACKED_BYTES // MEGABYTE,
        )


def check_shape(file: str, rows: int, columns: int, spare_rows: int = HEAD_ROWS) -> None:
    rows -= spare_rows
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_many_cells(file)


def check_sheet(file: str, rows: int, columns: int, room: int = MAX_CELLS) -> None:
    """For a sheet whose layout is not yet known. `room` is what earlier sheets have left."""
    if rows > MAX_ROWS_ACROSS or columns > MAX_COLUMNS_ACROSS:
        check_shape(file, rows, columns)
    if (rows - HEAD_ROWS) * columns > room:
        raise too_many_cells(file)


def too_many_cells(file: str) -> Refusal:
    return Refusal(
        "{file} reaches past the limit of {rows:,} rows, {columns:,} columns or {cells:,} cells. "
        "Keep only what you need, and delete any stray cell far from the table (Ctrl+End finds "
        "it).",
        file=file,
        rows=MAX_ROWS,
        columns=MAX_COLUMNS,
        cells=MAX_CELLS,
    )
