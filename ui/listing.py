"""A table whose rows each have buttons. On a narrow screen, every figure carries its heading."""

from collections.abc import Sequence
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.base.display import text_width

GAP, WORD, LONG, LONGEST = 3, 10, 24, 40  # characters


def listing(
    key: str, header: Sequence[str], rows: Sequence[Sequence[str]], buttons_width: int
) -> list[DeltaGenerator]:
    """Shows the table, and gives the place for each row's buttons."""
    columns = " ".join(map(_track, zip(header, *rows, strict=True)))
    places = []
    with st.container(key=f"listing_{key}", gap=None):
        for cells in (header, *rows):
            spans = "".join(map(_span, header, cells, strict=True))
            kind = "bl-cells bl-headings" if cells is header else "bl-cells"
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                st.html(f'<div class="{kind}" style="--bl-columns: {columns}">{spans}</div>')
                if cells is header:
                    st.space(buttons_width)
                else:
                    places.append(st.container(horizontal=True, gap="xxsmall", width=buttons_width))
    return places


def _track(column: Sequence[str]) -> str:
    """A column's width follows its text, and is enough for a number or a usual word."""
    word = max(text_width(word) for cell in column for word in cell.split() or [""])
    return f"minmax({min(word, WORD) + 1}ch, {min(max(map(text_width, column)), LONGEST) + GAP}fr)"


def _span(heading: str, cell: str) -> str:
    kind = "bl-long" if text_width(cell) > LONG else ""
    return f'<span class="{kind}" data-heading="{escape(heading)}">{escape(cell)}</span>'
