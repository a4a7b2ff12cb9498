"""A file's bytes -> Grids. The format is known by the content, never by the name."""

import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from ..language import Refusal
from .cells import Grid
from .faults import not_a_table, parsing
from .limits import check_file_size
from .workbooks import read_compound, read_zipped

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
DOCUMENTS = ("%PDF", "{\\rtf")
ZIP = b"PK\x03\x04"
SAVED_WORK = "bayeslab-work.json"  # the member by which a ZIP file is known to be saved work
# A compound file, or the bare records of Excel 2 to 5, which some exporters still write.
XLS = (b"\xd0\xcf\x11\xe0", b"\x09\x00\x04\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08")


class File(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        path = Path(path)
        try:
            check_file_size(path.name, path.stat().st_size)
            return cls(path.name, path.read_bytes())
        except FileNotFoundError as error:
            raise Refusal("There is no file {file}. Check its path.", file=str(path)) from error
        except OSError as error:
            raise Refusal(
                "{file} cannot be opened. Check that it is a file and that you may read it.",
                file=str(path),
            ) from error

    @property
    def is_saved_work(self) -> bool:
        """Also if it is cut short: the name stands in the ZIP file's first header and its index."""
        ends = self.data[:100] + self.data[-20_000:]
        return self.data.startswith(ZIP) and SAVED_WORK.encode() in ends


def read_grids(file: File) -> list[Grid]:
    """One Grid for each visible sheet."""
    name, data = file
    check_file_size(name, len(data))
    if file.is_saved_work:
        raise Refusal(
            "{file} is saved work, not a table. Open it under My work, or give it to bayeslab "
            "report.",
            file=name,
        )
    if not data.startswith((ZIP, *XLS)):
        return _read_text(name, data)
    with parsing(name):
        return read_zipped(name, data) if data.startswith(ZIP) else read_compound(name, data)


def _read_text(name: str, data: bytes) -> list[Grid]:
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    text = "" if decoded is None else str(decoded)
    if decoded is None or _is_binary(text) or text.startswith(DOCUMENTS):
        raise not_a_table(name)
    if not text or text.isspace():
        raise Refusal("{file} is empty. Choose the file that holds the data.", file=name)
    if re.match(r"\s*<(?:[?!]|(?:html|table|meta|head|body|style|div|workbook)\b)", text, re.I):
        from .markup import EXCEL_XML, read_excel_xml, read_html

        is_xml = EXCEL_XML in text and re.search(r"<(?:\w+:)?Workbook\b", text)
        with parsing(name):
            return (read_excel_xml if is_xml else read_html)(name, text)
    from .delimited import read_delimited

    return [read_delimited(name, data if decoded.encoding == "utf_8" else text.encode())]


def _is_binary(text: str) -> bool:
    """One stray NUL does not make a text file binary."""
    return "\0" in text and 100 * text.count("\0") > len(text)
