"""One visitor's work. Every change passes through here, so that a bad one loses nothing."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st

from core.classification import classify
from core.edits import apply_edit, without_stale_choices
from core.examples import EXAMPLES
from core.language import Refusal
from core.study import Study
from core.work import Work

from .live import reported_edits

UNDO_STEPS = 30
DATA_SETTINGS = (
    "reading",
    "corrections",
    "label",
    "cleaning",
    "features",
    "test_classes",
    "test_where",
    "test_share",
)
LASTING_SETTINGS = {"sandbox", "report"}  # they outlive a change of files


class Refused(NamedTuple):
    refusal: Refusal
    work: Work | None  # what was asked for, if its table could be read or only a choice is lacking


class Problem(NamedTuple):
    """A refusal that belongs beside one control."""

    refusal: Refusal
    typed: Any


@dataclass
class Session:
    work: Work = field(default_factory=lambda: Work(EXAMPLES["survey"].open(), "survey"))
    refused: Refused | None = None
    history: deque[Work] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))
    problems: dict[str, Problem] = field(default_factory=dict)  # by control
    checking_number: bool = False  # the Report page's view
    asked: dict[str, Any] = field(default_factory=dict)  # the choices under Check my number
    confirmed: int = 0  # the number of the last edit taken from the live plot
    _editing: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        self._opening = self.work

    @property
    def untouched(self) -> bool:
        return self.work is self._opening

    @property
    def study(self) -> Study:
        return self.work.study

    def dismiss(self) -> None:
        self.refused = None

    def change(self, **changes: Any) -> None:
        """Change a setting that cannot make the data unusable."""
        self.work, self.refused = self.work._replace(study=self.study.changed(**changes)), None

    def propose(self, **changes: Any) -> None:
        """Change how the data is read, cleaned or modelled, unless that breaks what works."""
        self.attempt(lambda: self.study.changed(**changes))

    def attempt(self, make: Callable[[], Study]) -> None:
        try:
            study = make()
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
            return
        with suppress(Refusal):  # offer() reports it
            study = without_stale_choices(study)
        self.offer(self.work._replace(study=study), strict=fault(self.study) is None)

    def offer(self, work: Work, strict: bool = True) -> None:
        """Take on new work. If `strict`, only work that can be classified."""
        if refusal := fault(work.study, lambda study: study.table):
            self.refused = Refused(refusal, work if refusal.question else None)
        elif strict and (refusal := fault(work.study)):
            self.refused = Refused(refusal, work)
        else:
            # Undo reaches back to the previous files only, which bounds the memory that it holds.
            if work.study.files is not self.study.files:
                self.history.clear()
                self.problems.clear()
                work = work._replace(study=_inheriting(work.study, self.study))
            if _data_choices(work.study) != _data_choices(self.study):
                self.history.append(self.work)
            self.work, self.refused = work, None

    def restore(self, read: Callable[[], Work]) -> None:
        """Take on a link or saved work, whole. Undo leads back to what was open."""
        try:
            work = read()
        except Refusal as refusal:
            self.refused = Refused(refusal, None)
            return
        self.problems.clear()
        self.history.clear()
        if not self.untouched:
            self.history.append(self.work)
        self.work, self.refused = work, None

    @contextmanager
    def checking(self, control: str, typed: Any) -> Iterator[None]:
        self.problems.pop(control, None)
        try:
            yield
        except Refusal as refusal:
            self.problems[control] = Problem(refusal, typed)

    def undo(self) -> None:
        """Take back the last change to the data. Priors, points and the sandbox stay."""
        if not self.history:
            return
        work, now = self.history.pop(), self.study.settings
        kept = (
            vars(now).keys() - DATA_SETTINGS
            if work.study.files is self.study.files
            else LASTING_SETTINGS
        )
        study = work.study.changed(**{name: getattr(now, name) for name in kept})
        with suppress(Refusal):
            study = without_stale_choices(study)
        self.work, self.refused = work._replace(study=study), None

    def take_edits(self) -> None:
        edits = reported_edits()
        with self._editing:  # a rerun starts before the one that it replaces has stopped
            for edit in edits:
                if edit["number"] <= self.confirmed:
                    continue
                try:
                    study = apply_edit(self.study, edit["target"], edit["value"])
                    self.work, self.refused = self.work._replace(study=study), None
                except Refusal as refusal:
                    self.refused = Refused(refusal, None)
                self.confirmed = edit["number"]


def _inheriting(study: Study, before: Study) -> Study:
    return study.changed(**{name: getattr(before.settings, name) for name in LASTING_SETTINGS})


def _data_choices(study: Study) -> tuple[object, ...]:
    return (
        id(study.files),
        id(study.test_files),
        *(getattr(study.settings, name) for name in DATA_SETTINGS),
    )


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
