"""Links that restore a page. They hold settings only, and only of data that anyone can make."""

import base64
import json
import zlib
from dataclasses import replace
from typing import NamedTuple

from ..base.declared import checked
from ..base.language import Refusal
from ..base.plain import to_plain
from .checks import DAMAGE, checked_study, without_stale_choices
from .examples import EXAMPLES
from .format_1 import migrated_json, migrated_link
from .sandbox import sampled
from .settings import Report, Settings
from .study import Study
from .work import Work

VERSION = 2
MOST_BYTES = 200_000  # unpacked
MOST_CHARACTERS = 30_000  # servers refuse much longer addresses


class Link(NamedTuple):
    version: int
    example: str | None  # None for a sample drawn from the sandbox
    settings: Settings


def write_link(work: Work) -> str:
    """With uploaded data, whose names and cells are in the settings, only the sandbox goes in."""
    example = work.example
    settings = replace(work.study.settings, test_classes={}, report=Report())
    if work.is_own:
        example, settings = "survey", Settings(sandbox=settings.sandbox)
    text = json.dumps(
        to_plain(Link(VERSION, example, settings)), ensure_ascii=False, separators=(",", ":")
    ).encode()
    code = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(text) > MOST_BYTES or len(code) > MOST_CHARACTERS:
        raise Refusal("There is too much here for a link. Remove some points or corrections.")
    return code


def read_link(code: str) -> Work:
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(code + "=="), MOST_BYTES)
        plain = json.loads(text)
        if plain["version"] not in (1, VERSION) or not unpacker.eof:
            raise ValueError(code)
        is_old = plain["version"] == 1
        link: Link = checked(Link, migrated_json(plain) if is_old else plain, "")
        source = (
            sampled(link.settings.drawn)
            if link.settings.drawn
            else EXAMPLES[link.example or ""].open()
        )
        study = Study(source.files, migrated_link(link.settings) if is_old else link.settings)
        study = checked_study(without_stale_choices(study) if is_old else study)
        if not len(study.dataset.used):
            raise study.dataset.empty()
    except Refusal as refusal:
        raise Refusal("The link is not opened. {reason}", reason=refusal.text) from refusal
    except (*DAMAGE, zlib.error) as error:
        raise Refusal(
            "The link is damaged or incomplete, so it is not opened. Ask for it again."
        ) from error
    return Work(study, None if link.settings.drawn else link.example)
