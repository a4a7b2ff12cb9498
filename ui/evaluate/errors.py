"""Error rates, the mistakes behind them, ROC, and whether the data is normal."""

from functools import partial

import streamlit as st

from core import error_summaries, evaluation, summaries
from core.classification import Classification
from core.display import class_title, column_title
from core.evaluation import Scored
from core.figures import evaluate as figures
from core.language import _

from .. import controls
from ..data.classes import choose_test_file
from ..data.split import choose_test_rows
from ..live import show_scene
from ..session import Session
from ..text import markdown, show_table

MOST_LISTED = 300
MOST_PLOTS = 12


def show_rates(session: Session, result: Classification) -> None:
    with st.spinner(_("Testing the classifier…"), show_time=True):
        found = evaluation.overview(result)
    with st.container(key="headline"):
        st.markdown(markdown(error_summaries.headline(found)))
    table, plot = st.columns([1.6, 1], gap="medium")
    with table:
        show_table(error_summaries.error_table(found, len(result.data.classes)))
    with plot:
        show_scene(figures.error_rates(found), key="rates", height=280)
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
            (2, evaluation.MOST_FOLDS),
            lambda n: session.change(folds=n),
        )
        seed_box(session)


def seed_box(session: Session) -> None:
    seed = session.study.settings.seed
    controls.whole_number(
        session, _("Seed"), "seed", seed, (0, 2**32), lambda n: session.change(seed=n)
    )


def _chosen_rows(session: Session, result: Classification) -> Scored:
    folds, methods = evaluation.fold_count(result), evaluation.methods(session.study)
    method = evaluation.method_of(session.study)
    titles = {each: error_summaries.method_title(each, folds) for each in methods}
    controls.select(
        _("Scored by"), "method", method, titles, lambda m: session.change(method=m), width=220
    )
    if method == "test" and result.test and result.shared_rows:
        st.caption(str(summaries.overlap(result.shared_rows, result.test.n)), width="content")
    with st.spinner(_("Testing the classifier…"), show_time=True):
        return evaluation.scored(result, method)


def show_mistakes(session: Session, result: Classification) -> None:
    matrix, listing = st.columns([1, 1.6], gap="medium")
    with matrix:
        rows = _chosen_rows(session, result)
        st.subheader(_("Confusion matrix"), anchor=False)
        show_table(error_summaries.confusion_table(rows, result.data.classes))
    with listing:
        st.subheader(_("Misclassified rows: {count:,}", count=rows.errors.errors), anchor=False)
        if rows.errors.errors:
            show_table(error_summaries.misclassified(rows, result, MOST_LISTED))
        if rows.errors.errors > MOST_LISTED:
            st.caption(_("The first {count} are shown.", count=MOST_LISTED))


def show_roc(session: Session, result: Classification) -> None:
    classes, index = result.data.classes, evaluation.positive_class(result)
    with st.container(horizontal=True):
        titles = {each: class_title(each) for each in classes}
        controls.select(
            _("Class against the rest"),
            "positive",
            classes[index],
            titles,
            lambda n: session.change(positive=n),
            width=220,
        )
        rows = _chosen_rows(session, result)
    show_scene(figures.roc_scene(result, rows, index), session.confirmed, height=470)


def show_normality(session: Session, result: Classification) -> None:
    data = result.data
    with st.spinner(_("Testing the classifier…"), show_time=True):
        check = session.study.remembered(
            ("normality", data.features), lambda: evaluation.check_normality(data)
        )
    with st.container(key="headline"):
        st.markdown(markdown(error_summaries.normality_sentence(check)))
    features = data.features
    if len(features) > MOST_PLOTS:
        features = (st.selectbox(_("Feature"), features, format_func=column_title, width=300),)
    across = 2 if len(features) in (1, 2, 4) else 3
    for start in range(0, len(features), across):
        for place, column in enumerate(st.columns(across)[: len(features) - start], start):
            with column:
                show_scene(
                    figures.quantile_plots(check, features[place], data.classes),
                    key=f"qq{place}",
                    height=340,
                )
    st.caption(error_summaries.normality_remark())
