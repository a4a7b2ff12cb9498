"""One small table, and writers for the forms in which people save it."""

import io
import struct
import zipfile
from html import escape
from pathlib import Path

import numpy as np
import openpyxl
import scipy.io
import xlwt

from core.tables.formats.file import File

FIXTURES = Path(__file__).parent / "fixtures"  # saved work on simulated data
VERSION_1 = File.open(FIXTURES / "version-1.bayeslab")
HEADER = ["编号", "性别", "身高(cm)", "体重(kg)", "肺活量"]
FEATURES = [3, 4, 5]


def _people():
    random = np.random.default_rng(11)
    rows = []
    for number in range(1, 61):
        male = number % 3 != 0
        height, weight, capacity = random.normal(
            (174, 67, 4300) if male else (163, 51, 3200), (6, 8, 600)
        ).tolist()
        rows.append(
            [number, "男" if male else "女", round(height), round(weight, 1), round(capacity)]
        )
    return rows


ROWS = _people()
TABLE = [HEADER, *ROWS]
X = np.array([row[2:] for row in ROWS], dtype=float)
Y = [row[1] for row in ROWS]


def text(rows, delimiter=",", newline="\n", encoding="utf-8"):
    return newline.join(delimiter.join(map(str, row)) for row in rows).encode(encoding)


def csv_file(rows, name="table.csv"):
    return File(name, text(rows))


def xlsx(*sheets, names=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet(names[place] if names else f"Sheet{place + 1}")
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xls(rows):
    book = xlwt.Workbook(encoding="utf-8")
    sheet = book.add_sheet("Sheet1")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    return saved(book)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsm(rows):
    with zipfile.ZipFile(io.BytesIO(xlsx(rows))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
        b"openxmlformats-officedocument.spreadsheetml.sheet.main",
        b"ms-excel.sheet.macroEnabled.main",
    )
    return zipped(members)


def xlsb(rows, last_row=None, hidden=()):
    """The fewest records that make one sheet. `last_row` moves the last row down."""

    def record(kind, body=b""):
        return (
            bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7])
            + bytes([len(body)])
            + body
        )

    def string(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    places = [*range(len(rows) - 1), last_row or len(rows) - 1]
    sheet = record(0x81) + record(
        0x94, struct.pack("<4I", 0, places[-1], 0, max(map(len, rows)) - 1)
    )
    sheet += record(0x91)
    for r, row in zip(places, rows, strict=True):
        sheet += record(0, struct.pack("<I7xB5x", r, 16 * (r in hidden)))
        for c, cell in enumerate(row):
            kind, value = (
                (6, string(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            )
            sheet += record(kind, struct.pack("<2I", c, 0) + value)
    entry = struct.pack("<2I", 0, 1) + string("rId1") + string("Sheet1")
    book = (
        record(0x83)
        + record(0x8F)
        + record(0x9C, entry)
        + record(0x90)
        + record(0x9D)
        + record(0x84)
    )

    def relation(kind, target):
        space = "http://schemas.openxmlformats.org"
        return (
            f'<Relationships xmlns="{space}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{space}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    return zipped(
        {
            "_rels/.rels": relation("officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": relation("worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(0x92) + record(0x82),
        }
    )


def _markup(rows, row_tag, cell):
    return "".join(f"<{row_tag}>{''.join(map(cell, row))}</{row_tag}>" for row in rows)


def ods(rows, repeats=""):
    """`repeats` are attributes for the first row and the first cell."""

    def cell(value):
        shown = f"<text:p>{value}</text:p>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{_markup(rows, "table:table-row", cell)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    for tag in ("<table:table-row", "<table:table-cell"):
        content = content.replace(tag, f"{tag} {repeats}", 1)
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def html(rows, title="", encoding="utf-8"):
    body = _markup(rows, "tr", lambda cell: f"<td><span>{escape(str(cell))}</span>&nbsp;</td>")
    return f"<html><body><table>{title}{body}</table></body></html>".encode(encoding)


def excel_xml(rows):
    def cell(value):
        kind = "String" if isinstance(value, str) else "Number"
        return f'<Cell><Data ss:Type="{kind}">{value}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Worksheet ss:Name="Sheet1"><Table>{_markup(rows, "Row", cell)}</Table>'
        "</Worksheet></Workbook>"
    ).encode()


def rewritten(column, change, rows=ROWS):
    """The rows with `change` applied to one column."""
    return [[change(cell) if j == column else cell for j, cell in enumerate(row)] for row in rows]


def with_cell(row, column, cell):
    """The table with one cell replaced; `row` is the number that Excel shows."""
    table = [list(cells) for cells in TABLE]
    table[row - 1][column] = cell
    return table


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited_zip(data, member, change):
    members = unzipped(data)
    return zipped(members | {member: change(members[member])})


def mat(**variables):
    file = io.BytesIO()
    scipy.io.savemat(file, variables, do_compression=True)
    return file.getvalue()


# The same people with only sex, height and weight; and each sex's measurements.
HEAD = ["性别", "身高", "体重"]
PEOPLE = [row[1:4] for row in ROWS]
MEN, WOMEN = ([row[1:] for row in PEOPLE if row[0] == sex] for sex in "男女")


def classes_of(data):
    """Each class's rows, in an order that does not depend on the classes' names."""
    return sorted(data.X[group].tolist() for group in data.groups)


BY_SEX = sorted([MEN, WOMEN])


def outings(count=60):
    """A simulated table of words: the sky, the wind, and whether people went out."""
    random = np.random.default_rng(5)
    sky, wind = random.choice(["rain", "sun", "雾"], count), random.choice(["calm", "gale"], count)
    out = random.random(count) < 0.15 + 0.45 * (sky == "sun") + 0.35 * (wind == "calm")
    rows = zip(
        range(1, count + 1),
        sky.tolist(),
        wind.tolist(),
        np.where(out, "yes", "no").tolist(),
        strict=True,
    )
    return [["Day", "Sky", "Wind", "Went"], *map(list, rows)]
