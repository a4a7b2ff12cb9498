"""A table whose rows each have buttons. On a narrow screen, every figure carries its heading."""

from collections.abc import Sequence
from html import escape
from unicodedata import east_asian_width

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

GAP, LONGEST = 3, 40  # characters


def listing(
    key: str, header: Sequence[str], rows: Sequence[Sequence[str]], buttons_width: int
) -> list[DeltaGenerator]:
    """Shows the table, and gives the place for each row's buttons."""
    lengths = (
        min(max(map(_length, column)), LONGEST) for column in zip(header, *rows, strict=True)
    )
    columns = " ".join(f"minmax(0, {length + GAP}fr)" for length in lengths)
    places = []
    with st.container(key=f"listing_{key}", gap=None):
        for cells in (header, *rows):
            pairs = zip(map(escape, header), map(escape, cells), strict=True)
            spans = "".join(f'<span data-heading="{name}">{cell}</span>' for name, cell in pairs)
            kind = "bl-cells bl-headings" if cells is header else "bl-cells"
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                st.html(f'<div class="{kind}" style="--bl-columns: {columns}">{spans}</div>')
                if cells is header:
                    st.space(buttons_width)
                else:
                    places.append(st.container(horizontal=True, gap="xxsmall", width=buttons_width))
    return places


def _length(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
