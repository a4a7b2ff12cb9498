"""The Sandbox page's controls: presets, typed parameters, losses and samples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from core.analysis.classification import classify
from core.base.arrays import Floats
from core.base.display import number
from core.base.language import Refusal, _
from core.work import sandbox as sandboxes
from core.work.matrices import write_matrix
from core.work.sandbox_presets import PRESETS, preset
from core.work.settings import Drawn, Sandbox
from core.work.study import Study
from core.work.work import Work

from . import controls
from .model_controls import loss_editor
from .session import Session
from .shell import PAGES

FITTED = "fitted"


def choose_model(session: Session, sandbox: Sandbox) -> None:
    def fitted() -> Study:
        if (model := classify(session.study).gaussians) is None:
            raise Refusal(
                "The sandbox takes one Gaussian for each class. Choose that method on Classify."
            )
        made = sandboxes.given(list(model.means), list(model.covariances), model.priors)
        if session.study.settings.rule == "risk":
            made = replace(made, losses=np.asarray(model.losses).tolist())
        return session.study.changed(sandbox=made)

    def choose(key: str) -> None:
        if key == FITTED:
            session.attempt(fitted)
        else:
            session.change(sandbox=preset(key))

    titles = {key: str(each.title) for key, each in PRESETS.items()}
    titles = {FITTED: _("The model fitted to the current data"), **titles}
    controls.select(
        _("Start from"),
        "preset",
        sandbox.preset,
        titles,
        choose,
        width=320,
        placeholder=_("Your own model"),
    )


def type_parameters(session: Session, sandbox: Sandbox) -> None:
    """What is typed stays, also while the menu is closed, until the model changes."""
    stamp, size = hash(sandbox.means + sandbox.covariances + sandbox.priors), len(sandbox.means[0])
    drafts = session.drafts.setdefault(stamp, {})
    count = drafts.get("count", len(sandbox.means))
    controls.bound(
        st.segmented_control,
        _("Number of classes"),
        "count",
        count,
        partial(drafts.__setitem__, "count"),
        options=range(2, sandboxes.MOST_CLASSES + 1),
        required=True,
    )
    fields = {"mean": _("Mean"), "covariance": _("Covariance"), "prior": _("Class prior")}

    def text(field: str, index: int) -> str:
        known = index < len(sandbox.means)
        usual = {
            "mean": write_matrix(np.array(sandbox.means[index]) if known else np.full(size, index)),
            "covariance": write_matrix(
                np.array(sandbox.covariances[index]) if known else np.eye(size)
            ),
            "prior": number(sandbox.priors[index], 12) if count == len(sandbox.means) else "",
        }
        return str(drafts.get((field, index), usual[field]))

    def apply() -> None:
        with session.checking("parameters", None):
            texts = ([text(field, index) for index in range(count)] for field in fields)
            session.change(sandbox=sandboxes.typed(sandbox, *texts))
            session.drafts.pop(stamp, None)

    with st.container(width=760):
        for index, name in enumerate(sandboxes.class_names(count)):
            for column, (field, title) in zip(
                st.columns([2, 3.5, 1.5]), fields.items(), strict=True
            ):
                box: Callable[..., object] = partial(column.text_area, height=68)
                if field == "prior":
                    box = partial(column.text_input, placeholder=_("Equal"))
                keep = partial(drafts.__setitem__, (field, index))
                controls.bound(
                    box, f"{name} · {title}", f"{field}{index}", text(field, index), keep
                )
        controls.show_problem(session, "parameters")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(_("Apply"), on_click=apply, type="primary")
            st.caption(
                _("Paste from MATLAB or NumPy. The means' length sets the dimension, from 1 to 10.")
            )


def edit_losses(session: Session, sandbox: Sandbox) -> None:
    classes = tuple(sandboxes.class_names(len(sandbox.means)))

    def use(table: Floats | None) -> None:
        session.change(
            sandbox=replace(
                sandbox, losses=None if table is None else tuple(map(tuple, table.tolist()))
            )
        )

    with st.container(width=460):
        on, plain = bool(sandbox.losses), 1 - np.eye(len(classes))
        controls.bound(
            st.toggle, _("Minimum risk"), "risk", on, lambda on: use(plain if on else None)
        )
        if sandbox.losses:
            loss_editor(session, "sandbox", classes, np.array(sandbox.losses), use)


def draw_sample(session: Session, sandbox: Sandbox) -> None:
    def draw() -> None:
        with session.checking("sample", None):
            drawn = Drawn(
                replace(sandbox, points=()),
                st.session_state["sample_rows"],
                st.session_state["sample_seed"],
            )
            session.offer(Work(sandboxes.sampled(drawn)))

    with st.form("sample", border=False, width=340):
        with st.container(horizontal=True):
            st.number_input(_("Rows"), value=200, step=50, key="sample_rows")
            st.number_input(_("Seed"), value=0, key="sample_seed")
        st.caption(_("The sample replaces the current data on every page. Undo brings that back."))
        st.form_submit_button(
            _("Draw it and use it"), on_click=controls.translated(draw), type="primary"
        )
    controls.show_problem(session, "sample")
    if drawn := session.study.settings.drawn:
        label = _("{rows:,} simulated rows are in use: see them on Classify →", rows=drawn.rows)
        st.page_link(PAGES / "classify.py", label=label)
