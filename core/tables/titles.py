"""The names of columns and classes, as they are shown."""

from contextvars import ContextVar

from ..base.language import language
from .units import split_header
from .vocabulary import CLASS_TERMS, COLUMN_TERMS, Term, term_of

# False for a built-in example, whose names need only be shown in the reader's language.
own_names: ContextVar[bool] = ContextVar("own_names", default=True)


def column_title(name: str) -> str:
    return _glossed(name, term_of(name, COLUMN_TERMS))


def class_title(name: str) -> str:
    return _glossed(name, term_of(name, CLASS_TERMS))


def _glossed(name: str, term: Term | None) -> str:
    """A user's own well-known name in the other language gets its meaning beside it: `男 male`."""
    in_chinese = any("\u4e00" <= character <= "\u9fff" for character in name)
    if term is None or len(name) < 2 - in_chinese or in_chinese == (language.get() == "zh"):
        return name
    gloss = term.english if in_chinese else term.chinese
    if not own_names.get():
        return f"{gloss} ({unit})" if (unit := split_header(name)[1]) else gloss
    return name if gloss in name.lower() else f"{name} {gloss}"
