"""What a lecturer has typed, and no file holds yet. docs/saved-work.md gives the format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ..base.declared import checked
from ..base.plain import to_plain
from ..work.checks import DAMAGE
from .key import Credit, Points, Scheme
from .setting import Plan

MOST_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class Marking:
    """What was typed into one lab's scheme. None stands for an entry that was emptied."""

    handouts: frozenset[str]  # see Key
    points: Mapping[str, Points | None] = field(default_factory=dict)
    credits: Mapping[str, Credit | None] = field(default_factory=dict)
    overrides: Mapping[tuple[str, str], Points | None] = field(default_factory=dict)

    def over(self, scheme: Scheme) -> Scheme:
        for part in ("points", "credits", "overrides"):
            entries = {**getattr(scheme, part), **getattr(self, part)}
            kept: Any = {at: value for at, value in entries.items() if value is not None}
            scheme = replace(scheme, **{part: kept})
        return scheme


class Notes(NamedTuple):
    version: Literal[1]
    is_marking: bool
    plan: Plan
    students: tuple[str, ...]
    markings: tuple[Marking, ...]


def write_notes(notes: Notes) -> str:
    return json.dumps(to_plain(notes, whole=True))


def read_notes(text: str) -> Notes | None:
    """None if there are none that can be read."""
    try:
        notes: Notes = checked(Notes, json.loads(text[:MOST_CHARACTERS]), "")
    except DAMAGE:
        return None
    return notes
