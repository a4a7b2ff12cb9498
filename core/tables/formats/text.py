"""Text files -> Grids: decode the bytes, and tell the text formats apart."""

import re
from dataclasses import replace

from ...base.language import Refusal
from .decoding import encoding_of, undecodable
from .faults import not_a_table
from .file import File
from .grid import Grid
from .libsvm import is_libsvm, read_libsvm
from .markup import is_markup, read_markup
lazy from .arff import read_arff
lazy from .delimited import read_delimited

_DOCUMENTS = ("%PDF", "{\\rtf")
_START_BYTES = 200_000  # enough to tell the format
_ARFF = re.compile(r"(?:\s|%[^\r\n]*+)*+@relation\b", re.IGNORECASE)


def read_text(file: File, code_page: str | None, header_row: int | None = None) -> list[Grid]:
    data, encoding = as_utf_8(file, code_page)
    start = data[:_START_BYTES].decode("utf-8", "ignore")
    if start.startswith(_DOCUMENTS):
        raise not_a_table(file.name)
    if not start.strip() and not data.decode().strip():
        raise Refusal("{file} is empty. Choose the file that holds the data.", file=file.name)
    if is_markup(start):
        grids = read_markup(file.name, data.decode())
    elif is_libsvm(start):
        grids = [read_libsvm(file.name, data.decode())]
    elif _ARFF.match(start):
        grids = [read_arff(file.name, data.decode())]
    else:
        grids = [read_delimited(file.name, data, header_row=header_row)]
    return [replace(grid, encoding=encoding) for grid in grids]


def as_utf_8(file: File, code_page: str | None) -> tuple[bytes, str]:
    """The file's text, and the encoding that it had."""
    if (encoding := encoding_of(file.data, code_page)) is None:
        raise not_a_table(file.name)
    try:
        text = "" if encoding == "ascii" else file.data.decode(encoding)
    except UnicodeDecodeError as error:
        raise undecodable(file.name, encoding) from error
    return file.data if encoding in ("ascii", "utf-8") else text.encode(), encoding
