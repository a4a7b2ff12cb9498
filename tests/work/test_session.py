"""A visitor's session: its history, and what a change leaves alone."""

import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from core import Cleaning, open_study
from core.analysis.classification import classify
from core.analysis.edits import with_classes
from core.report.contents import iris_preset, survey_preset
from core.tables.formats.file import File
from core.work.carrying import read_again, with_renames
from core.work.checks import without_stale_choices
from core.work.examples import EXAMPLES
from core.work.history import MOST_STEPS
from core.work.links import read_link, write_link
from core.work.sandbox import edited, sampled
from core.work.sandbox_presets import preset
from core.work.saved import read_works, write_work
from core.work.settings import Belief, Drawn, Report, Settings
from core.work.study import Study
from core.work.typed_lab import read_sizes
from core.work.work import Work
from samples import HEADER, MEN, TABLE, WOMEN, csv_file, rewritten
from ui import upkeep
from ui.session import Session


def own_session():
    session = Session()
    session.offer(Work(Study((csv_file(TABLE),), Settings())))
    return session


def test_every_change_is_a_step_to_undo_and_redo():
    session = own_session()
    changes = [
        lambda: session.propose(corrections={(0, "体重(kg)"): "60"}),
        lambda: session.propose(covariance="shared"),
        lambda: session.edit(["points", *session.study.features], [[180, 70]]),
        lambda: session.change(sandbox=preset("duda"), report=Report(title="实验一")),
        lambda: session.attempt(lambda: iris_preset(session.study)),
        lambda: session.offer(Work(sampled(Drawn(preset("duda"), 50, 0)))),
        lambda: session.offer(Work(sampled(Drawn(preset("duda"), 50, 1)))),
        lambda: session.restore(
            lambda: [read_link(write_link(Work(EXAMPLES["iris"].open(), "iris")))]
        ),
    ]

    def state():
        return session.work.files, session.study.settings, classify(session.study).training

    states = [state()]
    for change in changes:
        change()
        assert state() != states[-1]
        states.append(state())
    for earlier in states[-2::-1]:
        session.undo()
        assert state() == earlier
    for later in states[1:]:
        session.redo()
        assert state() == later


def test_own_data_outlasts_any_number_of_steps_and_the_browsers_copy():
    session = own_session()
    session.offer(Work(EXAMPLES["iris"].open(), "iris"))
    for seed in range(1, 2 * MOST_STEPS):
        session.change(seed=seed)
    assert len(session.history.past) == MOST_STEPS
    after_reload = reloaded(session)
    assert after_reload.work.example == "iris"
    after_reload.undo()
    assert after_reload.study.files == (csv_file(TABLE),)


def test_settings_follow_a_class_through_a_rename():
    study = open_study(
        csv_file(TABLE),
        test=[csv_file([HEADER, *rewritten(1, {"男": "A", "女": "B"}.get)])],
        test_classes={"A": "男", "B": "女"},
        priors={"男": 0.3, "女": 0.7},
        rule="risk",
        losses={("男", "女"): 5},
        bayesian=True,
        beliefs={(HEADER[2], "男"): Belief(150, 1)},
    )
    renamed = without_stale_choices(with_renames(study, {"男": "men", "女": "women"}))
    assert renamed.settings.priors == {"men": 0.3, "women": 0.7}
    assert classify(renamed).test == classify(study).test
    np.testing.assert_allclose(classify(renamed).model.means, classify(study).model.means[::-1])


def test_merged_classes_add_up_their_priors():
    priors = {"setosa": 0.2, "versicolor": 0.3, "virginica": 0.5}
    study = EXAMPLES["iris"].open().changed(priors=priors)
    merged = with_renames(study, {"setosa": "virginica"}).settings.priors
    assert merged == pytest.approx({"versicolor": 0.3, "virginica": 0.7})


def test_a_class_that_is_switched_off_and_on_keeps_its_settings():
    iris = EXAMPLES["iris"].open()
    rows = [[*x, y[:2] + "!"] for x, y in zip(iris.dataset.X.tolist(), iris.dataset.y, strict=True)]
    study = iris.tested_on((csv_file([[*iris.features, "kind"], *rows]),)).changed(
        priors={"setosa": 0.2, "versicolor": 0.3, "virginica": 0.5},
        test_classes={name[:2] + "!": name for name in iris.dataset.classes},
    )
    off = without_stale_choices(with_renames(study, {"virginica": None}))
    assert classify(off).model.priors == pytest.approx([0.4, 0.6])
    assert classify(off).test == classify(off).training
    assert without_stale_choices(with_renames(off, {})).settings == study.settings


def reloaded(session):
    copy, fresh = write_work(session.work, earlier=session.history.own_works), Session()
    fresh.restore(lambda: read_works(File("copy", copy)))
    return fresh


