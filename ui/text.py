"""Showing text without letting users' words become markup."""

import re

from core.base.language import Text


def literal(text: str) -> str:
    """A Markdown code span. Escaping would not do: Streamlit still links addresses in it."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def markdown(text: Text) -> str:
    return text.render(literal)
