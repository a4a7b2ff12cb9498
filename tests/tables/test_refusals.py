"""Bad input gets a message that names the cause."""

import os
import re
import subprocess
import sys
import zipfile
from functools import partial

import openpyxl
import pytest
import scipy.sparse

import samples
from core import Refusal, fit, load
from core.analysis.classification import classify
from core.tables import limits
from core.tables.formats.file import File
from core.work.settings import Settings
from core.work.study import Study
from environment import ROOT
from samples import HEADER, ROWS, TABLE, csv_file, rewritten, text, with_cell, xls, xlsx


def encrypted_xls():
    """A FILEPASS record in place of the one that follows the workbook's opening record."""
    data = bytearray(xls(TABLE))
    data[data.index(b"\xe1\x00\x02\x00")] = 0x2F
    return bytes(data)


BAD = {
    "is empty": [b"", b" \r\n\n", b"\xef\xbb\xbf"],
    "damaged or cut short": [xlsx(TABLE)[:900], xls(TABLE)[:1500], samples.excel_xml(TABLE)[:-30]],
    "protected by a password": [
        encrypted_xls(),
        xls(TABLE)[:512] + "EncryptedPackage".encode("utf-16-le"),
    ],
    "not a spreadsheet": [
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4,
        b"%PDF-1.7\n1 0 obj",
        samples.zipped({"word/document.xml": "<w/>"}),
    ],
    "no table of numbers": [
        b"Dear class,\nplease find the data attached.",
        text([HEADER]),
        xlsx([]),
    ],
    "looks like a class": [text(row[2:] for row in TABLE)],
    "only one class, 男": [text([HEADER, *rewritten(1, lambda _: "男")])],
    r"体重\(kg\) is 60 in every row of class 女": [text([HEADER, *rewritten(3, lambda _: 60)])],
    "Class 女 has 2 rows, but 2 features need at least 3": [text(TABLE[:8])],
    r"class 女 is singular: among 身高\(cm\), 体重\(kg\)": [
        text([HEADER, *([*r[:3], r[2] - 105] for r in ROWS)])
    ],
    "Class 女 has fewer than two rows with a number": [
        text([HEADER, *([*r[:3], "" if r[1] == "女" else r[3]] for r in ROWS)])
    ],
    "Row 8 of a.xls opens a quotation mark": [text(with_cell(8, 4, '"4000'))],
    "has 6 names, but the rows have 5": [
        text([["id", "sex", "body height", "w", "vc"], *ROWS], " ")
    ],
    "more than 50 classes": [
        text([["class", "a", "b"], *([i % 51, i * 3 % 7, i * 2 % 5] for i in range(400))])
    ],
}


@pytest.mark.parametrize(
    ("cause", "data"), [(c, d) for c in BAD for d in BAD[c]], ids=lambda v: str(v)[:24]
)
def test_cause_is_named(cause, data):
    with pytest.raises(Refusal, match=cause):
        classify(Study((File("a.xls", data),), Settings()))


def test_files_that_disagree_are_not_stacked():
    metres = csv_file([["编号", "性别", "身高(m)", *HEADER[3:]], *ROWS], "b.csv")
    with pytest.raises(Refusal, match=r"b.csv has 身高\(m\) where another file has 身高\(cm\)"):
        load(csv_file(TABLE), metres)


def test_refusal_is_a_value_error():
    with pytest.raises(ValueError, match="Row 2, column 1"):
        fit([[1], [float("nan")], [2], [3]], [0, 0, 1, 1])


def stray_cell(address):
    def write(path):
        book = openpyxl.Workbook()
        for row in TABLE:
            book.active.append(row)
        book.active[address] = 1
        book.save(path)

    return write


def sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)


def bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1):
            member.write(bytes(limits.MEGABYTE))


def holding(data):
    return lambda path: path.write_bytes(data())


def unstated(pattern, replacement):
    def write(path):
        stray_cell("CL1000000")(path)
        change = partial(re.sub, pattern, replacement)
        path.write_bytes(samples.edited_zip(path.read_bytes(), "xl/worksheets/sheet1.xml", change))

    return write


TOO_LARGE = {
    "last cell of the sheet": stray_cell("XFD1048576"),
    "90 million cells": stray_cell("CL1000000"),
    "90 million cells, xlsb": holding(lambda: samples.xlsb([*TABLE, [1] * 90], 1_000_000)),
    "no stated extent": unstated(rb"<dimension[^>]*>", b""),
    "a false extent": unstated(rb'ref="A1:CL1000000"', b'ref="A1:E61"'),
    "attributes in another order": unstated(rb'<c (r="\w+") (t="\w+")', rb"<c \2 \1"),
    "a matrix in MATLAB": holding(lambda: samples.mat(x=scipy.sparse.eye_array(90_000).tocsc())),
    "bytes": sparse,
    "unpacked": bomb,
    "rows": holding(lambda: b"a,1\n" * (limits.MAX_ROWS + 1000)),
    "columns": holding(lambda: text([range(limits.MAX_COLUMNS + 1)] * 3)),
    "cells": holding(lambda: (b"1," * 99 + b"1\n") * 501_000),
    "one long line": holding(lambda: b"1," * 20_000_000),
    "xml index": holding(
        lambda: samples.excel_xml(TABLE).replace(b"<Row>", b'<Row ss:Index="2000000000">', 1)
    ),
    "ods repeats": holding(
        lambda: samples.ods(
            TABLE, 'table:number-rows-repeated="1000000" table:number-columns-repeated="16000"'
        )
    ),
}

# The cap is on what the process writes to, since libraries reserve far more than they use.
CAPPED = """
import os, sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (1200 << 20, 1200 << 20))
from core.cli import main
sys.exit(main(["classify", sys.argv[1]]))
"""


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_past_a_limit_is_refused_in_little_time_and_memory(kind, tmp_path):
    TOO_LARGE[kind](path := tmp_path / "big.xlsx")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, path],
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert (done.returncode, "the limit of" in done.stderr) == (2, True), done.stderr


def test_far_cells_that_are_only_formatted_do_no_harm():
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.0"
    assert len(load(File("a.xlsx", samples.saved(book))).X) == 60
