"""Printing: aligned tables for people, JSON for programs."""

import io
import json
import locale
import math
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any, NamedTuple

from ..base.display import text_width
from ..base.language import _
from ..topics.blocks import Block, Formula, Heading, Paragraph, Summary, Table


class Output(NamedTuple):
    """Only the form that is asked for is computed."""

    data: Callable[[], dict[str, Any]]
    blocks: Callable[[], Iterable[Block]]


def write(output: Output, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if as_json:
        # Escapes keep the JSON intact where its reader expects a code page, as on Windows.
        reader = "utf-8" if sys.stdout.isatty() else locale.getencoding()
        escape = {(sys.stdout.encoding or "").lower(), reader.lower()} != {"utf-8"}
        print(json.dumps(_finite(output.data()), ensure_ascii=escape, indent=2))
    else:
        text = "\n".join(filter(None, map(_text, output.blocks())))
        print(re.sub("\n{3,}", "\n\n", text).strip("\n"))
    sys.stdout.flush()


def _text(block: Block) -> str:
    """Figures and the working are left to the report."""
    match block:
        case Heading(text):
            return f"\n{printable(text)}"
        case Paragraph(text, kind, option):
            text = (
                _("{text} To change that: {option}", text=text, option=option) if option else text
            )
            return f"\n{printable(text)}\n" if kind == "lead" else printable(text)
        case Formula(plain=plain):
            return plain and f"  {plain}"
        case Table(caption, summary):
            return f"\n{printable(caption)}\n{_table(summary)}\n"
    return ""


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so those become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def printable(text: str) -> str:
    """Control characters are spelled out, so that a cell cannot steer the terminal."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf") else c for c in text)


def _table(summary: Summary) -> str:
    lines: list[list[tuple[str, bool]]] = []  # each cell's text, and whether it is words
    for row in (summary.header, *summary.rows):
        words = [summary.is_text(row, j) for j in range(len(row))]
        cells = (
            [cell] if text else cell.split("\n") for cell, text in zip(row, words, strict=True)
        )
        lines += (
            list(zip(map(printable, line), words, strict=True))
            for line in zip_longest(*cells, fillvalue="")
        )
    size = len(summary.header)
    widths = [
        max(text_width(line[j][0]) for line in lines if len(line) == size) for j in range(size)
    ]
    lines.insert(
        max(cell.count("\n") for cell in summary.header) + 1, [("-" * w, True) for w in widths]
    )

    def padded(width: int, cell: tuple[str, bool]) -> str:
        space = " " * (width - text_width(cell[0]))
        return cell[0] + space if cell[1] else space + cell[0]

    return "\n".join("  ".join(map(padded, widths, line, strict=False)).rstrip() for line in lines)
