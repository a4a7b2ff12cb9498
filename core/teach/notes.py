"""What a lecturer has typed, and no file holds yet. docs/saved-work.md gives the format."""

import json
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ..base.declared import checked
from ..base.plain import to_plain
from ..work.checks import DAMAGE
from .key import Scheme
from .setting import Plan

MOST_CHARACTERS = 4_000_000


class Notes(NamedTuple):
    version: Literal[1]
    is_marking: bool
    plan: Plan
    students: tuple[str, ...]
    schemes: Mapping[str, Scheme]  # by `Key.lab`


def write_notes(notes: Notes) -> str:
    return json.dumps(to_plain(notes, whole=True))


def read_notes(text: str) -> Notes | None:
    """None if there are none that can be read."""
    try:
        notes: Notes = checked(Notes, json.loads(text[:MOST_CHARACTERS]), "")
    except DAMAGE:
        return None
    return notes
