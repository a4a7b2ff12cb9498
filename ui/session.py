"""One visitor's work. Every change passes through here, and becomes a step in its history."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st

from core.analysis.classification import classify
from core.analysis.edits import apply_edit
from core.base.declared import checked
from core.base.language import Refusal
from core.figures.fields import Frame
from core.work.budget import require_within_budget
from core.work.checks import without_stale_choices
from core.work.examples import EXAMPLES
from core.work.history import History
from core.work.settings import Value
from core.work.study import Study
from core.work.work import Work

from .live import reported_edits
from .sharing import Seat, claim, running

LASTING_SETTINGS = ("sandbox", "report")  # they outlive a change of files


class Refused(NamedTuple):
    refusal: Refusal
    work: Work | None  # what was asked for, if its table could be read or only a choice is lacking


class Problem(NamedTuple):
    """A refusal that belongs beside one control."""

    refusal: Refusal
    typed: Any


@dataclass
class Session:
    history: History = field(
        default_factory=lambda: History(Work(EXAMPLES["survey"].open(), "survey"))
    )
    seat: Seat = field(default_factory=Seat)
    refused: Refused | None = None
    problems: dict[str, Problem] = field(default_factory=dict)  # by control
    drafts: dict[object, Any] = field(default_factory=dict)  # text that is typed but not applied
    checking_number: bool = False  # the Report page's view
    asked: dict[str, Any] = field(default_factory=dict)  # the choices under Check my number
    zooms: dict[str, Frame] = field(default_factory=dict)  # the part in view, by a scene's view
    confirmed: int = 0  # the number of the last edit taken from the live plot
    _typed_priors: list[str] = field(default_factory=list)  # the classes, as typed in succession
    _editing: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        self._opening = self.work

    @property
    def untouched(self) -> bool:
        return self.work is self._opening

    @property
    def work(self) -> Work:
        return self.history.present

    @property
    def study(self) -> Study:
        return self.work.study

    def dismiss(self) -> None:
        self.refused = None

    def step(self, work: Work) -> None:
        if self._has_room(work := work._replace(study=without_stale_choices(work.study))):
            self.history.step(work)
            self._forget_refusals()

    def _has_room(self, work: Work) -> bool:
        """Refuses work that is past this visitor's budget, or past what the server has left."""
        try:
            claim(self.seat, require_within_budget(work) + self.history.size)
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
            return False
        return True

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.redo)

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.undo)

    @running()
    def _travel(self, there: Callable[[], None], back: Callable[[], None]) -> None:
        there()
        self._forget_refusals()
        if not self._has_room(self.work):
            back()

    def _forget_refusals(self) -> None:
        self.refused, self.problems, self._typed_priors = None, {}, []

    def change(self, **changes: Any) -> None:
        """Change a setting that cannot make the data unusable."""
        self.step(self.work._replace(study=self.study.changed(**changes)))

    def propose(self, **changes: Any) -> None:
        """Change how the data is read, cleaned or modelled, unless that breaks what works."""
        self.attempt(lambda: self.study.changed(**changes))

    @running()
    def attempt(self, make: Callable[[], Study]) -> None:
        try:
            study = without_stale_choices(make())
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
            return
        self.offer(self.work._replace(study=study), strict=fault(self.study) is None)

    @running()
    def offer(self, work: Work, strict: bool = True) -> None:
        """Take on new work. If `strict`, only work that can be classified."""
        if refusal := fault(work.study, lambda study: study.table):
            self.refused = Refused(refusal, work if refusal.question else None)
        elif not self._has_room(work):
            return
        elif strict and (refusal := fault(work.study)):
            self.refused = Refused(refusal, work)
        else:
            lasting = {name: getattr(self.study.settings, name) for name in LASTING_SETTINGS}
            is_new = work.study.files is not self.study.files
            self.step(work._replace(study=work.study.changed(**lasting)) if is_new else work)

    @running()
    def restore(self, read: Callable[[], Sequence[Work]]) -> None:
        """Take on a link, saved work or the browser's copy, whole: each work in turn."""
        try:
            works, is_first = read(), self.untouched
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
            return
        if not self._has_room(works[-1]):
            return
        if is_first:
            self.history = History(works[0])
        for work in works:
            self.step(work)

    @contextmanager
    def checking(self, control: str, typed: Any) -> Iterator[None]:
        self.problems.pop(control, None)
        try:
            yield
        except Refusal as refusal:
            self.problems[control] = Problem(refusal, typed)

    def take_edits(self) -> None:
        edits = reported_edits()
        with self._editing:  # a rerun starts before the one that it replaces has stopped
            for edit in edits:
                if edit["number"] > self.confirmed:
                    self.edit(edit["target"], edit["value"], edit.get("typed", False))
                    self.confirmed = edit["number"]

    def edit(self, target: Sequence[str], value: Any, typed: bool = False) -> None:
        """A class prior that is typed leaves alone those that were typed just before it."""
        if target[0] == "zoom":  # no part of the work, and so no step in its history
            self.zooms = {target[1]: checked(tuple[tuple[Value, Value], ...], value, "zoom")}
            return
        is_typed_prior = typed and target[-2:-1] == ["class_prior"]
        earlier = [name for name in self._typed_priors if is_typed_prior and name != target[-1]]
        try:
            self.step(self.work._replace(study=apply_edit(self.study, [*target, *earlier], value)))
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
        if is_typed_prior:
            self._typed_priors = [*earlier, target[-1]]


def fault(study: Study, use: Callable[[Study], object] = classify) -> Refusal | None:
    try:
        use(study)
    except Refusal as refusal:
        return refusal
    return None


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    session: Session = st.session_state["session"]
    return session
