"""Error against training size: the Iris lab."""

from dataclasses import replace
from itertools import product
from typing import Any

import streamlit as st

from core.analysis import training_size
from core.analysis.classification import Classification
from core.base.language import _
from core.models.curves import Protocol
from core.topics.sizes import sizes
from core.work.settings import MOST_REPEATS
from core.work.typed_lab import read_priors, read_range, read_sizes

from .. import controls
from ..blocks import show
from ..session import Session
from .errors import seed_box


def show_sizes(session: Session, result: Classification) -> None:
    _lab_controls(session, result)
    with controls.progress(_("Training and testing…")):
        blocks = list(sizes(session.study))
    with st.container(key="curves"):
        show(blocks, "curve")


def _lab_controls(session: Session, result: Classification) -> None:
    lab = session.study.settings.lab

    def change(**changes: Any) -> None:
        session.change(lab=replace(session.study.settings.lab, **changes))

    rows = training_size.rows_of(result)
    pairs = product(training_size.SPLITS, training_size.SCORES)
    titles = {
        pair: str(training_size.protocol_title(Protocol(*pair, rows)))
        for pair in pairs
        if pair[1] != "test" or session.study.has_test or pair in lab.protocols
    }
    with st.container(horizontal=True):
        typed = ", ".join(map(str, training_size.sizes_of(session.study)))
        controls.checked_text(
            session,
            _("Training sizes N, for each class"),
            "sizes",
            typed,
            lambda t: change(sizes=read_sizes(t)),
            width=260,
        )
        priors = ", ".join("/".join(f"{prior:g}" for prior in given) for given in lab.priors)
        controls.checked_text(
            session,
            _("Priors to compare"),
            "prior_sets",
            priors,
            lambda t: change(priors=read_priors(t)),
            placeholder=_("such as 0.5/0.5, 0.7/0.3"),
            width=240,
        )
        if any(score == "range" for _split, score in lab.protocols):
            controls.checked_text(
                session,
                _("Range of rows tested"),
                "rows",
                "{}-{}".format(*rows),
                lambda t: change(rows=read_range(t)),
                width=170,
            )
        if any(split == "random" for split, _score in lab.protocols):
            controls.whole_number(
                session,
                _("Random splits"),
                "repeats",
                training_size.repeats_of(session.study),
                (1, MOST_REPEATS),
                lambda n: change(repeats=n),
            )
            seed_box(session)
    controls.several(
        _("Protocols"),
        "protocols",
        list(lab.protocols),
        titles,
        lambda chosen: change(protocols=tuple(chosen)),
    )
