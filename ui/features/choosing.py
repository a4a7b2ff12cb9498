"""Ticking columns: all, none, or one by one."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from core.base.language import _

from .. import controls
from ..model_controls import feature_titles
from ..session import Session
from ..text import literal

MOST_TICKS = 60  # more columns go into a list that can be searched


def ticks(
    session: Session,
    label: str,
    key: str,
    chosen: Sequence[str],
    titles: Mapping[str, str],
    every: Sequence[str],
    choose: Callable[[tuple[str, ...]], None],
) -> bool:
    """False while none is ticked. That is no state of the work, so the choice before it holds."""
    emptied = ("no ticks", key)
    is_empty = session.drafts.get(emptied) is session.work

    def take(names: Sequence[str]) -> None:
        session.drafts[emptied] = None if names else session.work
        if names:
            kept = [] if is_empty else [name for name in chosen if name in names]
            choose(tuple(dict.fromkeys([*kept, *names])))

    shown = [] if is_empty else [name for name in titles if name in chosen]
    with st.container(horizontal=True, vertical_alignment="center", key=f"ticks_{key}"):
        st.markdown(label, width="content")
        st.button(_("All"), key=f"all_{key}", on_click=take, args=(every,))
        st.button(_("None"), key=f"none_{key}", on_click=take, args=((),))
        if len(titles) > MOST_TICKS:
            controls.several(label, key, shown, titles, take, label_visibility="collapsed")
        else:
            controls.bound(
                st.pills,
                label,
                key,
                shown,
                take,
                options=list(titles),
                format_func=lambda name: literal(titles[name]),
                selection_mode="multi",
                wrap=True,
                label_visibility="collapsed",
            )
    if is_empty:
        st.info(_("Tick at least one."))
    return not is_empty


def tick_features(session: Session) -> bool:
    study = session.study
    return ticks(
        session,
        _("Features"),
        "ticked",
        study.features,
        feature_titles(session, categories=True),
        study.changed(features=("all",)).features,
        lambda names: session.propose(features=names),
    )
