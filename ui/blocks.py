"""Blocks -> Streamlit. Text and tables go out as HTML in which users' words are escaped."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from itertools import groupby

import streamlit as st

from core.base.language import _
from core.topics.blocks import (
    Block,
    Figure,
    Formula,
    Heading,
    Paragraph,
    Table,
    Working,
    html_table,
    unfolded,
)

from . import controls
from .live import EDITS_KEY, show_scene

FIGURE_HEIGHTS = {"beside": 280, "grid": 340, "tall": 520, "live": 470}


def show(blocks: Iterable[Block], key: str, confirmed: int = 0) -> None:
    """`key` tells this call's figures and fold from those of others on the page."""
    blocks = list(blocks)
    working = [block for block in blocks if isinstance(block, Working)]
    shown = [
        b for b in blocks if b not in working and not (isinstance(b, Figure) and not b.on_page)
    ]
    runs = [[*run] for _place, run in groupby(shown, _place)]
    for number, (run, after) in enumerate(zip(runs, [*runs[1:], []], strict=False)):
        figures = [block for block in run if isinstance(block, Figure)]
        if not figures and after and _place(after[0]) == "beside":
            _html(run[:-1])
            left, right = st.columns([1.5, 1], gap="medium")
            with left:
                _html(run[-1:])
            with right:
                _figures(after, f"{key}{number}", confirmed)
        elif figures and figures[0].on_page != "beside":
            _figures(figures, f"{key}{number}", confirmed)
        elif not figures:
            _html(run)
    if working:
        controls.fold(_("The formulas, with your numbers"), key, partial(_show_working, working))


def side_by_side(tables: Iterable[Block]) -> None:
    with st.container(horizontal=True, gap="large"):
        for table in tables:
            with st.container(width="content"):
                _html([table])


def _place(block: Block) -> str | None:
    return block.on_page if isinstance(block, Figure) else None


def _figures(blocks: Sequence[Block], key: str, confirmed: int) -> None:
    figures = [block for block in blocks if isinstance(block, Figure)]
    across = len(figures) if len(figures) < 3 else 2 if len(figures) == 4 else 3
    for start in range(0, len(figures), across):
        for place, column in enumerate(st.columns(across)[: len(figures) - start], start):
            figure = figures[place]
            with column:
                name = EDITS_KEY if figure.on_page == "live" else f"{key}_{place}"
                show_scene(figure.scene(), confirmed, name, FIGURE_HEIGHTS[str(figure.on_page)])
                if figure.on_page == "live":
                    _html([Paragraph(figure.caption, "note")])


def _show_working(working: Sequence[Working]) -> None:
    for block in unfolded(working):
        if isinstance(block, Formula):
            st.latex(block.latex)
        else:
            _html([block])


def _html(blocks: Sequence[Block]) -> None:
    parts = []
    for block in blocks:
        match block:
            case Heading(text):
                parts.append(f"<h3>{escape(text)}</h3>")
            case Paragraph(text, kind):
                parts.append(f'<p class="bl-{kind}-text">{escape(text)}</p>')
            case Formula(typeset=text):
                parts.append(f'<p class="bl-equation">{escape(text)}</p>')
            case Table(caption, summary):
                parts += [f"<h4>{escape(caption)}</h4>"] if caption else []
                parts.append(f'<div class="bl-table">{html_table(summary)}</div>')
    if parts:
        st.html(f'<div class="bl-blocks">{"".join(parts)}</div>')
