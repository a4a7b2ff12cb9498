"""Check my number: pick a quantity, type a value, and see what would give it."""

from functools import partial, reduce
from typing import Any

import streamlit as st

from core.analysis.check_number.quantities import QUANTITIES, SHARES, Question, Tested
from core.analysis.check_number.search import Explanation, Finding, check
from core.analysis.classification import usual_values
from core.analysis.edits import points_of
from core.analysis.evaluation import way_title
from core.base.display import number
from core.base.language import Refusal, Text, _
from core.tables.titles import class_title, column_title
from core.topics.blocks import Summary, Table
from core.work.matrices import read_value
from core.work.settings import Point

from .. import controls
from ..blocks import show
from ..model_controls import feature_titles
from ..notices import show_refusal
from ..session import Session
from ..text import markdown

MOST_LISTED = 200
MOST_NAMED = 4
ALL = ""


def show_check(session: Session) -> None:
    st.caption(
        _(
            "Does your own program give another number? BayesLab tries the usual causes, alone and "
            "combined, on the data and settings that are open."
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = _ask(session)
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
        with controls.progress(_("Trying the usual causes…")) as report:
            finding = check(session.study, question, typed, report)
    except Refusal as refusal:
        show_refusal(refusal)
        return
    _show(finding)


def _ask(session: Session) -> Question:
    study, asked = session.study, session.asked

    def pick(label: str, key: str, titles: dict[Any, str], default: object = None) -> Any:
        value = next(each for each in (asked.get(key), default, *titles) if each in titles)
        controls.select(
            label, f"asked_{key}", value, titles, lambda new: asked.update({key: new}), width=200
        )
        return value

    quantity = pick(_("Quantity"), "quantity", {k: str(t) for k, t in QUANTITIES.items()})
    classes = {name: class_title(name) for name in study.labelled.classes}
    if not classes:
        raise study.dataset.empty()
    if quantity == "error_rate":
        name = pick(_("Class"), "errors_of", {ALL: _("All classes")} | classes)
        ways: list[Tested] = ["training", "leave_one_out", "test"]
        titles = {way: way_title(way, 0) for way in ways if way != "test" or study.has_test}
        return Question(quantity, name or None, tested=pick(_("Scored by"), "tested", titles))
    name = pick(_("Class"), "class", classes)
    if quantity == "posterior":
        return Question(quantity, name, point=_ask_point(session))
    if quantity in SHARES:
        return Question(quantity, name)
    columns = feature_titles(session)
    features = study.numeric(study.features) or [study.estimated]
    if quantity != "covariance":
        return Question(quantity, name, (pick(_("Feature"), "feature", columns, study.estimated),))
    first = pick(_("Feature x₁"), "first", columns, features[0])
    second = pick(_("Feature x₂"), "second", columns, features[:2][-1])
    return Question(quantity, name, tuple(dict.fromkeys((first, second))))


def _ask_point(session: Session) -> Point:
    study, asked, data = session.study, session.asked, session.study.dataset
    means = enumerate(usual_values(data).tolist())
    [usual, *_others] = points_of(study) or [
        [data.levels[j][int(v)] if j in data.levels else v for j, v in means]
    ]
    point: list[str | float] = []
    for j, (name, default) in enumerate(zip(study.features, usual, strict=True)):
        key, label = f"at {name}", markdown(Text("{text}", text=column_title(name)))
        value: Any = asked.get(key)
        levels = data.levels.get(j)
        point.append(
            value := value if (value in levels if levels else isinstance(value, float)) else default
        )
        if levels:
            titles: dict[Any, str] = dict(zip(levels, levels, strict=True))
            controls.select(label, key, value, titles, partial(asked.__setitem__, key), width=150)
        else:
            take = partial(lambda key, text: asked.update({key: read_value(text.strip())}), key)
            controls.checked_text(session, label, key, number(value, 12), take, width=150)
    return tuple(point)


def _causes(explanation: Explanation) -> Text:
    first, *rest = explanation.causes or [Text("BayesLab's own settings")]
    return reduce(lambda a, b: Text("{first}; {second}", first=a, second=b), rest, first)


def _show(finding: Finding) -> None:
    own, fitting = number(finding.own, 10), finding.fitting
    if not fitting:
        st.warning(
            _(
                "None of the usual causes gives your value. BayesLab has {value}. Check that you "
                "use the same file, class and feature, and then your formula.",
                value=own,
            )
        )
        return
    if not fitting[0].causes:
        st.success(_("Your value agrees with BayesLab's {value}, to the digits typed.", value=own))
    else:
        with st.container(key="headline"):
            st.markdown(_("BayesLab has {value}. The simplest way to get yours:", value=own))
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
    rows = [[str(_causes(each)), number(each.value, 10)] for each in fitting[:MOST_LISTED]]
    show([Table("", Summary([_("Causes"), _("Result")], rows))], "causes")
    if len(fitting) > MOST_LISTED:
        st.caption(_("The first {count} are shown.", count=MOST_LISTED))
