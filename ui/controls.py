"""Widgets that always show the session's settings, and write changes back to them."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import streamlit as st
lazy from pandas import DataFrame

from core.base.language import Refusal, Text, _, language
from core.base.progress import listening
from core.tables.export import EXCEL_ROWS
from core.tables.layout.table import Table
from core.tables.numbers import Mark
from core.tables.titles import own_names
from core.work.settings import STAGES, Stage

from .session import Session
from .sharing import give_way
from .text import markdown

PROGRESS_AFTER = 0.3  # seconds
type Edits = dict[int, dict[str, Any]]  # new values by row and column

DECIMAL_MARKS: dict[Mark, Text] = {
    "point": Text("Point, as in 1,234.5"),
    "comma": Text("Comma, as in 1.234,5"),
}
ENCODINGS = {
    "gb18030": Text("Simplified Chinese (GBK)"),
    "big5hkscs": Text("Traditional Chinese (Big5)"),
    "cp1252": Text("Western European (1252)"),
    "cp1250": Text("Central European (1250)"),
    "cp1251": Text("Cyrillic (1251)"),
    "cp932": Text("Japanese (Shift JIS)"),
    "cp949": Text("Korean (949)"),
}


def translated[Value](callback: Callable[[], Value]) -> Callable[[], Value]:
    """Streamlit runs callbacks where the visitor's language is not yet set."""
    chosen, own = language.get(), own_names.get()

    def run() -> Value:
        language.set(chosen)
        own_names.set(own)
        return callback()

    return run


def current_key(name: str, renew: bool = False) -> str:
    """A widget's key. A new one makes Streamlit forget the widget's state."""
    turn = st.session_state.get(f"{name}_turn", 0)
    if renew:
        turn = st.session_state[f"{name}_turn"] = turn + 1
    return f"{name}_{turn}"


def while_current(name: str, callback: Callable[[], None]) -> Callable[[], None]:
    """Streamlit still calls back for a replaced widget if a late message mentions it."""
    key = current_key(name)
    return lambda: callback() if current_key(name) == key else None


def bound[Value](
    widget: Callable[..., object],
    label: str,
    key: str,
    value: Value,
    on_change: Callable[[Value], None],
    /,
    **options: Any,
) -> None:
    """The settings are the only state, so nothing is lost when a page drops its widgets."""
    state, name = st.session_state, f"{key}_{language.get()}"  # choices are kept as their text
    # If the setting was changed elsewhere, a message already on its way still carries the old
    # value, and would look like a new choice. So the widget is replaced.
    key = current_key(name, renew=state.get(current_key(name), value) != value)
    state[key] = value
    widget(label, key=key, on_change=while_current(name, lambda: on_change(state[key])), **options)


def select[Value](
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

    bound(st.selectbox, label, key, value, chosen, **({"placeholder": _("Choose")} | options))


def several[Value](
    label: str,
    key: str,
    chosen: list[Value],
    titles: Mapping[Value, str],
    on_change: Callable[[list[Value]], None],
    **options: Any,
) -> None:
    options |= {"options": list(titles), "format_func": titles.__getitem__, "select_all": False}
    bound(st.multiselect, label, key, chosen, on_change, placeholder=_("Choose"), **options)


def editor(
    frame: DataFrame,
    name: str,
    on_edit: Callable[[Edits], None],
    **options: Any,
) -> None:
    """An editable table that hands over each edit, and then shows `frame` again.

    Streamlit forgets an edit once the data agrees with it. Where the data does not, as after a
    refusal, only a new key clears the edit. The page's script then restores the scroll position.
    """
    state = st.session_state
    handed = state.pop(f"{name}_handed", {})
    differs = any(
        row >= len(frame) or key not in frame or frame.at[row, key] != value
        for row, changes in handed.items()
        for key, value in changes.items()
    )
    key = current_key(name, renew=differs)

    def take() -> None:
        if edits := {int(row): changes for row, changes in state[key]["edited_rows"].items()}:
            state[f"{name}_handed"] = edits
            on_edit(edits)

    st.data_editor(frame, key=key, on_change=while_current(name, take), hide_index=True, **options)


def fold(label: str, key: str, draw: Callable[[], None]) -> None:
    """An expander whose content is computed only while it is open."""
    part = st.expander(label, key=f"fold_{key}", on_change="rerun")
    if part.open:
        with part:
            draw()


def menu(label: str, key: str, draw: Callable[[], None], **options: Any) -> None:
    """A popover whose content is computed only while it is open."""
    part = st.popover(label, key=f"menu_{key}", on_change="rerun", **options)
    if part.open:
        with part:
            draw()


def switch(
    session: Session,
    label: str,
    setting: str,
    titles: Mapping[Any, str],
    shown: object = None,
    **options: Any,
) -> None:
    """Buttons for one setting. The titles are Markdown, so never users' text."""
    change = session.propose if STAGES[setting] <= Stage.DECISION else session.change
    bound(
        st.segmented_control,
        label,
        setting,
        getattr(session.study.settings, setting) if shown is None else shown,
        lambda value: change(**{setting: value}),
        options=list(titles),
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        **options,
    )


def toggle(session: Session, label: str, setting: str) -> None:
    value = getattr(session.study.settings, setting)
    bound(st.toggle, label, setting, value, lambda on: session.change(**{setting: on}))


def checked_text(
    session: Session,
    label: str,
    key: str,
    text: str,
    on_change: Callable[[str], None],
    **options: Any,
) -> None:
    """A text box whose refusal appears beside it, while what was typed stays."""

    def take(typed: str) -> None:
        with session.checking(key, typed):
            on_change(typed)

    with st.container(width=options.pop("width", "stretch"), gap="xxsmall"):
        problem = session.problems.get(key)
        bound(st.text_input, label, key, problem.typed if problem else text, take, **options)
        show_problem(session, key)


def whole_number(
    session: Session,
    label: str,
    key: str,
    value: int,
    limits: tuple[int, int],
    on_change: Callable[[int], None],
) -> None:
    def take(typed: str) -> None:
        text, (least, most) = typed.strip(), limits
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise Refusal("Give a whole number from {least} to {most}.", least=least, most=most)
        on_change(int(text))

    checked_text(session, label, key, str(value), take, width=140)


def show_problem(session: Session, key: str) -> None:
    if problem := session.problems.get(key):
        st.error(markdown(problem.refusal.text))


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A bar that appears only if the work turns out to take a while.

    Streamlit stops a run that the visitor has left behind when the bar is next moved.
    """
    place, due = st.empty(), time.monotonic() + PROGRESS_AFTER

    def report(share: float) -> None:
        nonlocal due
        give_way()
        if time.monotonic() > due:
            place.progress(min(share, 1.0), label)
            due = time.monotonic() + PROGRESS_AFTER

    with listening(report):
        yield report
    place.empty()


def downloads(table: Table, offers: Sequence[tuple[str, str, Callable[[], bytes]]]) -> None:
    """Each offer is a label, the end of a file name, and what makes the file on a click."""
    with st.container(horizontal=True):
        for label, name, make in offers:
            if len(table) < EXCEL_ROWS or not name.endswith(".xlsx"):
                download(label, f"{PurePath(table.files[0]).stem}-{name}", make)


def download(label: str, file: str, make: Callable[[], bytes]) -> None:
    st.download_button(label, translated(make), file, icon=":material/download:", on_click="ignore")