def test_an_upload_that_was_undone_outlasts_a_reload_and_a_new_step():
    session = own_session()
    session.undo()
    after_reload = reloaded(session)
    after_reload.undo()
    session.change(ddof=1)
    session.undo()
    session.undo()
    assert session.study.files == after_reload.study.files == (csv_file(TABLE),)


def test_a_test_file_for_an_example_is_own_data_too():
    session, test = own_session(), (csv_file(TABLE, "test.csv"),)
    session.offer(Work(EXAMPLES["survey"].open().tested_on(test), "survey"))
    session.offer(Work(EXAMPLES["iris"].open(), "iris"))
    session = reloaded(session)
    session.undo()
    assert session.study.test_files == test
    session.undo()
    assert session.study.files == (csv_file(TABLE),)


def test_a_change_that_cannot_be_fitted_is_refused():
    session = Session()
    session.propose(bayesian=True)
    session.propose(log=session.study.features)
    assert (session.study.settings.bayesian, session.study.settings.log) == (True, ())
    assert "Choose maximum likelihood" in str(session.refused.refusal)


def test_a_further_file_keeps_the_rows_left_out_and_the_test_file():
    files = [
        csv_file(rows, f"{name}.csv") for name, rows in (("m", MEN), ("f", WOMEN), ("x", MEN[:9]))
    ]
    study = open_study(*files[:2], test=[csv_file(MEN, "m.txt")], cleaning=Cleaning(dropped={41}))
    more = read_again(study, (files[2],))
    assert (more.dataset.counts.tolist(), len(more.test.X)) == ([19, 40, 9], 40)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_priors_typed_in_turn_are_those_typed(order):
    session, wanted = Session(), [0.2, 0.3, 0.5]
    session.offer(Work(EXAMPLES["iris"].open(), "iris"))
    for index in order:
        session.edit(
            ["class_prior", session.study.dataset.classes[index]], wanted[index], typed=True
        )
    assert classify(session.study).model.priors.tolist() == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("first", "second"), [(survey_preset, iris_preset), (iris_preset, survey_preset)]
)
def test_a_preset_gives_the_same_report_whatever_came_before(first, second):
    study = EXAMPLES["survey"].open()
    alone = second(study)
    after = second(first(second(study)))
    assert after.changed(view=alone.settings.view).settings == alone.settings


def test_refused_text_and_choices_of_columns_do_not_outlive_the_data():
    session = Session()
    session.change(report=Report(features=("肺活量",), title="kept"))
    with session.checking("sizes", "x"):
        read_sizes("x")
    session.offer(Work(EXAMPLES["iris"].open(), "iris"))
    assert (session.problems, session.study.settings.report) == ({}, Report(title="kept"))


def test_a_corrected_mean_brings_the_sandboxs_axes_back():
    sandbox, target = preset("duda"), ["mean", "ω1", "x1"]
    mended = edited(edited(sandbox, target, 3000), target, 3)
    np.testing.assert_allclose(mended.frame, sandbox.frame)


def test_a_departed_visitors_work_is_let_go():
    session, calls = Session(), []
    work = weakref.ref(session)
    visitor = SimpleNamespace(
        shutdown=lambda: calls.append(1), _session_state=session, _fragment_storage={}
    )
    departed = SimpleNamespace(expire=lambda: [("id", SimpleNamespace(session=visitor))])
    del session
    upkeep.let_go(departed)
    assert (work(), calls) == (None, [1])


def test_the_sandbox_outlives_an_upload_and_undo_brings_the_old_data_back():
    session = Session()
    session.change(sandbox=preset("duda"), ddof=1)
    session.offer(Work(Study((csv_file(TABLE),), Settings())))
    assert session.study.settings == Settings(sandbox=preset("duda"))
    session.undo()
    assert (session.work.example, session.study.settings.ddof) == ("survey", 1)


def test_a_change_that_breaks_the_model_is_refused():
    session = Session()
    before = session.work
    session.attempt(lambda: with_classes(session.study, ["男"]))
    assert "only one class" in str(session.refused.refusal)
    assert session.work is before


def test_corrections_stay_on_their_cells_when_the_reading_changes():
    study = open_study(
        csv_file([["note"], *TABLE]),
        corrections={(4, HEADER[3]): "71"},
        cleaning=Cleaning(dropped=frozenset({2})),
    )
    for header_row in (2, 0):
        again = read_again(study, header_row=header_row)
        [(row, column)] = again.settings.corrections
        assert (again.table.rows[row], again.table.find(4).name) == (7, column)
        assert again.table.rows[[*again.settings.cleaning.dropped]].tolist() == [5]
    assert read_again(study, layout="columns").settings.corrections == {}
