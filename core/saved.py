"""Saved work: one ZIP file of the data as it was given, and the settings as JSON.

docs/saved-work.md describes the format. Every release must open every earlier version whole.
"""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from .examples import EXAMPLES
from .format_1 import migrated_work
from .language import Refusal
from .plain import from_plain, to_plain
from .settings import Settings
from .study import Study
from .tables.formats.file import SAVED_WORK, File
from .tables.limits import MAX_FILE_BYTES, MEGABYTE, check_file_size, check_unpacked_size
from .validity import DAMAGE, check_settings
from .work import Work

VERSION = 2
SUFFIX = ".bayeslab"
MOST_BYTES = MAX_FILE_BYTES - 2 * MEGABYTE  # of data; the saved file must still be one to upload
MOST_CONTENTS_BYTES = 50 * MEGABYTE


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


def check_size(work: Work) -> None:
    if sum(len(file.data) for file in work.files) > MOST_BYTES:
        raise Refusal(
            "The open files hold more than {limit} MB together, which is too much to save or to "
            "keep. Use fewer or smaller files.",
            limit=MOST_BYTES // MEGABYTE,
        )


def contents_of(work: Work) -> str:
    """All but the files' bytes."""
    numbers, study = count(1), work.study
    files, tests, unlabelled = (
        tuple(Entry(file.name, _member(next(numbers))) for file in group)
        for group in (study.files, study.test_files, work.unlabelled)
    )
    contents = Contents(VERSION, work.example, files, tests, unlabelled, _with_guesses(study))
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


def write_work(work: Work, compress: bool = True) -> bytes:
    check_size(work)
    # The escape of a lone surrogate, as in an undecodable file name, is valid JSON.
    contents = contents_of(work).encode(errors="backslashreplace")
    members = {SAVED_WORK: contents} | {_member(n): f.data for n, f in enumerate(work.files, 1)}
    method, packed = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def read_work(file: File, contents: bytes | None = None) -> Work:
    """`contents` replaces those in the file: a browser keeps them apart, as they change often."""
    check_file_size(file.name, len(file.data))
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if archive.getinfo(SAVED_WORK).file_size > MOST_CONTENTS_BYTES:
                raise ValueError(file.name)
            work = _unpacked(file.name, archive, json.loads(contents or archive.read(SAVED_WORK)))
        len(work.study.table)
        check_settings(work.study)
    except Refusal as refusal:
        raise Refusal(
            "{file} cannot be opened. {reason}", file=file.name, reason=refusal.text
        ) from refusal
    except (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise Refusal(
            "{file} is saved work, but it is damaged or cut short. Copy or download it again.",
            file=file.name,
        ) from error
    return work


def _unpacked(name: str, archive: zipfile.ZipFile, plain: dict[str, object]) -> Work:
    if (version := from_plain(int, plain["version"])) > VERSION:
        raise Refusal(
            "It was saved by a newer BayesLab, in format {version}; this one reads up to format "
            "{known}. Update BayesLab.",
            version=version,
            known=VERSION,
        )
    if version < 1:
        raise ValueError(version)
    contents: Contents = from_plain(Contents, plain)
    groups = (contents.files, contents.test_files, contents.unlabelled_files)
    check_unpacked_size(name, sum(archive.getinfo(e.member).file_size for g in groups for e in g))
    files, tests, unlabelled = (
        tuple(File(entry.name, archive.read(entry.member)) for entry in group) for group in groups
    )
    example = EXAMPLES.get(contents.example or "")
    unchanged = example is not None and example.open().files == files
    study = Study(files, contents.settings, tests)
    if version == 1:
        study = migrated_work(study)
    return Work(study, contents.example if unchanged else None, unlabelled)
