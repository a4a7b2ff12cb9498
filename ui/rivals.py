"""The Compare page's list of methods: one row each, to be used, changed, copied or removed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.analysis.comparison import Comparison, rivals_of
from core.base.display import number
from core.base.language import _
from core.figures.method_sliders import OPTION_LABELS
from core.models.methods import METHODS
from core.tables.titles import column_title
from core.topics.comparison import summary
from core.work.checks import checked_study
from core.work.matrices import read_value
from core.work.rivals import MOST_RIVALS, options_of, rival_of, study_for
from core.work.settings import Rival

from . import controls
from .listing import listing
from .method_options import LISTS, list_titles
from .model_controls import feature_titles
from .session import Session

CURRENT = "current"
BUTTONS_WIDTH = 270


def _store(session: Session, rivals: Sequence[Rival]) -> None:
    session.step(
        session.work._replace(study=checked_study(session.study.changed(rivals=tuple(rivals))))
    )


def _splice(session: Session, place: int, *new: Rival) -> None:
    """Put any number of rivals in the place of one."""
    rivals = rivals_of(session.study)
    _store(session, [*rivals[:place], *new, *rivals[place + 1 :]])


def add_control(session: Session) -> None:
    study, rivals = session.study, rivals_of(session.study)
    titles = {name: str(kind.title) for name, kind in METHODS.items()}
    titles = {
        CURRENT: _("The model on Classify"),
        **(titles if study.numeric(study.features) else {}),
    }
    controls.select(
        _("Add a method"),
        "added",
        None,
        titles,
        lambda name: _store(
            session, [*rivals, rival_of(study) if name == CURRENT else Rival(name)]
        ),
        width=230,
        disabled=len(rivals) >= MOST_RIVALS,
    )
    if study.settings.rivals is not None:
        st.button(_("The usual set"), on_click=session.change, kwargs={"rivals": None})


def show_table(session: Session, found: Comparison) -> None:
    table, study = summary(found), session.study
    ends = listing("rivals", table.header, table.rows, BUTTONS_WIDTH)
    for place, (rival, end) in enumerate(zip(found.rivals, ends, strict=True)):
        own = study_for(study, rival)
        in_use = (rival_of(own), own.features) == (rival_of(study), study.features)
        with end:
            st.button(
                _("In use") if in_use and not rival.size else _("Use"),
                key=f"use{place}",
                on_click=session.attempt,
                args=(partial(own.changed, rivals=tuple(found.rivals)),),
                disabled=in_use or bool(rival.size),
            )
            controls.menu(_("Edit"), f"rival{place}", partial(_edit, session, place, rival))
            st.button(
                _("Copy"),
                key=f"copy{place}",
                on_click=_splice,
                args=(session, place, rival, rival),
                disabled=len(found.rivals) >= MOST_RIVALS,
            )
            st.button(
                _("Remove"),
                key=f"remove{place}",
                on_click=_splice,
                args=(session, place),
                disabled=len(found.rivals) == 1,
            )


def _edit(session: Session, place: int, rival: Rival) -> None:
    own = study_for(session.study, rival)
    numeric = own.numeric(own.features)

    def change(**changes: Any) -> None:
        _splice(session, place, replace(rival, **changes))

    def set_option(name: str, value: object) -> None:
        others = {key: text for key, text in rival.options.items() if key != name}
        change(options=others | ({name: str(value)} if value != "" else {}))

    boxes = {name: str(label) for name, label in OPTION_LABELS.items()}
    boxes["rank"] = _("Rank")
    boxes["shrinkage"] = _("Shrinkage, from 0 to 1")
    with st.container(horizontal=True, width=440):
        for name in options_of(rival.method):
            key, now = f"{name}{place}", getattr(own.settings, name)
            if not (len(numeric) < len(own.features) if name == "alpha" else numeric):
                continue
            if name in LISTS:
                label, titles = str(LISTS[name][0]), list_titles(name)
                controls.select(
                    label,
                    key,
                    "" if now is None else now,
                    titles,
                    partial(set_option, name),
                    width=200,
                )
            elif name in boxes:
                text = "" if now is None else number(now, 9)
                take = partial(lambda name, typed: set_option(name, typed.strip()), name)
                controls.checked_text(
                    session, boxes[name], key, text, take, width=200, placeholder=_("Automatic")
                )

        def take_size(typed: str) -> None:
            size = read_value(typed.strip()) if typed.strip() else None
            change(size=int(size) if size and not size % 1 else size)

        label, size = _("Training rows of each class"), str(rival.size or "")
        controls.checked_text(
            session, label, f"size{place}", size, take_size, width=200, placeholder=_("All rows")
        )
    controls.several(
        _("Its own features"),
        f"features{place}",
        list(rival.features),
        feature_titles(session, categories=True) | {n: column_title(n) for n in rival.features},
        lambda names: change(features=tuple(names)),
    )
    controls.several(
        _("Take the logarithm of"),
        f"log{place}",
        [name for name in numeric if name in rival.log],
        {name: column_title(name) for name in numeric},
        lambda names: change(log=tuple(names)),
    )
