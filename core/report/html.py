"""The report as one HTML file that needs no network, and as the body that the preview shows."""

import json
from html import escape

from ..base.language import _, speaking
from ..figures.style import Spec
from ..topics.blocks import Block, Figure, Formula, Heading, Paragraph, Space, Table, html_table
from .document import Document
from .equations import as_mathml
from .folders import OWN_ASSETS, PLOTLY_SCRIPT
from .page_widths import MOST_ROWS_KEPT_TOGETHER, page_parts
from .seal import is_sealed, sealed

SEAL = "<!-- BayesLab {} -->\n"


def body(document: Document) -> str:
    with speaking(document.language):
        blocks = "\n".join(map(_block, document.blocks))
    names = f'<p class="bl-names">{escape(document.names)}</p>' if document.names else ""
    tag = {"zh": "zh-CN"}.get(document.language, document.language)
    title = f"<h1>{escape(document.title)}</h1>"
    return f'<article class="bl-paper" lang="{tag}">{title}{names}\n{blocks}</article>'


def _block(block: Block) -> str:
    match block:
        case Heading(text, level, number):
            return f"<h{level + 1}>{number}&emsp;{escape(text)}</h{level + 1}>"
        case Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case Formula(latex):
            return f'<div class="bl-formula">{as_mathml(latex)}</div>'
        case Space(lines):
            return f'<div class="bl-space" style="height:{1.6 * lines}em"></div>'
        case Table():
            parts = "".join(html_table(part) for part, _widths in page_parts(block.summary))
            kind = "bl-long" if parts.count("<tr>") > MOST_ROWS_KEPT_TOGETHER + 1 else ""
            return f'<figure class="bl-rows {kind}">{_caption(block)}{parts}</figure>'
    assert isinstance(block, Figure)  # a document has no working left folded
    place = f'<div class="bl-plot" style="height:{block.chart["layout"]["height"]}px"></div>'
    buttons = "".join(
        f'<button data-format="{kind.lower()}" aria-label="{block.label} {block.number}: {kind}">'
        f"{kind}</button>"
        for kind in ("PNG", "SVG")
    )
    tools = f'<div class="bl-tools">{_("Save as")} {buttons}</div>'
    return f'<figure class="bl-figure">{place}{_caption(block)}{tools}</figure>'


def _caption(block: Table | Figure) -> str:
    return (
        f"<figcaption><b>{block.label} {block.number}</b>&ensp;{escape(block.caption)}</figcaption>"
    )


def charts(document: Document) -> list[Spec]:
    """In the order of the body's figures, each with the name under which it is saved."""
    with speaking(document.language):
        return [f.chart | {"name": f"{f.label} {f.number}"} for f in document.figures]


def as_html(document: Document) -> bytes:
    def asset(name: str) -> str:
        return (OWN_ASSETS / name).read_text(encoding="utf-8")

    # Without a "<", no text can end the script early.
    data = json.dumps(charts(document), allow_nan=False).replace("<", r"\u003c")
    drawing = f"{asset('figures.js')}\ndrawFigures(document.body, {data}, window.Plotly);"
    plotly = PLOTLY_SCRIPT.read_text(encoding="utf-8")
    scripts = f'<script>{plotly}</script>\n<script type="module">{drawing}</script>'
    page = [
        "<!doctype html>",
        '<html><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(document.title)}</title><style>{asset('paper.css')}</style></head>",
        f"<body>{body(document)}",
        scripts if document.figures else "",
        "</body></html>",
    ]
    return sealed("\n".join([*page, ""]).encode(errors="replace"), SEAL)


def is_html_report(content: bytes) -> bool:
    """Reports from 0.2 have no seal."""
    is_ours = (
        content.startswith(b"<!doctype html>") and b'<body><article class="bl-paper"' in content
    )
    return is_ours and (is_sealed(content, SEAL) or b"<!-- BayesLab" not in content)
