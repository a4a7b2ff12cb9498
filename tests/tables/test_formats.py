"""The formats of statistics programs, the encodings of text, and workbooks with a flaw."""

import io
import re
import struct
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import scipy.sparse
import xlwt

import samples
from core import Cleaning, Reading, Refusal, classify, load, open_study
from core.base.language import speaking
from core.tables.formats.file import File
from core.topics import remarks
from environment import ROOT
from samples import BY_SEX, HEAD, MEN, PEOPLE, WOMEN, classes_of, edited_zip, mat, text, xlsx

XY = np.array([row[1:] for row in PEOPLE])
SEXES = [row[0] for row in PEOPLE]
CODES = np.array([1 + (sex == "女") for sex in SEXES])
NAMES = [f"p{place * 7 % 61}" for place in range(60)]
SHEET = "xl/worksheets/sheet1.xml"
ARFF = "% about\n@RELATION r\n@attribute 'body height' real\n@ATTRIBUTE\tw numeric\n"
ARFF += "@attribute sex {'男', 女}\n\n@data\n% first\n"


def lines(template):
    return "\n".join(
        template.format(*row, code=code) for row, code in zip(PEOPLE, CODES, strict=True)
    )


def named_rows(delimiter, names, quote=""):
    head = [f"{quote}{name}{quote}" for name in ("body height" if quote else "h", "w", "kind")]
    rows = ([f"{quote}{n}{quote}", *r[1:], r[0]] for n, r in zip(names, PEOPLE, strict=True))
    return text([head, *rows], delimiter)


def commented(comment, delimiter):
    return f"{comment}\n".encode() + text([[*row[1:], row[0]] for row in PEOPLE], delimiter)


SHUFFLED = [place * 7 % 61 for place in range(1, 61)]
FILES = {
    "R, tabs": named_rows("\t", SHUFFLED),
    "R, tabs and a name with a space": named_rows("\t", SHUFFLED).replace(b"kind", b"the kind"),
    "libsvm with CR": lines("{code} 1:{1} 2:{2}").replace("\n", "\r").encode(),
    "R, commas": named_rows(",", NAMES),
    "R, spaces and quotes": named_rows(" ", SHUFFLED, '"'),
    "R's write.csv": text(
        [
            ["", "h", "w", "kind"],
            *([n, *r[1:], r[0]] for n, r in zip(SHUFFLED, PEOPLE, strict=True)),
        ]
    ),
    "comment with bars": commented("# h(cm) | w(kg) | kind", " "),
    "comment with commas": commented("# simulated\n# h, w, kind\n# in May", "\t"),
    "comment with spaces": commented("# h w kind", ","),
    "MATLAB's comment": commented("% Columns: body height; w; kind", " "),
    "ARFF": (ARFF + lines("{1}, {2}, '{0}'") + "\n?,60,女\n%\n").encode(),
    "ARFF with spaces and weights": (ARFF + lines("{1} {2} {0}, {{2}}")).encode(),
    "sparse ARFF": (ARFF + lines("{{0 {1}, 1 {2}, 2 {0}}}").replace(", 2 男", "")).encode(),
    "libsvm": ("# about\n" + lines("+{code} 1:{1} 2:{2} # note")).encode(),
    "libsvm from 0": lines("{code} 0:{1} 1:{2}").encode(),
    "mat": mat(X=XY, y=CODES),
    "mat, the other way up": mat(label=CODES[None], data=XY.T.astype(np.float32)),
    "mat with words": mat(meas=XY, species=np.array(SEXES, dtype=object), n=60),
    "mat with one-hot targets": mat(inputs=XY.T, targets=np.eye(2)[CODES - 1].T),
    "mat with labels in the matrix": mat(data=np.column_stack([XY, CODES])),
    "mat with a structure": mat(data={"X": XY, "Y": CODES}),
    "mat with a sparse matrix": mat(fea=scipy.sparse.csc_array(XY), gnd=CODES),
    "mat, one matrix a class": mat(boys=MEN, girls=WOMEN),
    "mat, one flat matrix a class": mat(w1=np.transpose(MEN), w2=np.transpose(WOMEN)),
    "mat, a cell array": mat(c=np.array([np.array(MEN), np.array(WOMEN)], dtype=object)),
    "mat, one variable a column": mat(height=XY[:, 0], weight=XY[:, 1], sex=CODES),
}


@pytest.mark.parametrize("form", FILES)
def test_each_person_once_in_the_right_class(form):
    assert classes_of(load(File("data", FILES[form]))) == BY_SEX


