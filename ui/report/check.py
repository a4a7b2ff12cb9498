"""Check my number: pick a quantity, type a value, and see what would give it."""

from collections.abc import Callable
from functools import partial, reduce

import streamlit as st

from core.analysis.check_number.search import Explanation, Finding, check
from core.analysis.check_number.typed import Value, written_value
from core.base.language import Refusal, Text, _
from core.topics.blocks import Summary, Table

from ..blocks import show
from ..notices import show_refusal
from ..questions import ask
from ..session import Session
from ..text import markdown

MOST_LISTED = 200
MOST_NAMED = 4


def show_check(session: Session) -> None:
    st.caption(
        _(
            "Does your own program give another number? BayesLab tries the usual causes, alone and "
            "combined, on the data and settings that are open."
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = ask(session)
        typed = st.text_input(
            _("Your value"),
            key="checked_value",
            persist_state="session",
            placeholder=_("with all its digits"),
            width=200,
        )
    if not typed.strip():
        return
    try:
        finding = check(session.study, question, typed)
    except Refusal as refusal:
        show_refusal(refusal)
        return
    _show(finding, partial(written_value, question, classes=session.study.labelled.classes))


def _causes(explanation: Explanation) -> Text:
    first, *rest = explanation.causes or [Text("BayesLab's own settings")]
    return reduce(lambda a, b: Text("{first}; {second}", first=a, second=b), rest, first)


def _show(finding: Finding, written: Callable[[Value], str]) -> None:
    own, fitting = written(finding.own), finding.fitting
    if not fitting:
        st.warning(
            markdown(
                Text(
                    "None of the usual causes gives your value. BayesLab has {value}. Check that "
                    "you "
                    "use the same file, class and feature, and then your formula.",
                    value=own,
                )
            )
        )
        return
    if not fitting[0].causes:
        st.success(
            markdown(
                Text("Your value agrees with BayesLab's {value}, to the digits typed.", value=own)
            )
        )
    else:
        with st.container(key="headline"):
            st.markdown(
                markdown(Text("BayesLab has {value}. The simplest way to get yours:", value=own))
            )
            named = (f"→ {markdown(_causes(each))}" for each in finding.simplest[:MOST_NAMED])
            st.markdown(f"\n\n{_('or')} ".join(named))
    if len(fitting) == 1:
        return
    if finding.digits_would_help:
        st.info(
            _("{count} combinations fit. Type more digits to tell them apart.", count=len(fitting))
        )
    else:
        st.info(_("{count} combinations give this very value on this data.", count=len(fitting)))
    rows = [[str(_causes(each)), written(each.value)] for each in fitting[:MOST_LISTED]]
    show([Table("", Summary([_("Causes"), _("Result")], rows))], "causes")
    if len(fitting) > MOST_LISTED:
        st.caption(_("The first {count} are shown.", count=MOST_LISTED))
