"""The report as a Word document, with editable equations, real tables and numbered captions."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from ..base.language import speaking
from ..tables.export import xml_safe
from ..topics.blocks import Figure, Formula, Heading, Paragraph, Space, Summary, Table
from .document import Document
from .equations import as_office_math
from .page_widths import MOST_ROWS_KEPT_TOGETHER, PAGE_WIDTH, page_parts

W = nsdecls("w")
TEXT_WIDTH = Mm(170)
CENTRE = WD_ALIGN_PARAGRAPH.CENTER
# The usual faces of a Chinese lab report. Word replaces any that a computer lacks.
SERIF, SANS = ("Times New Roman", "宋体"), ("Arial", "黑体")
CELL = "Table Text"
# Font, size, and the space before and after, in points.
STYLES = {
    "Normal": (SERIF, 10.5, 0, 5),
    "Title": (SANS, 18, 0, 8),
    "Heading 1": (SANS, 14, 16, 6),
    "Heading 2": (SANS, 11.5, 12, 4),
    "Caption": (SERIF, 9.5, 6, 5),
    CELL: (SERIF, 9, 1, 1),
}


def as_word(document: Document, pictures: Sequence[bytes]) -> bytes:
    """`pictures` holds a PNG image of each of the document's figures."""
    file = _blank(document)
    file.add_paragraph(xml_safe(document.title), "Title").alignment = CENTRE
    if document.names:
        file.add_paragraph(xml_safe(document.names)).alignment = CENTRE
    with speaking(document.language):
        for block, after in zip(document.blocks, [*document.blocks[1:], None], strict=False):
            match block:
                case Heading(text, level, number):
                    file.add_heading(f"{number}\u2003{xml_safe(text)}", level)
                case Paragraph(text):
                    paragraph = file.add_paragraph(xml_safe(text))
                    paragraph.paragraph_format.keep_with_next = isinstance(after, Formula)
                case Formula(latex):
                    for line in as_office_math(latex):
                        file.add_paragraph()._p.append(line)
                case Space(lines):
                    for _line in range(lines):
                        file.add_paragraph()
                case Table():
                    _caption(file, block).paragraph_format.keep_with_next = True
                    for part, widths in page_parts(block.summary):
                        file.add_paragraph(style=CELL)._p.addprevious(
                            parse_xml(_table(part, widths))
                        )
                case Figure():
                    _picture(file, block, pictures[block.number - 1])
    packed = io.BytesIO()
    file.save(packed)
    return packed.getvalue()


def _blank(document: Document) -> WordFile:
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    page.footer_distance = Mm(10)
    page.footer.paragraphs[0].alignment = CENTRE
    _field(page.footer.paragraphs[0], "PAGE", "1")
    file.styles.add_style(CELL, file.styles["Normal"].type).base_style = file.styles["Normal"]
    for name, ((latin, chinese), size, before, after) in STYLES.items():
        style = file.styles[name]
        # The template's own colours, rules and theme fonts would win over these.
        for setting in style.element.xpath("w:rPr/* | w:pPr/w:pBdr"):
            setting.getparent().remove(setting)
        style.font.name, style.font.size, style.font.color.rgb = latin, Pt(size), RGBColor(0, 0, 0)
        style.font.bold = latin == SANS[0]
        style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.15 if name == "Normal" else 1
    for setting in file.styles.element.xpath("w:docDefaults//w:lang"):
        setting.set(qn("w:eastAsia"), "zh-CN")
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    about = file.core_properties
    about.title, about.author = (xml_safe(t)[:255] for t in (document.title, document.names))
    about.comments, about.created = "", datetime.now(UTC)
    about.modified = about.created
    return file


def _field(paragraph: WordParagraph, instruction: str, now: str) -> None:
    run = f"<w:r><w:t>{now}</w:t></w:r>"
    paragraph._p.append(parse_xml(f'<w:fldSimple {W} w:instr="{instruction}">{run}</w:fldSimple>'))


def _caption(file: WordFile, block: Table | Figure) -> WordParagraph:
    """Its number is a field, so Word renumbers when the student adds or removes one."""
    paragraph = file.add_paragraph(f"{block.label} ", "Caption")
    paragraph.alignment = CENTRE
    _field(paragraph, rf"SEQ {block.label} \* ARABIC", str(block.number))
    paragraph.add_run(f"\u2002{xml_safe(block.caption)}")
    return paragraph


def _picture(file: WordFile, block: Figure, picture: bytes) -> None:
    paragraph = file.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = CENTRE, True
    paragraph.paragraph_format.space_after = 0
    shape = paragraph.add_run().add_picture(io.BytesIO(picture), width=Mm(160))
    shape._inline.docPr.set("descr", xml_safe(block.caption))
    _caption(file, block)


def _table(summary: Summary, widths: Sequence[float]) -> str:
    """Three rules, as in a journal. Written whole, since python-docx is slow cell by cell."""
    twips = [round(width / PAGE_WIDTH * TEXT_WIDTH.twips) for width in widths]

    def rule(side: str, eighths: int) -> str:
        return f'<w:{side} w:val="single" w:sz="{eighths}" w:color="000000"/>'

    def row(cells: Sequence[str], is_header: bool, is_last: bool) -> str:
        together = not is_last and (is_header or len(summary.rows) <= MOST_ROWS_KEPT_TOGETHER)
        border = f"<w:tcBorders>{rule('bottom', 6)}</w:tcBorders>" if is_header else ""
        bold = "<w:rPr><w:b/></w:rPr>" if is_header else ""
        keep = "<w:keepNext/>" if together else ""
        parts = []
        for j, cell in enumerate(cells):
            spanned = twips[j:] if j == len(cells) - 1 else twips[j : j + 1]
            lines = escape(xml_safe(cell if is_header else " ".join(cell.split()))).split("\n")
            text = "<w:br/>".join(f'<w:t xml:space="preserve">{line}</w:t>' for line in lines)
            parts.append(
                f'<w:tc><w:tcPr><w:tcW w:w="{sum(spanned)}" w:type="dxa"/>'
                f'<w:gridSpan w:val="{len(spanned)}"/>{border}'
                '<w:vAlign w:val="center"/></w:tcPr>'
                f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{keep}'
                f'<w:jc w:val="{"left" if summary.is_text(cells, j) else "right"}"/></w:pPr>'
                f"<w:r>{bold}{text}</w:r></w:p></w:tc>"
            )
        repeat = "<w:tblHeader/>" if is_header else ""
        return f"<w:tr><w:trPr><w:cantSplit/>{repeat}</w:trPr>{''.join(parts)}</w:tr>"

    every = [summary.header, *summary.rows]
    rows = "".join(row(cells, n == 0, n == len(every) - 1) for n, cells in enumerate(every))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
    margins = "".join(f'<w:{side} w:w="80" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f'<w:tbl {W}><w:tblPr><w:tblW w:w="{sum(twips)}" w:type="dxa"/><w:jc w:val="center"/>'
        f"<w:tblBorders>{rule('top', 12)}{rule('bottom', 12)}</w:tblBorders>"
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    )