def test_names_come_from_the_format():
    for form, first in (("R, spaces and quotes", "body height"), ("comment with bars", "h(cm)")):
        assert load(File("a", FILES[form])).features[0] == first
    data = load(File("a", FILES["ARFF"]))
    assert (data.features, data.classes) == (("body height", "w"), ("女", "男"))
    assert [(note.row, note.column) for note in data.left_out] == [(69, "body height")]


def test_a_header_that_lacks_its_last_name_is_not_shifted():
    data = load(File("a", text([["w", "h"], *([r[2], r[1], r[0]] for r in PEOPLE)])))
    np.testing.assert_array_equal(data.X, XY[:, ::-1])


def test_mat_with_training_and_test_variables():
    file = File("a", mat(Xtrain=XY[:45], ytrain=CODES[:45], Xtest=XY[45:], ytest=CODES[45:]))
    study = open_study(file)
    np.testing.assert_array_equal(study.dataset.X, XY[:45])
    np.testing.assert_array_equal(study.test.X, XY[45:])


def survey():
    frame = pd.DataFrame(
        {"grp": CODES * 1.0, "agree": np.arange(60.0) * 2 % 5 + 1, "身高": XY[:, 0]}
    )
    frame["体重"] = XY[:, 1]
    return frame, {"grp": {1: "男", 2: "女", 9: "refused"}, "agree": {1: "never", 5: "always"}}


def test_spss_with_labels_and_declared_missing_values(tmp_path):
    frame, labels = survey()
    frame.loc[60], frame.loc[61], frame.loc[62] = [1, 3, 170, 88], [9, 3, 170, 60], [9, 3, 171, 61]
    missing = {"体重": [{"lo": 88, "hi": 88}], "grp": [9]}
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(
        frame, path, variable_value_labels=labels, missing_ranges=missing, row_compress=True
    )
    data = load(path)
    assert (data.classes, classes_of(data)) == (("女", "男"), BY_SEX)
    assert {(n.row, str(n.reason)) for n in data.left_out} == {
        (row, "declared missing by the file") for row in (61, 62, 63)
    }
    assert open_study(path).measurements == ["agree", "身高", "体重"]
    assert len(load(path, keep_wild=True).X) == 61


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_with_labels_and_single_precision(version):
    frame = pd.DataFrame({"g": CODES, "h": XY[:, 0], "w": XY[:, 1].astype(np.float32)})
    frame.loc[60] = [1, np.nan, 60]
    frame = frame.astype({"g": "int8", "w": "float32"})
    file = io.BytesIO()
    frame.to_stata(
        file, write_index=False, version=version, value_labels={"g": {1: "mâle", 2: "f"}}
    )
    data = load(File("a", file.getvalue()))
    assert (data.classes, classes_of(data)) == (("f", "mâle"), BY_SEX)


def labelled(first, second, encoding, head=("class", "a", "b")):
    rows = ([first if sex == "男" else second, *rest] for sex, *rest in PEOPLE)
    return File("a.csv", text([head, *rows], encoding=encoding))


@pytest.mark.parametrize(
    ("labels", "encoding", "language", "option"),
    [
        *((pair, "gbk", "zh", None) for pair in (("×", "√"), ("ω1", "ω2"), ("否", "是"))),
        *((("ω1", "ω2"), e, code, None) for e in ("utf-8", "utf-16") for code in ("en", "zh")),
        (("côte", "épée"), "cp1252", "en", None),
        (("côte", "épée"), "cp1252", "zh", "cp1252"),
        (("duży", "łoś"), "cp1250", "en", "windows-1250"),
        (("鮭魚", "鱸魚"), "big5", "zh", "big5"),
        (("ω1", "ω2"), "utf-8", "en", "gbk"),
    ],
)
def test_labels_are_decoded(labels, encoding, language, option):
    with speaking(language):
        assert load(labelled(*labels, encoding), encoding=option).classes == labels


def test_text_far_down_a_file_counts_for_its_encoding():
    rows = [["kind", "a", "b"], *[["x", 1, 2]] * 60_000, *[["是", 2, 3]] * 2]
    with speaking("zh"):
        assert load(File("a", text(rows, encoding="gbk")), label=1).classes == ("x", "是")


def test_a_test_file_follows_the_chosen_encoding():
    file = labelled("duży", "łoś", "cp1250")
    study = open_study(file, test=[file], reading=Reading(encoding="cp1250"))
    assert study.test.classes == ("duży", "łoś")


