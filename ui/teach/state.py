"""A lecturer's lab. It lives in their session alone: never in a link, and never on the disk."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.base.declared import checked_fields
from core.tables.formats.file import File
from core.teach.key import Key
from core.teach.marking import Marks
from core.teach.setting import Plan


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

    def change(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **checked_fields(Plan, changes))


def current_teaching() -> Teaching:
    teaching: Teaching = st.session_state.setdefault("teaching", Teaching())
    return teaching
