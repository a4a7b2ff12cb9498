"""LaTeX -> MathML for browsers, and -> Word's own equations."""

from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert
lazy import mathml2omml
lazy from docx.oxml import parse_xml

THIN_SPACE = "\u2009"
BREAKS = ("=", "+", "−")
RESPELLED: dict[str | None, str] = {"ln": f"ln{THIN_SPACE}", "~": "∼"}
LINE_WIDTH = 70
OFFICE_MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
ACCENTS = {"^": "\u0302", "¯": "\u0305"}


def _pieces(latex: str) -> list[Element]:
    """MathML in pieces between which a line may break: each starts at an operator or a gap."""
    # The converter's own tree holds character references as text, so it is parsed again.
    [row] = fromstring(convert(latex, xmlns="", display="block"))
    for node in row.iter():
        node.text = RESPELLED.get(node.text, node.text)
    pieces: list[Element] = []
    for node in row:
        joins = node.text in BREAKS and bool(pieces) and pieces[-1][-1].text not in BREAKS
        if joins:
            node.set("form", "infix")
        if joins or not pieces or node.get("width") == "1em":
            pieces.append(Element("math", displaystyle="true"))
        pieces[-1].append(node)
    return pieces


def _width(node: Element) -> float:
    """Roughly, in digits."""
    parts = [_width(child) for child in node] or [len(node.text or " ")]
    if node.tag in ("msub", "msup", "msubsup"):
        return parts[0] + 0.7 * max(parts[1:])
    if node.tag == "mtr":
        return sum(parts) + len(parts)
    return max(parts) if node.tag in ("mfrac", "munder", "mover", "mtable") else sum(parts)


def as_mathml(latex: str) -> str:
    """A browser breaks lines only between math elements."""
    return "".join(tostring(piece, encoding="unicode") for piece in _pieces(latex))


def as_office_math(latex: str) -> list[Any]:
    """An m:oMathPara element for each line. Word would wrap a long one, but others clip it."""
    lines: list[Element] = []
    for piece in _pieces(latex):
        if not lines or _width(lines[-1]) + _width(piece) > LINE_WIDTH:
            lines.append(Element("math"))
        lines[-1].extend(piece)
    return [_converted(line) for line in lines]


def _converted(math: Element) -> Any:
    for space in math.iter("mspace"):  # the converter drops these
        space.tag, space.text = "mtext", "\u2003" if space.get("width") == "1em" else THIN_SPACE
        space.attrib.clear()
    for accent in math.iter("mover"):  # and writes a stretched one as invalid XML
        accent[1].set("stretchy", "false")
    office = mathml2omml.convert(tostring(math, encoding="unicode"))
    paragraph = parse_xml(f'<m:oMathPara xmlns:m="{OFFICE_MATH}">{office}</m:oMathPara>')
    _tidy(paragraph)
    return paragraph


def _tidy(root: Any) -> None:
    def every(tag: str) -> list[Any]:
        return list(root.iter(f"{{{OFFICE_MATH}}}{tag}"))

    def made(xml: str) -> Any:
        return parse_xml(f'<m:e xmlns:m="{OFFICE_MATH}">{xml}</m:e>')[0]

    for box in every("box"):  # Word breaks no line inside a box
        for child in list(box[0]):
            box.addprevious(child)
        box.getparent().remove(box)
    for raised in every("limUpp"):
        mark = ACCENTS["".join(raised[1].itertext())[0]]
        accent = made(f'<m:acc><m:accPr><m:chr m:val="{mark}"/></m:accPr></m:acc>')
        accent.append(raised[0])
        raised.getparent().replace(raised, accent)
    for operator in every("naryPr"):  # else an empty upper limit shows as a dotted square
        operator.append(made('<m:supHide m:val="1"/>'))
    for text in every("t"):
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
