"""The files of a lab: the students' part, and the lecturer's part."""

import csv
import io
import zipfile
from collections.abc import Mapping

lazy from openpyxl import Workbook

from ..analysis.check_number.typed import written_value
from ..base.language import _
from ..report.word import as_word
from ..tables.export import as_workbook, xml_safe
from .key import KEY_FILE, TEST_FILE, Key, write_key
from .sheet import question_sheet

STUDENTS = "students"
KEY_TABLE = "lecturer/key.xlsx"


def lab_files(key: Key, test_labels: bool = True) -> dict[str, bytes]:
    """Each file by its path within the lab's folder.

    >>> key = assign(open_study("data/iris.csv"), ["001"], Plan(["prior:setosa"]))
    >>> sorted(lab_files(key))[:3]
    ['lecturer/key.json', 'lecturer/key.xlsx', 'students/answers.xlsx']
    """
    files = {f"{STUDENTS}/{one.file}": key.files[one.data].encode() for one in key.students}
    if key.test is not None:
        files[f"{STUDENTS}/{TEST_FILE}"] = (
            key.test if test_labels else _unlabelled(key.test)
        ).encode()
        if not test_labels:
            files[f"lecturer/{TEST_FILE}"] = key.test.encode()
    return files | {
        f"{STUDENTS}/questions.docx": as_word(question_sheet(key), []),
        f"{STUDENTS}/answers.xlsx": _blank_answers(key),
        KEY_FILE: write_key(key),
        KEY_TABLE: _key_table(key),
    }


def _unlabelled(text: str) -> str:
    written = io.StringIO()
    csv.writer(written).writerows(r[:-1] for r in csv.reader(io.StringIO(text[1:], newline="")))
    return text[0] + written.getvalue()  # the mark by which Excel knows UTF-8


def _blank_answers(key: Key) -> bytes:
    """Every cell is formatted as text, or Excel would make a date of 3/12 and a 1 of 001."""
    book = Workbook()
    sheet = book.worksheets[0]
    header = ["id", *(asked.name for asked in key.asked)]
    for row, texts in enumerate([header, *([one.id] for one in key.students)], 1):
        for column in range(len(header)):
            cell = sheet.cell(row, column + 1)
            cell.number_format = "@"
            if column < len(texts):
                cell.value = xml_safe(texts[column])
                cell.data_type = "s"
    sheet.sheet_format.defaultColWidth, sheet.freeze_panes = 28, "B2"
    book.save(file := io.BytesIO())
    return file.getvalue()


def _key_table(key: Key) -> bytes:
    header = ["id", _("File"), *(asked.name for asked in key.asked)]
    rows = [
        [one.id, one.file]
        + [
            written_value(asked.question, value, key.classes)
            for asked, value in zip(key.asked, one.expected, strict=True)
        ]
        for one in key.students
    ]
    return as_workbook({_("Key"): [header, *rows], _("Seed"): [[str(key.seed)]]}, width=24)


def as_zip(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
