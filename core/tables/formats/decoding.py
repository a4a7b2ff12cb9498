"""Bytes -> text. A table has too few letters for statistics, so the candidates are kept few."""

lazy import chardet

from ...base.language import Refusal, language

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# By the reader's language, as in Excel. The first is taken where the bytes favour none.
CODE_PAGES = {"en": ("cp1252", "gb18030"), "zh": ("gb18030",)}


def encoding_of(data: bytes, code_page: str | None) -> str | None:
    """Unicode if the bytes are that, else the code page, else a guess. None if they are no text."""
    if data.isascii() and b"\0" not in data and not code_page:
        return "ascii"  # the same in every candidate, and loading chardet takes a tenth of a second
    code_pages = (code_page,) if code_page else CODE_PAGES[language.get()]
    try:
        return chardet.detect(
            data,
            include_encodings=UNICODE + code_pages,
            no_match_encoding=code_pages[0],
            max_bytes=len(data) or 1,
            compat_names=False,
        )["encoding"]
    except ValueError as error:
        raise Refusal(
            "There is no encoding {name}. Give one such as gb18030, big5, cp1252 or cp1250.",
            name=code_page,
        ) from error


def undecodable(file: str, encoding: str) -> Refusal:
    return Refusal(
        "{file} is not text in the encoding {name}. Choose its encoding, or save it as UTF-8.",
        file=file,
        name=encoding,
    ).asking("encoding")
