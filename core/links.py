"""Links that restore a page. They hold settings only, and only of data that anyone can make."""

import base64
import json
import zlib
from typing import NamedTuple

from .classification import classify
from .estimation import LARGEST, check_belief
from .evaluation import MOST_FOLDS
from .examples import EXAMPLES
from .iris_lab import check_lab
from .language import Refusal
from .plain import from_plain, to_plain
from .presets import PRESETS
from .sandbox import model_of, sampled
from .settings import Settings
from .study import Study

VERSION = 1
MOST_BYTES = 200_000  # unpacked
MOST_CHARACTERS = 30_000  # servers refuse much longer addresses


class Link(NamedTuple):
    version: int
    example: str | None  # None for a sample drawn from the sandbox
    settings: Settings


def write_link(study: Study, example: str | None) -> str:
    """With uploaded data, whose names and cells are in the settings, only the sandbox goes in."""
    settings = study.settings
    if example is None and settings.drawn is None:
        example, settings = "survey", Settings(sandbox=settings.sandbox)
    elif study.test_files:
        settings = study.tested_on(()).settings
    text = json.dumps(
        to_plain(Link(VERSION, example, settings)), ensure_ascii=False, separators=(",", ":")
    ).encode()
    code = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(text) > MOST_BYTES or len(code) > MOST_CHARACTERS:
        raise Refusal("There is too much here for a link. Remove some points or corrections.")
    return code


def read_link(code: str) -> tuple[Study, str | None]:
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(code + "=="), MOST_BYTES)
        link: Link = from_plain(Link, json.loads(text))
        if link.version != VERSION or not unpacker.eof:
            raise ValueError(link.version)
        files = (
            sampled(link.settings.drawn)
            if link.settings.drawn
            else EXAMPLES[link.example or ""].open()
        )
        study = Study(files.files, link.settings)
        _check(study)
    except Refusal as refusal:
        raise Refusal(
            "The link has a bad value, so the defaults are shown. {reason}", reason=refusal.text
        ) from refusal
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError, zlib.error) as error:
        raise Refusal(
            "The link is damaged or incomplete, so the defaults are shown. Ask for it again."
        ) from error
    return study, None if link.settings.drawn else link.example


def _check(study: Study) -> None:
    """What the controls would never have let through."""
    settings = study.settings
    if settings.sandbox:
        model_of(settings.sandbox)
    for (_feature, name), belief in settings.beliefs.items():
        check_belief(belief, name)
    check_lab(settings.lab)
    rows = [
        *settings.cleaning.dropped,
        *settings.cleaning.restored,
        *(row for row, _ in settings.corrections),
    ]
    coordinates = [
        value for points in settings.points.values() for point in points for value in point
    ]
    if not (
        all(0 <= row < len(study.original) for row in rows)
        and all(
            len(point) == len(key) for key, points in settings.points.items() for point in points
        )
        and all(abs(value) <= LARGEST for value in (*coordinates, *settings.slice.values()))
        and all(name != "" for name in settings.cleaning.renames.values())
        and (settings.sandbox is None or settings.sandbox.preset in (None, *PRESETS))
        and 2 <= settings.folds <= MOST_FOLDS
        and settings.seed >= 0
        and 1e-6 <= settings.held_rate <= 1 - 1e-6
        and classify(study).model.priors.all()
    ):
        raise ValueError(settings)
