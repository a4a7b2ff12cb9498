"""One run of the script: the controls that every page shares, and then the page."""

from contextlib import ExitStack

import streamlit as st

from core.base.language import Refusal, _
from core.tables.titles import own_names

from . import sharing, shell
from .controls import menu, progress
from .keeper import awaits_copy, keep
from .links import open_link, show_link
from .notices import show_fault, show_refused_change
from .saving import show_menu, show_undo
from .session import Session, current_session
from .text import markdown


def show_app() -> None:
    with sharing.running(sharing.QUICK_SECONDS):
        _show_app()


def _show_app() -> None:
    # Any menu item brings the menu, and with it the choice of a light or dark theme.
    st.set_page_config(
        page_title="BayesLab",
        page_icon=shell.HERE / "icon.svg",
        layout="wide",
        menu_items={"About": "BayesLab"},
    )
    corner = st.container(horizontal=True, key="corner", gap="small", width="content")
    with corner:
        shell.choose_language()
    page = shell.navigation()
    shell.apply_style()
    st.logo(shell.HERE / "logo.svg", size="large")

    session = current_session()
    if not _is_admitted(session):
        return
    sharing.give_way(session.seat)
    unseen = st.container(key="unseen")
    if not awaits_copy(session, unseen):
        open_link(session)  # after the copy, so that Undo leads back to that
        session.take_edits()
        own_names.set(session.work.example is None)
        with corner:
            show_undo(session)
            menu(_("My work"), "work", lambda: show_menu(session), type="tertiary")
            menu(_("Link"), "link", lambda: show_link(session, page.url_path), type="tertiary")
        show_refused_change(session)
        try:
            with ExitStack() as waiting:
                with st.container(key="working"):
                    waiting.enter_context(progress(_("Working it out…")))
                shell.run_page(page)
        except Refusal as refusal:
            show_fault(session, refusal, session.work)
        except MemoryError:
            st.error(_("The memory ran out. Use fewer rows or features."))
        with unseen:  # last, so that only work that can be shown is kept
            keep(session)


def _is_admitted(session: Session) -> bool:
    try:
        if not session.seat.size:
            sharing.claim(session.seat, 0)
    except Refusal as refusal:
        st.info(markdown(refusal.text))
        st.button(_("Try again"))
        return False
    return True
