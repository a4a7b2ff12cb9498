"""A visitor's session: what a refusal and Undo leave alone."""

from core import Cleaning, open_study
from core.edits import apply_edit, points_of, read_again, with_classes
from core.presets import preset
from core.settings import Settings
from core.study import Study
from core.work import Work
from samples import HEADER, TABLE, csv_file
from ui.session import Session


def test_undo_takes_back_the_data_change_only():
    session = Session()
    session.propose(corrections={(0, "体重(kg)"): "60"})
    session.propose(covariance="shared")
    moved = apply_edit(session.study, ["points", *session.study.features], [[180, 70]])
    session.change(points=moved.settings.points)
    session.undo()
    settings = session.study.settings
    assert (settings.corrections, settings.covariance, points_of(session.study)) == (
        {},
        "shared",
        ((180, 70),),
    )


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
