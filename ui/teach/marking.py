"""Marking a class: the key and the answers go in, and the lecturer adjusts the marks."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.check_number.typed import written_value
from core.base.language import LANGUAGES, Refusal, Text, _, language, speaking
from core.tables.formats.file import File
from core.tables.limits import check_file_size
from core.teach import results
from core.teach.answers import collect
from core.teach.key import read_key, write_key
from core.teach.marking import Marks, mark
from core.topics.blocks import Paragraph, said

from .. import controls
from ..blocks import show
from ..data.sources import paste_box, uploader
from ..session import Session
from ..text import markdown
from .state import Teaching


def show_marking(session: Session, teaching: Teaching) -> None:
    _take_files(session, teaching)
    if teaching.key is None or not teaching.sheets:
        return
    teaching.marks = teaching.marks or mark(teaching.key, *teaching.sheets)
    marks = teaching.marks.under(teaching.key.scheme)
    show([Paragraph(str(results.headline(marks)), "lead"), *said(*results.facts(marks))], "facts")
    _downloads(marks)
    left, right = st.columns([1.1, 1], gap="medium")
    with left:
        _grid(marks)
    with right:
        _scheme(session, teaching, marks)
    _one_student(session, teaching, marks)


def _take_files(session: Session, teaching: Teaching) -> None:
    def take_key(files: tuple[File, ...]) -> None:
        with session.checking("marking", None):
            teaching.open_key(read_key(files[0]))

    def take_answers(files: tuple[File, ...]) -> None:
        with session.checking("marking", None):
            if teaching.key is None:
                raise Refusal("Open the lab's key first.")
            check_file_size(_("Answers"), sum(len(f.data) for f in (*teaching.sheets, *files)), 4)
            teaching.make_room(teaching.key, (*teaching.sheets, *files))
            collect(teaching.key, files)
            teaching.sheets, teaching.marks = (*teaching.sheets, *files), None

    def forget() -> None:
        teaching.sheets, teaching.marks = (), None

    left, right = st.columns([1, 1.3], gap="medium")
    with left:
        uploader(_("The key: key.json, or the lab's ZIP file"), "key", take_key)
        if key := teaching.key:
            text = Text(
                "Open: {students} students, {questions} questions, seed {seed}.",
                students=len(key.students),
                questions=len(key.asked),
                seed=key.seed,
            )
            st.caption(markdown(text))
        elif teaching.markings:
            st.caption(_("Open the key and the answers again. Your points and marks are kept."))
    with right:
        uploader(
            _("The answers: one sheet for the class, or each student's own"),
            "answers",
            take_answers,
        )
        with st.container(horizontal=True):
            paste_box("answers", take_answers)
            if teaching.sheets:
                st.button(
                    _("Remove the answers ({count})", count=len(teaching.sheets)), on_click=forget
                )
    controls.show_problem(session, "marking")


def _downloads(marks: Marks) -> None:
    def feedback(code: str) -> bytes:
        with speaking(code):
            return results.feedback_zip(marks)

    with st.container(horizontal=True):
        controls.download(
            _("The marks, as Excel"), "marks.xlsx", partial(results.marks_workbook, marks)
        )
        for code in sorted(LANGUAGES, key=lambda code: code != language.get()):
            label = _("Feedback ({language})", language=LANGUAGES[code])
            controls.download(label, f"feedback-{code}.zip", partial(feedback, code))
        controls.download(
            _("The key, with your marking"), "key.json", partial(write_key, marks.key)
        )


def _grid(marks: Marks) -> None:
    def cell(tag: str, text: str, hint: str = "", kind: str = "") -> str:
        return f'<{tag} class="{kind}" title="{escape(hint)}">{escape(text)}</{tag}>'

    titles = (cell("th", f"Q{n}", str(a.question.title)) for n, a in enumerate(marks.key.asked, 1))
    rows = [[cell("th", _("Student")), *titles, cell("th", _("Total"))]]
    for one in marks.students:
        points, row = marks.points(one), [cell("td", one.student.id, kind="text")]
        for asked, verdict, value in zip(marks.key.asked, one.verdicts, points, strict=True):
            is_set = (one.student.id, asked.name) in marks.key.scheme.overrides
            hint = f"{verdict.typed[: results.MOST_SHOWN]} · {results.comment(verdict)}"
            text = f"{value:g}*" if is_set else results.SIGNS[verdict.status]
            row.append(cell("td", text, hint, f"bl-{verdict.status}"))
        rows.append([*row, cell("td", f"{sum(points):g}")])
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    st.html(f'<div class="bl-table bl-marks"><table>{body}</table></div>')
    signs = [f"{sign} {results.STATUS_TITLES[status]}" for status, sign in results.SIGNS.items()]
    st.caption(" · ".join([*signs, _("∗ set by you")]))


def _number_table(
    name: str,
    columns: dict[str, Sequence[Any]],
    most: float,
    take: Callable[[int, float | None], None],
) -> None:
    """Only the last column can be edited. Emptying a cell gives None."""
    *fixed, last = columns

    def apply(edits: controls.Edits) -> None:
        for row, changes in edits.items():
            take(row, changes[last])

    config = {last: st.column_config.NumberColumn(min_value=0, max_value=most, format="%g")}
    controls.editor(pd.DataFrame(columns), name, apply, disabled=fixed, column_config=config)


def _rescheme(
    session: Session, teaching: Teaching, part: str, at: object, value: float | None
) -> None:
    with session.checking("marking", None):
        teaching.type_in(part, at, value)


def _scheme(session: Session, teaching: Teaching, marks: Marks) -> None:
    asked, slips, change = marks.key.asked, marks.slips, partial(_rescheme, session, teaching)
    if slips:
        st.caption(_("The commonest slips. Each earns its credit, as a share of the points."))
        causes, students, answers = zip(*slips, strict=True)
        columns: dict[str, Sequence[Any]] = {
            _("Cause"): [*map(str, causes)],
            _("Students"): students,
            _("Answers"): answers,
            _("Credit"): [*map(marks.credit, causes)],
        }
        _number_table("credits", columns, 1, lambda row, v: change("credits", causes[row].key, v))
    right = [
        sum(one.verdicts[p].status == "right" for one in marks.students) for p in range(len(asked))
    ]
    columns = {
        _("Question"): [f"Q{n} {one.question.title}" for n, one in enumerate(asked, 1)],
        _("Right"): right,
        _("Worth"): marks.worth,
    }
    _number_table("points", columns, 1000, lambda row, v: change("points", asked[row].name, v))


def _one_student(session: Session, teaching: Teaching, marks: Marks) -> None:
    students, asked = {one.student.id: one for one in marks.students}, marks.key.asked
    one = students.get(teaching.shown or "", marks.students[0])
    titles = {name: name for name in students}
    controls.select(
        _("Student"),
        "student",
        one.student.id,
        titles,
        partial(setattr, teaching, "shown"),
        width=260,
    )
    pairs = zip(asked, one.student.expected, strict=True)
    columns: dict[str, Sequence[Any]] = {
        _("Question"): [f"Q{n} {each.question.title}" for n, each in enumerate(asked, 1)],
        _("Answer"): [verdict.typed for verdict in one.verdicts],
        _("Expected"): [str(written_value(a.question, v, marks.key.classes, 6)) for a, v in pairs],
        _("Result"): [results.comment(verdict) for verdict in one.verdicts],
        _("Mark"): marks.points(one),
    }

    def override(row: int, value: float | None) -> None:
        _rescheme(session, teaching, "overrides", (one.student.id, asked[row].name), value)

    _number_table(f"marks {one.student.id}", columns, 1000, override)
    st.caption(_("Type over a mark to override it, and empty it to go back."))
