"""Showing text and tables without letting users' words become markup."""

import re
from collections.abc import Sequence
from html import escape

import streamlit as st

from core.language import Text
from core.summaries import Summary


def literal(text: str) -> str:
    """A Markdown code span. Escaping would not do: Streamlit still links addresses in it."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def markdown(text: Text) -> str:
    return text.render(literal)


def show_table(summary: Summary) -> None:
    """As real HTML, which can be selected and pasted into a report."""

    def row(tag: str, cells: Sequence[str]) -> str:
        parts = []
        for j, cell in enumerate(cells):
            kind = "text" if summary.is_text(cells, j) else "number"
            span = len(summary.header) - j if j == len(cells) - 1 else 1
            parts.append(f'<{tag} class="{kind}" colspan="{span}">{escape(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(row("td", cells) for cells in summary.rows)
    head = row("th", summary.header)
    st.html(
        f'<div class="bl-table"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
    )
