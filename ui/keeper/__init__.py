"""A copy of the work in the visitor's own browser, which outlives a reload, sleep or a restart.

The browser holds the saved work's contents, which every rerun renews, and its data, which it
asks for once. A cookie tells a new session that there is a copy to wait for.
"""

import hashlib
import secrets
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.base.language import _
from core.tables.formats.file import File
from core.tables.limits import MEGABYTE, limits
from core.work.saved import (
    MOST_BYTES,
    MOST_KEPT_FILES,
    SUFFIX,
    contents_of,
    is_too_large,
    read_works,
    write_work,
)

from ..components import mount, parcel, reported
from ..data.sources import uploader
from ..session import Session

COOKIE = "bayeslab_kept"  # the browser adds its port


@dataclass
class Keeper:
    waiting: bool  # for the browser's copy
    keeping: bool = True
    turn: int = 0  # rises when keeping is taken up again
    linked: tuple[File, ...] = ()  # a link's files do not displace the work that new tabs open with
    token: str = field(default_factory=secrets.token_hex)  # tells one session from the next
    files: tuple[File, ...] = ()
    digest: str = ""

    def digest_of(self, files: tuple[File, ...]) -> str:
        if files != self.files:
            digests = (hashlib.sha256(file.data).digest() for file in files)
            self.files, self.digest = files, hashlib.sha256(b"".join(digests)).hexdigest()
        return self.digest


def current_keeper() -> Keeper:
    if "copy" not in st.session_state:
        st.session_state["copy"] = Keeper(any(c.startswith(COOKIE) for c in st.context.cookies))
    keeper: Keeper = st.session_state["copy"]
    return keeper


def awaits_copy(session: Session, unseen: DeltaGenerator) -> bool:
    """Whether the page must wait. If so, shows that, and takes the copy in as an upload."""
    keeper = current_keeper()

    def go_on() -> None:
        keeper.waiting = False

    def take(files: tuple[File, ...]) -> None:
        pieces = sorted(files, key=lambda file: file.name)
        contents, _newline, data = b"".join(file.data for file in pieces).partition(b"\n")
        session.restore(lambda: read_works(File(_("browser-copy") + SUFFIX, data), contents))
        go_on()

    if reported("watch", "lacking") == keeper.token:
        go_on()
    with unseen:
        message = {"waiting": keeper.waiting, "token": keeper.token, "cookie": COOKIE}
        message["most"] = st.get_option("server.maxUploadSize") * MEGABYTE // 2  # bytes in a piece
        mount("keeper", "watch", parcel(message), ("lacking", "awake"))
    if keeper.waiting:
        with st.container(key="restoring"):
            st.caption(_("Bringing back your work from this browser…"))
            st.button(_("Start afresh"), on_click=go_on)
            uploader(_("The copy in this browser"), "handover", take)
    return keeper.waiting


@st.fragment
def keep(session: Session) -> None:
    """A fragment, so that sending the data does not run the page again."""
    keeper, work = current_keeper(), session.work
    message: dict[str, object] = {"task": "expire", "token": keeper.token, "cookie": COOKIE}
    message["turn"] = keeper.turn
    payload, most = b"", min(MOST_BYTES, MOST_KEPT_FILES * limits.file_bytes - MEGABYTE)
    if not keeper.keeping:
        message["task"] = "clear"
    elif is_too_large(work, most=most):
        message["task"] = "forget"
    elif not session.untouched:
        # While an example or a sample is open, the visitor's own data stays one Undo away.
        earlier = session.history.own_works
        while is_too_large(work, *earlier, most=most):
            del earlier[0]
        message |= {
            "task": "keep",
            "contents": contents_of(work, *earlier),
            "digest": keeper.digest_of(tuple(f for each in (work, *earlier) for f in each.files)),
            "linked": keeper.linked == work.files,
        }
        if reported("keeper", "state") == keeper.digest:
            payload = write_work(work, compress=False, earlier=earlier)
    mount("keeper", "keeper", parcel(message, payload), ("state",))


def is_keeping() -> bool:
    """The browser remembers a clearing in another tab, or before the server's restart."""
    keeper = current_keeper()
    return keeper.keeping and reported("keeper", "state") != f"cleared {keeper.turn}"


def has_failed() -> bool:
    return bool(reported("keeper", "state") == "failed")


def keep_in_tab(text: str | None) -> None:
    """A text that lasts as long as the browser's tab. None asks for it: see `kept_in_tab`."""
    message = {"task": "tab", "token": current_keeper().token, "text": text}
    mount("keeper", "tab", parcel(message), ("kept",))


def kept_in_tab() -> str | None:
    """None until the tab has answered this session; then empty, if it has kept nothing."""
    token, text = reported("tab", "kept") or (None, None)
    return str(text) if token == current_keeper().token else None
