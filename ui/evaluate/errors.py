"""Error rates, the mistakes behind them, ROC, and whether the data is normal."""

from functools import partial

import streamlit as st

from core.analysis import evaluation
from core.analysis.classification import Classification
from core.base.language import _
from core.tables.titles import column_title
from core.topics.blocks import Blocks
from core.topics.errors import mistakes, rates, roc
from core.topics.normality import MOST_PLOTS, normality
from core.topics.tuning import choice_of_option
from core.work.checks import USUAL_MOST_FOLDS
from core.work.settings import LARGEST_SEED

from .. import controls
from ..blocks import show
from ..data.classes import choose_test_file
from ..data.split import choose_test_rows
from ..model_controls import positive_select
from ..session import Session

MOST_LISTED = 300


def show_rates(session: Session, _result: Classification) -> None:
    _show(session, rates(session.study))
    controls.fold(_("A separate test file"), "test", partial(choose_test_file, session))
    controls.fold(_("Rows set aside for testing"), "split", partial(choose_test_rows, session))
    controls.fold(_("Folds and seed"), "folds", partial(_folds, session))


def _folds(session: Session) -> None:
    with st.container(horizontal=True):
        folds = session.study.settings.folds
        controls.whole_number(
            session,
            _("Folds"),
            "folds",
            folds,
            (2, max(USUAL_MOST_FOLDS, len(session.study.dataset.used))),
            lambda n: session.change(folds=n),
        )
        seed_box(session)


def seed_box(session: Session) -> None:
    seed = session.study.settings.seed
    controls.whole_number(
        session, _("Seed"), "seed", seed, (0, LARGEST_SEED), lambda n: session.change(seed=n)
    )


def _show(session: Session, blocks: Blocks) -> None:
    show(blocks, session.study.settings.view, session.confirmed)


def _choose_rows(session: Session, result: Classification) -> None:
    ways = evaluation.ways_to_score(session.study)
    titles = {way: evaluation.way_title(way, evaluation.fold_count(result)) for way in ways}
    now = evaluation.chosen_rows(result).way
    controls.select(
        _("Scored by"), "scored_by", now, titles, lambda w: session.change(scored_by=w), width=220
    )


def show_mistakes(session: Session, result: Classification) -> None:
    _choose_rows(session, result)
    _show(session, mistakes(session.study, MOST_LISTED))


def show_roc(session: Session, result: Classification) -> None:
    with st.container(horizontal=True):
        positive_select(session)
        _choose_rows(session, result)
    show(roc(session.study), "roc", session.confirmed)


def show_tuning(session: Session, _result: Classification) -> None:
    _show(session, choice_of_option(session.study))


def show_normality(session: Session, result: Classification) -> None:
    features = session.study.numeric(result.data.features)
    if len(features) > MOST_PLOTS:
        features = [st.selectbox(_("Feature"), features, format_func=column_title, width=300)]
    _show(session, normality(session.study, features))
