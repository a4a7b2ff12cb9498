"""Text files -> Grids: decode the bytes, and tell the text formats apart."""

import re
from dataclasses import replace

from ...language import Refusal
from .decoding import encoding_of, undecodable
from .faults import not_a_table
from .file import File
from .grid import Grid
from .libsvm import is_libsvm, read_libsvm
from .markup import is_markup, read_markup

_DOCUMENTS = ("%PDF", "{\\rtf")
_ARFF = re.compile(r"(?:\s*%.*\n)*\s*@relation\b", re.IGNORECASE)


def read_text(file: File, code_page: str | None) -> list[Grid]:
    text, encoding = decoded(file, code_page)
    if is_markup(text):
        grids = read_markup(file.name, text)
    elif is_libsvm(text):
        grids = [read_libsvm(file.name, text)]
    elif _ARFF.match(text):
        from .arff import read_arff

        grids = [read_arff(file.name, text)]
    else:
        from .delimited import read_delimited

        is_utf_8 = encoding in ("ascii", "utf-8")
        grids = [read_delimited(file.name, file.data if is_utf_8 else text.encode())]
    return [replace(grid, encoding=encoding) for grid in grids]


def decoded(file: File, code_page: str | None) -> tuple[str, str]:
    """The file's text, and its encoding."""
    if (encoding := encoding_of(file.data, code_page)) is None:
        raise not_a_table(file.name)
    try:
        text = file.data.decode(encoding)
    except UnicodeDecodeError as error:
        raise undecodable(file.name, encoding) from error
    if text.startswith(_DOCUMENTS):
        raise not_a_table(file.name)
    if not text or text.isspace():
        raise Refusal("{file} is empty. Choose the file that holds the data.", file=file.name)
    return text, encoding
