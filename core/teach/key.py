"""The key of a lab: each student's data and right answers. docs/saved-work.md gives its format.

Every release must open every earlier version, with the same expected values.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np

from ..analysis.check_number.questions import Question
from ..base.declared import Within, checked
from ..base.language import Refusal
from ..base.plain import to_plain
from ..tables.formats.file import ZIP, File
from ..tables.limits import MEGABYTE, limits
from ..work.checks import DAMAGE
from ..work.saved import newer_format
from ..work.settings import Settings
from ..work.study import Study
from .roster import MOST_STUDENTS, file_stem

VERSION = 1
KEY_FILE = "lecturer/key.json"
TEST_FILE = "test.csv"
MOST_QUESTIONS = 50
MOST_KEY_BYTES = 80 * MEGABYTE
USUAL_CREDIT = 0.5

type Points = Annotated[float, Within(0, 1000)]
type Credit = Annotated[float, Within(0, 1)]
type DigitCount = Annotated[int, Within(2, 6)]


class Asked(NamedTuple):
    name: str  # as the lecturer wrote it; it heads the question's column
    question: Question


class Student(NamedTuple):
    id: str
    data: int  # which of the key's files is theirs
    expected: tuple[float | tuple[float, ...], ...]  # for each question; a class by its index

    @property
    def file(self) -> str:
        return f"data-{file_stem(self.id)}.csv"


@dataclass(frozen=True)
class Scheme:
    """What answers are worth. Questions are given by name, and causes by their English."""

    points: Mapping[str, Points] = field(default_factory=dict)  # by default 1
    credits: Mapping[str, Credit] = field(default_factory=dict)  # the share that a cause earns
    credit: Credit = USUAL_CREDIT  # for any other cause
    overrides: Mapping[tuple[str, str], Points] = field(default_factory=dict)  # by id and question

    def overlaid(self, later: Scheme) -> Scheme:
        return Scheme(
            {**self.points, **later.points},
            {**self.credits, **later.credits},
            self.credit,
            {**self.overrides, **later.overrides},
        )


class Key(NamedTuple):
    version: int
    title: str
    seed: int
    digits: DigitCount  # the significant digits that an answer needs
    classes: tuple[str, ...]
    asked: tuple[Asked, ...]
    settings: Settings  # under which each file is read and modelled
    students: tuple[Student, ...]
    files: tuple[str, ...]  # the text of each sample, as it was handed out
    test: str | None  # with its labels
    scheme: Scheme

    @property
    def handouts(self) -> frozenset[str]:
        """A digest of what each student was given. Two keys of one lab share some of these."""
        files, asked = [*map(_digest, self.files)], [one.name for one in self.asked]
        return frozenset(
            _digest(asked, s.id, files[s.data], [f"{x:.6g}" for x in np.hstack(s.expected)])
            for s in self.students
        )

    def study_of(self, student: Student) -> Study:
        return study_on(self.files[student.data], self.test, self.settings)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def study_on(data: str, test: str | None, settings: Settings) -> Study:
    tests = () if test is None else (File(TEST_FILE, test.encode()),)
    return Study((File("data.csv", data.encode()),), settings, tests)


def write_key(key: Key) -> bytes:
    return json.dumps(to_plain(key, whole=True), ensure_ascii=False).encode()


def read_key(file: File) -> Key:
    """From the key itself, or from the lab's whole ZIP file."""
    try:
        plain = json.loads(_unzipped(file.data) if file.data.startswith(ZIP) else file.data)
        if not (is_newer := plain["version"] > VERSION):
            key: Key = checked(Key, plain, "")
            _check(key)
    except (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refusal(
            "{file} is not a lab's key, or is damaged. Choose key.json from the lecturer's part.",
            file=file.name,
        ) from error
    if is_newer:
        raise newer_format(plain["version"], VERSION)
    return key


def _unzipped(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        [name] = (name for name in archive.namelist() if name.endswith("key.json"))
        with archive.open(name) as member:
            return member.read(min(MOST_KEY_BYTES, limits.budget // 10))


def _check(key: Key) -> None:
    if not (0 < len(key.students) <= MOST_STUDENTS and 0 < len(key.asked) <= MOST_QUESTIONS):
        raise ValueError(key.title)
    for student in key.students:
        if not 0 <= student.data < len(key.files):
            raise ValueError(student.id)
        for asked, value in zip(key.asked, student.expected, strict=True):
            if asked.question.quantity == "class" and value not in range(len(key.classes)):
                raise ValueError(student.id)
