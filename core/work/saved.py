"""Saved work: one ZIP file of the data as it was given, and the settings as JSON.

docs/saved-work.md describes the format. Every release must open every earlier version whole.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from ..base.declared import checked
from ..base.language import Refusal
from ..base.plain import to_plain
from ..tables.formats.file import SAVED_WORK, File
from ..tables.limits import MAX_FILE_BYTES, MEGABYTE, check_file_size, check_unpacked_size
from .checks import DAMAGE, checked_study
from .examples import EXAMPLES
from .format_1 import migrated_json, migrated_work
from .settings import Settings
from .study import Study
from .work import Work

VERSION = 2
SUFFIX = ".bayeslab"
MOST_BYTES = MAX_FILE_BYTES - 2 * MEGABYTE  # of data; the saved file must still be one to upload
MOST_CONTENTS_BYTES = 50 * MEGABYTE
MOST_KEPT_FILES = 3  # of the largest size, in a browser's copy


class Entry(NamedTuple):
    name: str
    member: str  # of the ZIP file


class Contents(NamedTuple):
    version: int
    example: str | None
    files: tuple[Entry, ...]
    test_files: tuple[Entry, ...]
    unlabelled_files: tuple[Entry, ...]
    settings: Settings
    # Only in the browser's copy: the visitor's own work, while an example or a sample is open.
    earlier: tuple[Contents, ...] = ()


def is_too_large(*works: Work, most: int = MOST_BYTES) -> bool:
    return sum(len(file.data) for work in works for file in work.files) > most


def check_size(*works: Work) -> None:
    if is_too_large(*works):
        raise Refusal(
            "The open files hold more than {limit} MB together, which is too much to save or to "
            "keep. Use fewer or smaller files.",
            limit=MOST_BYTES // MEGABYTE,
        )


def contents_of(work: Work, *earlier: Work) -> str:
    """All but the files' bytes."""
    numbers = count(1)

    def listed(work: Work) -> Contents:
        files, tests, unlabelled = (
            tuple(Entry(file.name, _member(next(numbers))) for file in group)
            for group in (work.study.files, work.study.test_files, work.unlabelled)
        )
        return Contents(VERSION, work.example, files, tests, unlabelled, _with_guesses(work.study))

    contents = listed(work)._replace(earlier=tuple(map(listed, earlier)))
    return json.dumps(to_plain(contents, whole=True), ensure_ascii=False)


def _with_guesses(study: Study) -> Settings:
    """A later release, or another language, might guess otherwise, so guesses are written down."""
    settings = study.settings
    with suppress(Refusal):
        settings = replace(settings, reading=study.reading)
        settings = replace(settings, label=study.label, features=study.features)
    return settings


def _member(number: int) -> str:
    return f"data/{number}"


def write_work(work: Work, compress: bool = True, earlier: Sequence[Work] = ()) -> bytes:
    check_size(work, *earlier)
    # The escape of a lone surrogate, as in an undecodable file name, is valid JSON.
    contents = contents_of(work, *earlier).encode(errors="backslashreplace")
    files = [file for each in (work, *earlier) for file in each.files]
    members = {SAVED_WORK: contents} | {_member(n): file.data for n, file in enumerate(files, 1)}
    method, packed = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def read_work(file: File) -> Work:
    return read_works(file)[-1]


def read_works(file: File, contents: bytes | None = None) -> list[Work]:
    """The earliest first. A browser keeps `contents` apart from the data, as they change often."""
    check_file_size(file.name, len(file.data), MOST_KEPT_FILES if contents else 1)
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if archive.getinfo(SAVED_WORK).file_size > MOST_CONTENTS_BYTES:
                raise ValueError(file.name)
            check_file_size(
                SAVED_WORK, len(contents or b"") or archive.getinfo(SAVED_WORK).file_size
            )
            return _unpacked(file.name, archive, json.loads(contents or archive.read(SAVED_WORK)))
    except Refusal as refusal:
        raise Refusal(
            "{file} cannot be opened. {reason}", file=file.name, reason=refusal.text
        ) from refusal
    except (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise Refusal(
            "{file} is saved work, but it is damaged or cut short. Copy or download it again.",
            file=file.name,
        ) from error


def newer_format(version: int, known: int) -> Refusal:
    return Refusal(
        "It was saved by a newer BayesLab, in format {version}; this one reads up to format "
        "{known}. Update BayesLab.",
        version=version,
        known=known,
    )


def _unpacked(name: str, archive: zipfile.ZipFile, plain: dict[str, Any]) -> list[Work]:
    if type(version := plain["version"]) is not int or version < 1:
        raise ValueError(version)
    if version > VERSION:
        raise newer_format(version, VERSION)
    latest: Contents = checked(Contents, migrated_json(plain) if version == 1 else plain, "")
    works, unpacked = [], 0
    for contents in (*latest.earlier, latest):
        groups = (contents.files, contents.test_files, contents.unlabelled_files)
        entries = [entry for group in groups for entry in group]
        unpacked += sum(archive.getinfo(entry.member).file_size for entry in entries)
        check_unpacked_size(name, unpacked)
        for entry in entries:
            check_file_size(entry.name, archive.getinfo(entry.member).file_size)
        files, tests, unlabelled = (
            tuple(File(entry.name, archive.read(entry.member)) for entry in group)
            for group in groups
        )
        example = EXAMPLES.get(contents.example or "")
        unchanged = example is not None and example.open().files == files
        study = Study(files, contents.settings, tests)
        study = migrated_work(study) if version == 1 else study
        len(study.original)
        works.append(
            Work(checked_study(study), contents.example if unchanged else None, unlabelled)
        )
    return works
