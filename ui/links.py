"""Making a link to the page as it is, and opening one."""

import streamlit as st

from core.base.language import Refusal, _
from core.work.links import read_link, write_link

from .components import mount, parcel
from .keeper import current_keeper
from .notices import show_refusal
from .session import Session

PARAMETER = "s"


def open_link(session: Session) -> None:
    if code := st.query_params.pop(PARAMETER, None):
        session.restore(lambda: [read_link(code)])
        if not session.refused:
            current_keeper().linked = session.work.files


def show_link(session: Session, path: str) -> None:
    with st.container(width=420):
        if session.work.is_own and path != "sandbox":
            st.caption(
                _(
                    "Your own data never goes into a link. Links work for the sandbox and the "
                    "built-in examples."
                )
            )
            return
        try:
            code = write_link(session.work)
        except Refusal as refusal:
            show_refusal(refusal)
            return
        st.caption(
            _("This link opens the page as it is now, for anyone who can reach this server.")
        )
        st.code(link := f"{st.context.url}?{PARAMETER}={code}", language=None)
        words = {
            "text": link,
            "label": _("Copy the link"),
            "done": _("Copied"),
        }
        mount("page", "copy_link", parcel(words), ())
