"""Undo and Redo, and the My work menu: save, open, and the copy in this browser."""

from pathlib import PurePath

import streamlit as st

from core.base.language import Refusal, _
from core.tables.formats.file import File
from core.work.saved import SUFFIX, check_size, write_work

from . import controls
from .data.sources import open_files, uploader
from .keeper import current_keeper, has_failed, is_keeping
from .notices import show_refusal
from .session import Session


def saved_name(session: Session) -> str:
    return PurePath(session.study.files[0].name).stem + SUFFIX


def offer_saving(session: Session) -> None:
    try:
        check_size(session.work)
    except Refusal as refusal:
        show_refusal(refusal)
        return
    controls.download(_("Save work"), saved_name(session), lambda: write_work(session.work))


def show_menu(session: Session) -> None:
    keeper, keeping = current_keeper(), is_keeping()

    def switch() -> None:
        keeper.keeping = not keeping
        if keeper.keeping:
            keeper.turn += 1

    def take(files: tuple[File, ...]) -> None:
        open_files(session, files)

    with st.container(width=400):
        offer_saving(session)
        st.caption(_("One file with your data, corrections, settings and points."))
        uploader(_("Open saved work"), "saved", take)
        if not keeping:
            st.caption(_("The copy is cleared. A reload now starts afresh."))
            st.button(_("Keep a copy again"), on_click=switch)
            return
        if has_failed():
            st.warning(_("This browser cannot keep a copy, so save your work before you reload."))
        else:
            st.caption(
                _(
                    "This browser keeps a copy, so a reload loses nothing. It lasts up to 30 "
                    "days, in Safari 7, so save what you need for longer. Clear it if others use "
                    "this computer."
                )
            )
        st.button(_("Clear this browser's copy"), on_click=switch)


def show_undo(session: Session) -> None:
    history = session.history
    for key, label, move, steps in (
        ("undo", _("Undo"), session.undo, history.past),
        ("redo", _("Redo"), session.redo, history.future),
    ):
        st.button(
            label, key, on_click=move, icon=f":material/{key}:", disabled=not steps, type="tertiary"
        )