def old_xls(rows, encoding):
    """The bare records of Excel 2, with no code page."""

    def record(kind, body):
        return struct.pack("<2H", kind, len(body)) + body

    def cell(r, c, value):
        place = struct.pack("<2H3x", r, c)
        if isinstance(value, str):
            return record(4, place + bytes([len(value.encode(encoding))]) + value.encode(encoding))
        return record(3, place + struct.pack("<d", value))

    cells = (cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
    return record(9, struct.pack("<2H", 2, 16)) + b"".join(cells) + record(10, b"")


def test_an_old_workbook_that_names_no_code_page():
    with speaking("zh"):
        assert load(File("a.xls", old_xls([HEAD, *PEOPLE], "gbk"))).classes == ("女", "男")
    rows = [["性別", "身高", "體重"], *PEOPLE]
    assert load(File("a.xls", old_xls(rows, "big5")), encoding="big5").features == ("身高", "體重")


def moved_parts(data):
    members = samples.unzipped(data).items()
    return samples.zipped(
        {n.replace("xl/", "book/"): c.replace(b"xl/", b"book/") for n, c in members}
    )


def xls_in_1904():
    book = xlwt.Workbook(encoding="utf-8")
    book.dates_1904 = True
    sheet = book.add_sheet("a")
    for r, row in enumerate([HEAD, *PEOPLE]):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    for r, day in enumerate((-5, -1e7, 1e9), 1):
        sheet.write(r, 4, day, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    return samples.saved(book)


def xls_with_a_bad_style():
    """A record that xlrd rejects and that the cells do not need: a style's name that is cut off."""
    data = bytearray(samples.xls([HEAD, *PEOPLE]))
    data[data.index(b"\x93\x02\x04\x00\x00\x80") + 5] = 0
    return bytes(data)


WORKBOOKS = {
    "parts outside xl/": lambda: moved_parts(xlsx([HEAD, *PEOPLE])),
    "negative dates in 1904": xls_in_1904,
    "a record that xlrd rejects": xls_with_a_bad_style,
    "another sheet past the limits": lambda: xlsx([[1] * 1200] * 300, [HEAD, *PEOPLE]),
    "another wide sheet": lambda: xlsx([range(1200)] * 3, [HEAD, *PEOPLE]),
    "cells without addresses": lambda: edited_zip(
        xlsx([HEAD, *PEOPLE]), SHEET, lambda xml: re.sub(rb' r="\w+"', b"", xml)
    ),
}


@pytest.mark.parametrize("flaw", WORKBOOKS)
def test_a_workbook_with_a_harmless_flaw(flaw):
    assert classes_of(load(File("a", WORKBOOKS[flaw]()))) == BY_SEX


def test_a_sheet_past_the_limits_is_named_and_cannot_be_chosen():
    file = File("a", WORKBOOKS["another sheet past the limits"]())
    assert [*map(str, remarks.file_remarks(load(file).table))] == [
        "Sheets past the limits are passed over: Sheet1."
    ]
    with pytest.raises(Refusal, match="past the limit"):
        load(file, sheet="Sheet1")


@pytest.mark.parametrize("shown", ["#DIV/0!", "#N/A", "#NAME?", "Err:502"])
def test_an_error_in_ods_is_no_zero(shown):
    cell = f'office:value="0" table:formula="of:=1/0"><text:p>{shown}<'.encode()
    data = edited_zip(
        samples.ods([HEAD, ["男", 170, 0], *PEOPLE]),
        "content.xml",
        lambda xml: xml.replace(b'office:value="0"><text:p>0<', cell),
    )
    assert [(n.row, n.value) for n in load(File("a", data)).left_out] == [(2, shown)]


@pytest.mark.parametrize("stored", [b"<v></v>", b"", b"<v>0</v>"])
def test_formulas_with_no_stored_values_are_named(stored):
    rows = [[*HEAD, "BMI"], *([*row, f"=C{r}/B{r}"] for r, row in enumerate(PEOPLE, 2))]
    data = edited_zip(xlsx(rows), SHEET, lambda xml: re.sub(rb"<v ?/>|<v></v>", stored, xml))
    [remark] = remarks.file_remarks(load(File("a", data)).table)
    assert str(remark).startswith("BMI has formulas whose values the file does not hold")
    with pytest.raises(Refusal, match="BMI has formulas"):
        load(File("a", data), features=["身高", "BMI"])


def hidden_in_xlsx():
    book = openpyxl.load_workbook(io.BytesIO(xlsx([HEAD, *PEOPLE])))
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[4].hidden = True
    return samples.saved(book)


def hidden_in_xls():
    book = xlwt.Workbook(encoding="utf-8")
    sheet = book.add_sheet("a")
    for r, row in enumerate([HEAD, *PEOPLE]):
        sheet.row(r).hidden = r in (2, 3)
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    return samples.saved(book)


def marking(data, tag, mark):
    parts = data.split(tag)
    return b"".join(p + tag + mark * (r in (2, 3)) for r, p in enumerate(parts[:-1])) + parts[-1]


HIDDEN = {
    "xlsx": hidden_in_xlsx,
    "xls": hidden_in_xls,
    "xlsb": lambda: samples.xlsb([HEAD, *PEOPLE], hidden=(2, 3)),
    "ods": lambda: edited_zip(
        samples.ods([HEAD, *PEOPLE]),
        "content.xml",
        lambda xml: marking(xml, b"<table:table-row", b' table:visibility="filter"'),
    ),
    "xml": lambda: marking(samples.excel_xml([HEAD, *PEOPLE]), b"<Row", b' ss:Hidden="1"'),
    "html": lambda: marking(samples.html([HEAD, *PEOPLE]), b"<tr", b' style="display:none"'),
}


@pytest.mark.parametrize("form", HIDDEN)
def test_hidden_rows_are_counted_and_can_be_left_out(form):
    study = open_study(File("a", HIDDEN[form]()))
    assert len(study.dataset.X) == 60
    assert str(remarks.hidden_text(study.dataset)).endswith("but used: 2.")
    without = study.changed(cleaning=Cleaning(drop_hidden=True)).dataset
    np.testing.assert_array_equal(without.X, np.delete(XY, [1, 2], axis=0))


def protected_ods():
    members = samples.unzipped(samples.ods([HEAD, *PEOPLE]))
    manifest = b"<manifest><manifest:encryption-data/></manifest>"
    return samples.zipped(members | {"META-INF/manifest.xml": manifest, "content.xml": b"\x9c\x01"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (protected_ods(), "protected by a password"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(500), r"7\.3.*'-v7'"),
        (mat(note="only words"), "no matrix of numbers"),
        (mat(X=XY, y=CODES)[:-40], "damaged"),
        (b"$FL2" + bytes(300), "damaged"),
        (ARFF.encode(), "no table of numbers"),
        (b"1 1:1 99999999:2\n2 1:3 2:4\n", "past the limit"),
        (text([HEAD, *PEOPLE]) + b"\n\x81\x8d\xff,1,2", "not text in the encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cause_is_named(data, cause):
    with pytest.raises(Refusal, match=cause):
        classify(open_study(File("a", data)))


def test_an_unknown_encoding_is_named():
    with pytest.raises(Refusal, match="There is no encoding klingon"):
        load(labelled("a", "b", "ascii"), encoding="klingon")


def test_a_readers_library_is_imported_only_for_its_format(tmp_path):
    libraries = {
        "xlrd",
        "python_calamine",
        "pyreadstat",
        "scipy.io",
        "sklearn",
        "chardet",
        "pyarrow",
        "pandas",
    }
    (ragged := tmp_path / "ragged.csv").write_text("Title\na,b\nx,1\nx,2,note\ny,3\ny,5\n")
    program = "import sys, core; core.load(sys.argv[1]); print(*sys.modules)"
    for file, needed in (
        ("iris.csv", {"pyarrow"}),
        (ragged, {"pyarrow"}),
        ("simulated-survey.xls", {"xlrd"}),
    ):
        command = [sys.executable, "-c", program, ROOT / "data" / file]
        assert (
            libraries & set(subprocess.check_output(command, cwd=ROOT, text=True).split()) == needed
        )


@pytest.mark.parametrize("names", [2, 125, 126, 127, 300])
def test_texts_stay_in_their_rows_across_the_parts_of_a_long_file(names):
    rows = np.arange(150_000)
    notes = [f"note {code}" for code in rows * names // len(rows)]
    lines = (f"{'ab'[row % 2]},{row % 97}.5,{note}\n" for row, note in enumerate(notes))
    data = load(File("long.csv", ("kind,size,remark\n" + "".join(lines)).encode()), label="kind")
    cells = data.table.columns["remark"].cells
    assert cells.all_text() == notes
    assert cells.count(notes[-1]) == notes.count(notes[-1])
