"""A lecturer's lab. It is never in a link or on the server's disk.

The browser's tab keeps what they typed. It keeps neither the key nor the students' answers.
"""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.base.declared import checked_fields
from core.tables.formats.file import File
from core.teach.key import Key
from core.teach.marking import Marks
from core.teach.notes import Marking, Notes, read_notes, write_notes
from core.teach.setting import Plan

from ..keeper import keep_in_tab, kept_in_tab
from ..sharing import Seat, claim

CHARACTER_BYTES, ANSWER_BYTES = 2, 1000


@dataclass
class Teaching:
    is_marking: bool = False
    plan: Plan = field(default_factory=lambda: Plan(seed=secrets.randbelow(1_000_000)))
    students: tuple[str, ...] = ()
    made: tuple[object, Key] | None = None  # the last lab that was set, after all that went into it
    key: Key | None = None  # of the lab that is marked, with the marking scheme
    sheets: tuple[File, ...] = ()
    marks: Marks | None = None  # of those sheets, once they are marked
    shown: str | None = None  # the student whose answers are open
    markings: tuple[Marking, ...] = ()  # of each lab that was marked here
    seat: Seat = field(default_factory=Seat)
    has_notes: bool = False  # whether the tab has handed back what it kept

    def change(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **checked_fields(Plan, changes))

    def open_key(self, key: Key) -> None:
        """With any marking that was typed for this lab. Another lab's answers are of no use."""
        scheme, sheets = key.scheme, self.sheets
        if self.key and self.key.handouts & key.handouts:  # as a key with late students does
            scheme = scheme.overlaid(self.key.scheme)
        else:
            sheets = ()
        self.make_room(key, sheets)
        self.key = key._replace(scheme=self._marking(key).over(scheme))
        self.sheets, self.marks = sheets, None

    def type_in(self, part: str, at: object, value: float | None) -> None:
        """One entry of the open key's points, credits or overrides."""
        if key := self.key:
            before = self._marking(key)
            typed = checked_fields(Marking, {part: {**getattr(before, part), at: value}})
            after = replace(before, **typed)
            self.markings = (*(other for other in self.markings if other is not before), after)
            self.key = key._replace(scheme=after.over(key.scheme))

    def _marking(self, key: Key) -> Marking:
        handouts = key.handouts
        return next((one for one in self.markings if one.handouts & handouts), Marking(handouts))

    def make_room(self, key: Key, sheets: tuple[File, ...]) -> None:
        """Refuses a lab for which the server has no memory left."""
        keys = (key, self.made[1]) if self.made else (key,)
        texts = sum(len(text) for one in keys for text in one.files)
        answers = len(key.students) * len(key.asked) * ANSWER_BYTES
        claim(self.seat, CHARACTER_BYTES * texts + answers + sum(len(f.data) for f in sheets))


def current_teaching() -> Teaching:
    teaching: Teaching = st.session_state.setdefault("teaching", Teaching())
    if not teaching.has_notes and (text := kept_in_tab()) is not None:
        teaching.has_notes = True
        if notes := read_notes(text):
            teaching.is_marking, teaching.plan = notes.is_marking, notes.plan
            teaching.students, teaching.markings = notes.students, notes.markings
    return teaching


def keep_notes(teaching: Teaching) -> None:
    notes = Notes(1, teaching.is_marking, teaching.plan, teaching.students, teaching.markings)
    keep_in_tab(write_notes(notes) if teaching.has_notes else None)
