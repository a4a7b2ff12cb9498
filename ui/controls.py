"""Widgets that always show the session's settings, and write changes back to them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from core.display import column_title
from core.language import Text, _, language
from core.tables.guess import numeric_columns
from core.tables.numbers import Mark

from .session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

Value = TypeVar("Value")

DECIMAL_MARKS: dict[Mark, Text] = {
    "point": Text("Point, as in 1,234.5"),
    "comma": Text("Comma, as in 1.234,5"),
}


def translated(callback: Callable[[], Value]) -> Callable[[], Value]:
    """Streamlit runs callbacks where the visitor's language is not yet set."""
    chosen = language.get()

    def run() -> Value:
        language.set(chosen)
        return callback()

    return run


def bound(
    widget: Callable[..., object],
    label: str,
    key: str,
    value: Value,
    on_change: Callable[[Value], None],
    /,
    **options: Any,
) -> None:
    """The settings are the only state, so nothing is lost when a page drops its widgets."""
    key = f"{key}_{language.get()}"  # Streamlit remembers a choice by its translated text
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: on_change(st.session_state[key]), **options)


def select(
    label: str,
    key: str,
    value: Value | None,
    titles: Mapping[Value, str],
    on_change: Callable[[Value], None],
    **options: Any,
) -> None:
    options |= {"options": list(titles), "format_func": titles.__getitem__}

    def chosen(choice: Value | None) -> None:
        if choice is not None:
            on_change(choice)

    bound(st.selectbox, label, key, value, chosen, placeholder=_("Choose"), **options)


def editor(
    frame: "DataFrame",
    name: str,
    on_edit: Callable[[dict[int, dict[str, object]]], None],
    **options: Any,
) -> None:
    """An editable table that hands over each edit, and then shows `frame` again.

    Streamlit forgets an edit once the data agrees with it. Where the data does not, as after a
    refusal, only a new key clears the edit, at the cost of the table's scroll position.
    """
    state = st.session_state
    handed = state.pop(f"{name}_handed", {})
    if any(
        row >= len(frame) or key not in frame or frame.at[row, key] != value
        for row, changes in handed.items()
        for key, value in changes.items()
    ):
        state[f"{name}_turn"] = state.get(f"{name}_turn", 0) + 1
    key = f"{name}_{state.get(f'{name}_turn', 0)}"

    def take() -> None:
        if edits := {int(row): changes for row, changes in state[key]["edited_rows"].items()}:
            state[f"{name}_handed"] = edits
            on_edit(edits)

    st.data_editor(frame, key=key, on_change=take, hide_index=True, **options)


def fold(label: str, key: str, draw: Callable[[], None]) -> None:
    """An expander whose content is computed only while it is open."""
    part = st.expander(label, key=f"fold_{key}", on_change="rerun")
    if part.open:
        with part:
            draw()


def switch(session: Session, label: str, setting: str, titles: Mapping[Any, str]) -> None:
    """Buttons for one setting. The titles are Markdown, so never users' text."""
    bound(
        st.segmented_control,
        label,
        setting,
        getattr(session.study.settings, setting),
        lambda value: session.change(**{setting: value}),
        options=list(titles),
        format_func=titles.__getitem__,
        required=True,
    )


def divisor_switch(session: Session) -> None:
    switch(session, _("Divisor"), "ddof", {0: "N", 1: "N − 1"})


def feature_titles(session: Session) -> dict[str, str]:
    """Measurements first, then the other columns of numbers."""
    study = session.study
    names = [*study.measurements, *numeric_columns(study.table, study.label), *study.features]
    return {name: column_title(name) for name in names}


def feature_selects(session: Session, **options: Any) -> None:
    """The two features of the plane. Choosing the other axis's feature swaps them."""
    features = session.study.features

    def choose(place: int, name: str) -> None:
        chosen = list(session.study.features)
        if name in chosen and place < len(chosen):
            chosen[chosen.index(name)] = chosen[place]
        chosen[place : place + 1] = [name]
        session.propose(features=tuple(dict.fromkeys(chosen)))

    for place, label in enumerate([_("Feature x₁"), _("Feature x₂")]):
        value = features[place] if place < len(features) else None
        titles = feature_titles(session)
        select(label, f"feature{place}", value, titles, partial(choose, place), **options)
