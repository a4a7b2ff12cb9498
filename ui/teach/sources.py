"""The first two steps of setting a lab: the data, and the roster."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from core.base.declared import checked_fields
from core.base.language import Refusal, Text, _
from core.tables.formats.file import File
from core.teach.roster import MOST_STUDENTS, read_roster
from core.teach.sources import MOST_ROWS, Simulation
from core.work.sandbox import class_names, feature_names
from core.work.sandbox_presets import sandbox_of
from core.work.settings import LARGEST_SEED

from .. import controls
from ..data.sources import paste_box, uploader
from ..model_controls import feature_list, method_controls, model_menu
from ..notices import data_name
from ..session import Session
from ..text import markdown
from .state import Teaching

USUAL_CLASS_ROWS = 30
USUAL_TEST_ROWS = 30


def _simulation(session: Session, earlier: Simulation | None) -> Simulation:
    """Follows the sandbox, and keeps the lecturer's names while they fit it."""
    truth = sandbox_of(session.study.settings)
    classes, features = class_names(len(truth.means)), feature_names(truth)
    if earlier and (len(earlier.classes), len(earlier.features)) == (len(classes), len(features)):
        return replace(earlier, truth=truth)
    return Simulation(truth, tuple(classes), tuple(features), (USUAL_CLASS_ROWS,) * len(classes))


def choose_data(session: Session, teaching: Teaching) -> None:
    if teaching.plan.simulation:
        teaching.change(simulation=_simulation(session, teaching.plan.simulation))
    plan = teaching.plan

    def whole(label: str, name: str, least: int, most: int) -> None:
        take = partial(lambda name, value: teaching.change(**{name: value}), name)
        controls.whole_number(
            session, label, f"lab_{name}", getattr(plan, name), (least, most), take
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select(
            _("Source"),
            "lab_source",
            plan.simulation is not None,
            {False: str(data_name(session)), True: _("The sandbox's model")},
            lambda on: teaching.change(
                simulation=_simulation(session, None) if on else None, questions=()
            ),
            width=250,
        )
        if plan.simulation:
            _name_model(session, teaching, plan.simulation)
        else:
            whole(_("Rows a student"), "rows", 4, MOST_ROWS)
            feature_list(session)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method_controls(session, plot=False)
        _priors_select(session)
        model_menu(session, plot=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select(
            _("Test file"),
            "lab_test",
            plan.test_labels if plan.test_rows else "none",
            {"none": _("No test file"), True: _("With labels"), False: _("Without labels")},
            lambda kind: teaching.change(
                test_rows=0 if kind == "none" else plan.test_rows or USUAL_TEST_ROWS,
                test_labels=bool(kind),
            ),
            width=170,
        )
        if plan.test_rows:
            whole(_("Test rows"), "test_rows", 1, MOST_ROWS)
        whole(_("Seed"), "seed", 0, LARGEST_SEED)
        whole(_("Digits asked for"), "digits", 2, 6)
        controls.bound(
            st.toggle,
            _("The same file for everyone"),
            "lab_same",
            plan.same_file,
            lambda on: teaching.change(same_file=on),
        )


def _priors_select(session: Session) -> None:
    """Other priors are set on Classify."""
    priors = session.study.settings.priors
    titles = {"empirical": _("From the data"), "equal": _("Equal")}
    titles |= {} if isinstance(priors, str) else {"own": _("Set by hand")}
    shown = priors if isinstance(priors, str) else "own"
    controls.select(
        _("Class priors"),
        "lab_priors",
        shown,
        titles,
        lambda kind: session.propose(priors=kind),
        width=170,
    )


def _name_model(session: Session, teaching: Teaching, given: Simulation) -> None:
    def take(name: str, text: str) -> None:
        words = [word.strip() for word in re.split("[,，、;]", text)]
        if len(words) != (count := len(getattr(given, name))) or not all(words):
            raise Refusal("Give {count} values, with commas between them.", count=count)
        values = [int(w) if name == "sizes" and w.isdecimal() else w for w in words]
        teaching.change(simulation=replace(given, **checked_fields(Simulation, {name: values})))

    for name, label in (
        ("classes", _("Names of the classes")),
        ("sizes", _("Rows of each class")),
        ("features", _("Names of the features")),
    ):
        text = ", ".join(map(str, getattr(given, name)))
        controls.checked_text(session, label, f"lab_{name}", text, partial(take, name), width=220)
    controls.whole_number(
        session,
        _("Decimals"),
        "lab_decimals",
        given.decimals,
        (0, 12),
        lambda count: teaching.change(simulation=replace(given, decimals=count)),
    )


def choose_roster(session: Session, teaching: Teaching) -> None:
    def take(files: tuple[File, ...]) -> None:
        with session.checking("roster", None):
            if len(files) > 1:
                raise Refusal("Give the roster as one file.")
            teaching.students = read_roster(files[0])

    with st.container(horizontal=True, vertical_alignment="center"):
        uploader(
            _("The roster: a column of ids, for up to {most:,} students", most=MOST_STUDENTS),
            "roster",
            take,
        )
        paste_box("roster", take)
    controls.show_problem(session, "roster")
    if students := teaching.students:
        ids = [*students[:4], "…", students[-1]] if len(students) > 5 else students
        st.caption(markdown(Text("{count} students: {ids}", count=len(students), ids=ids)))
