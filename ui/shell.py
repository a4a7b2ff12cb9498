"""What surrounds every page: language, navigation and style."""

import json
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.base.language import LANGUAGES, _, language, language_of
from core.tables.limits import MEGABYTE, limits

from .session import Session, current_session

HERE = Path(__file__).parent
PAGES = HERE.parent / "pages"
HEADER_TAKEN = {"en": 1150, "zh": 1080}  # pixels, by the logo, the pages and the menus
_ENTERED = "entered_through_app"


def choose_language() -> None:
    """Follows the browser until the switch is used; the address then remembers the choice."""
    codes = list(LANGUAGES)
    chosen = st.segmented_control(
        "Language / 语言",
        codes,
        default=language_of(st.context.locale),
        required=True,
        format_func=LANGUAGES.__getitem__,
        key="lang",
        bind="query-params",
        persist_state="session",
        label_visibility="collapsed",
    )
    language.set(chosen or "en")


def apply_style() -> None:
    # Streamlit's uploader has English words of its own, which the style sheet replaces.
    words = {"browse": _("Choose files"), "drop": _("or drop them here")}
    words["not-taken"] = _(
        "The file marked in red was not taken. Each may be up to {limit} MB.",
        limit=limits.file_bytes // MEGABYTE,
    )
    variables = "".join(f"--bl-{k}:{json.dumps(w, ensure_ascii=False)};" for k, w in words.items())
    variables += f"--bl-header-taken:{HEADER_TAKEN[language.get()]}px"
    st.html(f"<style>:root{{{variables}}}</style>")


def navigation() -> StreamlitPage:
    # No icons: Streamlit would fetch the current page's from the web, as the favicon.
    return st.navigation(
        [
            st.Page(PAGES / "data.py", title=_("Data"), default=True),
            st.Page(PAGES / "estimate.py", title=_("Estimate")),
            st.Page(PAGES / "features.py", title=_("Features")),
            st.Page(PAGES / "classify.py", title=_("Classify")),
            st.Page(PAGES / "evaluate.py", title=_("Evaluate")),
            st.Page(PAGES / "compare.py", title=_("Compare")),
            st.Page(PAGES / "sandbox.py", title=_("Sandbox")),
            st.Page(PAGES / "report.py", title=_("Report")),
            st.Page(PAGES / "teach.py", title=_("Teach")),
        ],
        position="top",
    )


def run_page(page: StreamlitPage) -> None:
    st.session_state[_ENTERED] = True
    page.run()


def begin_page() -> Session:
    """The first line of every page.

    Until navigation has been registered once, Streamlit runs a file in pages/ without app.py.
    """
    if not st.session_state.pop(_ENTERED, False):
        navigation()
        st.rerun()
    return current_session()
