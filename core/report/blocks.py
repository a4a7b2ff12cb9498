"""What a report is made of. All text is plain: each format escapes it in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..display import text_width
from ..figures.style import Spec
from ..language import _
from ..summaries import Summary
from ..tables.export import Rows

MOST_PRINTED_ROWS = 2000
MOST_ROWS_KEPT_TOGETHER = 12  # on one page
PAGE_WIDTH = 107  # in the widths of a table's digits
PADDING = 2.4  # of a cell
WRAPPED = 16  # words in a cell wrap to this width, if they must


class Heading(NamedTuple):
    text: str
    level: int = 2
    number: str = ""


class Paragraph(NamedTuple):
    text: str


class Formula(NamedTuple):
    latex: str


class Table(NamedTuple):
    caption: str
    summary: Summary
    whole: Callable[[], Rows] | None = None  # the header and every row, if the summary has fewer
    number: int = 0

    @property
    def label(self) -> str:
        return _("Table")


class Figure(NamedTuple):
    caption: str
    chart: Spec
    number: int = 0

    @property
    def label(self) -> str:
        return _("Figure")


class Space(NamedTuple):
    """Left for the student's own words."""

    lines: int = 5


Block: TypeAlias = Heading | Paragraph | Formula | Table | Figure | Space
Blocks: TypeAlias = Iterator[Block]


class Document(NamedTuple):
    title: str
    names: str
    language: str
    blocks: Sequence[Block]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]


def numbered(blocks: Iterable[Block]) -> Blocks:
    counts, levels = {Table: 0, Figure: 0}, [0, 0]
    for block in blocks:
        if isinstance(block, Table | Figure):
            counts[type(block)] += 1
            yield block._replace(number=counts[type(block)])
        elif isinstance(block, Heading):
            levels = [levels[0] + 1, 0] if block.level == 1 else [levels[0], levels[1] + 1]
            yield block._replace(number=".".join(map(str, levels[: block.level])))
        else:
            yield block


def page_parts(summary: Summary) -> Iterator[tuple[Summary, list[float]]]:
    """The table in as many parts as its columns need on A4, each with its columns' widths.

    Numbers never wrap. Every part repeats the first columns, which name the rows.
    """
    size = len(summary.header)
    least, most = zip(*(_widths(summary, column) for column in range(size)), strict=True)
    repeated = list(range(min(summary.text_columns, 2)))
    parts = [list(repeated)]
    for column in range(len(repeated), size):
        if parts[-1] != repeated and sum(least[j] for j in [*parts[-1], column]) > PAGE_WIDTH:
            parts.append(list(repeated))
        parts[-1].append(column)
    shares = np.array_split(range(len(repeated), size), len(parts))
    even = [repeated + share.tolist() for share in shares]
    for part in even if all(sum(least[j] for j in p) <= PAGE_WIDTH for p in even) else parts:
        header, *rows = (
            [row[j] for j in part] if len(row) == size else row
            for row in (summary.header, *summary.rows)
        )
        spanned = len(part) == 2 and any(len(row) < size for row in summary.rows)
        is_remark = spanned or (summary.remark and part[-1] == size - 1)
        words = sum(j < summary.text_columns for j in part)
        low, high = (sum(widths[j] for j in part) for widths in (least, most))
        share = min(max(PAGE_WIDTH - low, 0) / max(high - low, 1), 1)
        widths = [
            (least[j] + share * (most[j] - least[j])) * min(PAGE_WIDTH / low, 1) for j in part
        ]
        yield Summary(header, rows, words, is_remark), widths


def _widths(summary: Summary, column: int) -> tuple[float, float]:
    """The least that a column needs, and what it takes without wrapping."""
    heading = summary.header[column]
    cells = [row[column] for row in summary.rows if len(row) == len(summary.header)]
    widest = max(map(text_width, cells), default=0)
    is_text = summary.is_text(summary.header, column)
    word = min(max(map(text_width, heading.split()), default=0), WRAPPED)
    least = max(min(widest, WRAPPED) if is_text else widest, word)
    most = max(least, widest, *(text_width(line) + 1 for line in heading.split("\n")))
    return least + PADDING, min(most, PAGE_WIDTH) + PADDING
