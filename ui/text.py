"""Showing text and tables without letting users' words become markup."""

import re

import streamlit as st

from core.language import Text
from core.summaries import Summary, html_table


def literal(text: str) -> str:
    """A Markdown code span. Escaping would not do: Streamlit still links addresses in it."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def markdown(text: Text) -> str:
    return text.render(literal)


def show_table(summary: Summary) -> None:
    """As real HTML, which can be selected and pasted into a report."""
    st.html(f'<div class="bl-table">{html_table(summary)}</div>')
