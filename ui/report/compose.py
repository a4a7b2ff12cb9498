"""Choosing what goes into the report, seeing it, and downloading it."""

import base64
import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import streamlit as st

from core.analysis.estimation import worked_features
from core.base.language import LANGUAGES, Text, _, language, speaking
from core.report import contents, html
from core.report.document import Document
from core.report.excel import as_excel
from core.report.script import as_script, needs_saved_work
from core.tables.titles import column_title
from core.work.saved import is_too_large, write_work
lazy from core.report.word import as_word

from .. import controls
from ..components import mount, parcel, reported
from ..model_controls import feature_titles
from ..saving import saved_name
from ..session import Session
from ..text import markdown

MOST_CHARACTERS = 200


class Offer(NamedTuple):
    label: str
    file: str
    make: Callable[[list[str]], bytes]
    needs_pictures: bool = False  # whether the browser must draw the figures for it


def show_report(session: Session) -> None:
    choices, paper = st.columns([1, 1.75], gap="medium")
    with choices:
        _choose(session)
    with paper:
        document, token = _described(session)
        _offer_files(session, document, token)
        message = {"token": token, "body": html.body(document), "charts": html.charts(document)}
        mount("report", "preview", parcel(message), ())


def _choose(session: Session) -> None:
    study = session.study
    options = study.settings.report

    def change(**changes: Any) -> None:
        session.change(report=replace(session.study.settings.report, **changes))

    def tick(name: Any, on: bool) -> None:
        others = (each for each in contents.sections_of(session.study) if each != name)
        change(sections=(*others, name) if on else (*others,))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_("Set up for"), width="content")
        for key, title, about in (
            ("survey", _("Survey lab"), _("Its sections, and its priors where you have set none.")),
            ("iris", _("Iris lab"), _("Its sections, all features, N − 1 and every protocol.")),
        ):
            preset = partial(contents.PRESETS[key], study)
            st.button(title, on_click=session.attempt, args=(preset,), help=about)
    for key, label in (("title", _("Title")), ("names", _("Names and student numbers"))):
        controls.bound(
            st.text_input,
            label,
            key,
            getattr(options, key),
            partial(lambda key, text: change(**{key: text}), key),
            max_chars=MOST_CHARACTERS,
        )
    controls.bound(
        st.segmented_control,
        _("Language of the report"),
        "report_language",
        options.language or language.get(),
        lambda code: change(language=code),
        options=list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
    )
    chosen, names = contents.sections_of(study), contents.sections_that_apply(study)
    half = len(names) // 2
    for column, part in zip(st.columns(2, gap="xsmall"), (names[:half], names[half:]), strict=True):
        with column, st.container(gap="xxsmall"):
            for name in part:
                title = str(contents.SECTIONS[name].title)
                controls.bound(
                    st.checkbox, title, f"has_{name}", name in chosen, partial(tick, name)
                )
    if {"histograms", "likelihood", "bayesian"} & set(chosen):
        controls.several(
            _("Features to estimate in full"),
            "report_features",
            features := worked_features(study),
            feature_titles(session) | {name: column_title(name) for name in features},
            lambda names: change(features=tuple(names)),
        )


def _described(session: Session) -> tuple[Document, str]:
    """The document, and a token that changes with it."""
    key = (session.work, language.get())
    if st.session_state.get("described", [None])[0] != key:
        with controls.progress(_("Writing the report…")):
            st.session_state["described"] = (
                key,
                contents.describe(session.study),
                secrets.token_hex(),
            )
    _key, document, token = st.session_state["described"]
    return document, token


def _offer_files(session: Session, document: Document, token: str) -> None:
    work, title = session.work, session.study.settings.report.title
    with speaking(document.language):
        stem = f"{PurePath(work.study.files[0].name).stem}-{_('report')}"
    stem = re.sub(r'[\\/:*?"<>|\s]+', " ", title)[:80].strip(" .") or stem
    saved = saved_name(session) if needs_saved_work(work) else None

    def word(pictures: list[str]) -> bytes:
        return as_word(document, [base64.b64decode(picture) for picture in pictures])

    offers = [
        Offer("Word", f"{stem}.docx", word, needs_pictures=True),
        Offer("HTML", f"{stem}.html", lambda _pictures: html.as_html(document)),
        Offer("Excel", f"{stem}.xlsx", lambda _pictures: as_excel(document)),
        Offer(_("Python script"), f"{stem}.py", lambda _pictures: as_script(work, saved)),
    ]
    if not is_too_large(work):
        offers.append(
            Offer(_("Save work"), saved_name(session), lambda _pictures: write_work(work))
        )
    _offer(offers, token, language.get())
    if saved:
        st.caption(_("The script reads this data from the saved work, so download both."))
    else:
        names = [file.name for file in (*work.study.files, *work.study.test_files)]
        st.caption(markdown(Text("The script needs {files} in its folder.", files=names)))


@st.fragment
def _offer(offers: list[Offer], token: str, code: str) -> None:
    """A click asks for a file once the report is up to date, and the file then goes back.

    Streamlit's own button would hand out the report as it was before a title still being typed.
    """
    payload, request = b"", reported("word", "request")
    with speaking(code):  # a fragment that runs alone does not know the language
        if request and request["token"] == token:
            payload = offers[request["offer"]].make(request["pictures"])
        message = {
            "token": token,
            "offers": [
                {"label": o.label, "file": o.file, "pictures": o.needs_pictures} for o in offers
            ],
            "words": {
                "busy": _("Drawing the figures…"),
                "failed": _("That did not work. Try again."),
            },
            "answers": request and request["number"],
        }
    mount("report", "word", parcel(message, payload), ("request",))
