"""What a topic is made of. All text is plain: the page, each format and the command escape it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from typing import Any, Literal, NamedTuple, Protocol

from ..base.display import Joined, Shown, joined
from ..base.language import Text, _
from ..figures.style import Spec
from ..tables.export import Rows
from ..work.study import Study

MOST_PRINTED_ROWS = 2000


class Heading(NamedTuple):
    text: str
    level: int = 2
    number: str = ""


class Paragraph(NamedTuple):
    text: str
    kind: Literal["lead", "plain", "note"] = "plain"
    option: str = ""  # the command's option that would change what it says


class Formula(NamedTuple):
    latex: str
    # For a result that is worth copying: the same in Unicode for a page, and in ASCII.
    typeset: str = ""
    plain: str = ""


class Summary(NamedTuple):
    header: Sequence[str]
    # A cell may have several lines. A short row's last cell spans the remaining columns.
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # this many leading columns are words; the rest are numbers
    remark: bool = False  # whether the last column is words too

    def cells(self) -> Rows:
        return [self.header, *self.rows]

    def is_text(self, row: Sequence[str], column: int) -> bool:
        last = column == len(row) - 1 and (self.remark or len(row) < len(self.header))
        return last or column < self.text_columns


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
    scene: Callable[[], Spec]  # called only where figures are shown
    height: int  # on paper
    # On a page: beside the table before it, in a low or a tall grid, live, or not at all.
    on_page: Literal["beside", "grid", "tall", "live", None] = "grid"
    chart: Any = None  # once it is drawn for paper
    number: int = 0

    @property
    def label(self) -> str:
        return _("Figure")


class Space(NamedTuple):
    """Left for the student's own words."""

    lines: int = 5


class Working(NamedTuple):
    """How a result is worked out. A report prints it, a page folds it, and the command skips it."""

    blocks: Callable[[], Iterable[Block]]


type Block = Heading | Paragraph | Formula | Table | Figure | Space | Working
type Blocks = Iterator[Block]


class Topic(Protocol):
    """The one place where a result becomes words, tables, formulas and figures."""

    def __call__(self, study: Study, /) -> Blocks: ...


def unfolded(blocks: Iterable[Block]) -> Blocks:
    for block in blocks:
        yield from unfolded(block.blocks()) if isinstance(block, Working) else [block]


def said(*texts: Text | None) -> Blocks:
    return (Paragraph(str(text)) for text in texts if text)


def first_rows(caption: str, summary: Summary, most: int, whole: Callable[[], Rows]) -> Blocks:
    """A long table. `summary` has one row more than `most` if there are more."""
    yield Table(caption, summary._replace(rows=summary.rows[:most]), whole)
    if len(summary.rows) > most:
        text = _("The first {count:,} are shown. The report as Excel has them all.", count=most)
        yield Paragraph(text, "note")


def html_table(summary: Summary) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        parts = []
        for j, cell in enumerate(cells):
            kind = "text" if summary.is_text(cells, j) else "number"
            span = len(summary.header) - j if j == len(cells) - 1 else 1
            parts.append(f'<{tag} class="{kind}" colspan="{span}">{escape(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(row("td", cells) for cells in summary.rows)
    return f"<table><thead>{row('th', summary.header)}</thead><tbody>{body}</tbody></table>"


def interval(template: str, low: Shown, high: Shown) -> Joined:
    return joined(template, {_("from"): low, _("to"): high})
