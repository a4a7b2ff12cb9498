"""Where the data comes from: uploads, pasted cells and the built-in examples."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.language import Refusal, _
from core.tables.formats.file import File
from core.tables.limits import MEGABYTE, limits
from core.work.carrying import read_again
from core.work.examples import EXAMPLES
from core.work.opening import open_work
from core.work.settings import Settings
from core.work.study import Study
from core.work.work import Work

from .. import controls
from ..session import Session, fault
from ..sharing import running


def uploader(label: str, name: str, on_upload: Callable[[tuple[File, ...]], None]) -> None:
    """Hands over the bytes and empties itself, so that the next upload starts afresh.

    It accepts any file name, since the format is known by the content.
    """
    key = controls.current_key(name)

    @running()
    def take() -> None:
        if uploads := st.session_state[key]:
            with st.spinner(_("Reading the data…"), show_time=True):
                on_upload(tuple(File(upload.name, upload.getvalue()) for upload in uploads))
            controls.current_key(name, renew=True)
            _release(uploads)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=controls.while_current(name, controls.translated(take)),
    )


def paste_box(key: str, on_paste: Callable[[tuple[File, ...]], None]) -> None:
    name, key = _("pasted cells"), f"pasted_{key}"

    def take() -> None:
        on_paste((File(name, st.session_state[key].encode()),))

    with st.popover(_("Paste cells")), st.form(f"{key}_form", border=False, width=420):
        st.text_area(_("Copy cells in a spreadsheet, and paste them here"), key=key, height=200)
        st.form_submit_button(_("Use these cells"), on_click=controls.translated(take))


def _release(uploads: list[UploadedFile]) -> None:
    """Streamlit would hold every upload until the session ends."""
    if (context := get_script_run_ctx()) and isinstance(
        manager := context.uploaded_file_mgr, MemoryUploadedFileManager
    ):
        for upload in uploads:
            manager.remove_file(context.session_id, upload.file_id)


def open_files(session: Session, files: tuple[File, ...]) -> None:
    if any(file.is_saved_work for file in files):
        session.restore(lambda: [open_work(files)])
        return
    study = Study(files, Settings())
    # Files that hold one class each are often uploaded one after the other.
    waiting = session.refused and session.refused.work
    if waiting and _lacks_classes(waiting.study) and _lacks_classes(study):
        with suppress(Refusal):  # the offer below reports it
            study = read_again(waiting.study, files)
    session.offer(Work(study))


def _lacks_classes(study: Study) -> bool:
    refusal = fault(study, lambda study: study.label)
    return refusal is not None and refusal.question == "label"


def choose_source(session: Session) -> None:
    uploader(
        _("Your spreadsheet, or one file for each class"),
        "upload",
        lambda f: open_files(session, f),
    )
    limit = limits.file_bytes // MEGABYTE
    st.caption(
        _("Excel, CSV, text, MATLAB, SPSS, Stata and more, up to {limit} MB each.", limit=limit)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select(
            _("Or a built-in example"),
            "example",
            session.work.example,
            {key: str(example.title) for key, example in EXAMPLES.items()},
            lambda key: session.offer(Work(EXAMPLES[key].open(), key)),
        )
        paste_box("data", lambda files: open_files(session, files))
    if session.work.example:
        st.caption(str(EXAMPLES[session.work.example].source))
