"""Making a link to the page as it is, and opening one."""

import streamlit as st

from core.language import Refusal, _
from core.links import read_link, write_link

from .notices import show_refusal
from .session import Refused, Session, Work

PARAMETER = "s"


def open_link(session: Session) -> None:
    if code := st.query_params.pop(PARAMETER, None):
        try:
            session.work = Work(*read_link(code))
        except Refusal as refusal:
            session.refused = Refused(refusal, None)


def show_link(session: Session, path: str) -> None:
    study, example = session.work
    own = example is None and study.settings.drawn is None
    with st.container(width=420):
        if own and path != "sandbox":
            st.caption(
                _(
                    "Your own data never goes into a link. Links work for the sandbox and the "
                    "built-in examples."
                )
            )
            return
        try:
            code = write_link(study, example)
        except Refusal as refusal:
            show_refusal(refusal)
            return
        st.caption(
            _("This link opens the page as it is now, for anyone who can reach this server.")
        )
        st.code(f"{st.context.url}?{PARAMETER}={code}", language=None)
