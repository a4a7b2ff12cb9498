"""The Outlines of the sheets in an .ods workbook."""

import re
from html import unescape
from typing import IO

from ..cells import UNSTORED
from ..limits import MEGABYTE
from .outline import Outline, blocks

# A sheet, row or cell: its attributes, and any error that it shows.
_TAG = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^>]*|)>"
    rb"(?:\s*<text:p>(#[A-Z/0]+[!?]|#N/A|Err:\d+)<)?"
)
_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""")
_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")
_SPAN = re.compile(rb"""rows-spanned=["'](\d+)""")
_HIDDEN = re.compile(rb"""visibility=["'](?:collapse|filter)""")
_CONTENT = re.compile(rb"office:[a-z-]*value")


def ods_outlines(content: IO[bytes]) -> dict[str, Outline]:
    outlines: dict[str, Outline] = {}
    outline, rows, column = Outline(), range(1), 0
    for block in blocks(content, b"<table:"):
        for tag, attributes, error in _TAG.findall(block):
            repeat = b"-repeated" in attributes and _REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                name = _NAME.search(attributes)
                outline = outlines.setdefault(unescape(name[2].decode()) if name else "", Outline())
                rows = range(1)
            elif tag == b"table-row":
                rows, column = range(rows.stop, rows.stop + count), 0
                if _HIDDEN.search(attributes):
                    outline.hidden.append(rows)
            else:
                column += count
                has_content = b"value-type" in attributes or _CONTENT.search(attributes)
                if has_content and (column > outline.columns or rows.stop > outline.rows + 1):
                    outline.reach(rows.stop - 1, column)
                if b"-spanned" in attributes and (span := _SPAN.search(attributes)):
                    outline.merged.append((rows[0] - 1, rows[0] + int(span[1]) - 2, column - 1))
                if error or (b":formula" in attributes and not has_content):
                    outline.reach(rows.stop - 1, column)
                    _overwrite(outline, rows, range(column - count, column), error.decode())
    return outlines


def _overwrite(outline: Outline, rows: range, columns: range, error: str) -> None:
    if len(rows) * len(columns) <= MEGABYTE:  # more would take long, and no program writes it
        for row in rows:
            for column in columns:
                outline.overwrite(row, column + 1, error or UNSTORED)
