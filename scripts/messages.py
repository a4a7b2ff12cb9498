"""Bring core/base/locale/zh.po in line with the source: add new messages, drop unused ones."""

import ast
from collections.abc import Iterator

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from environment import ROOT

CATALOGUE = ROOT / "core" / "base" / "locale" / "zh.po"
MARKERS = {"_", "Text", "Refusal", "translate"}


def source_messages() -> Iterator[str]:
    """Read from the syntax tree, since Babel's own extractor misses calls inside f-strings."""
    folders = (sorted((ROOT / name).rglob("*.py")) for name in ("core", "ui", "pages"))
    for path in [ROOT / "app.py", *(path for folder in folders for path in folder)]:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
            match call:
                case ast.Call(ast.Name(name), [ast.Constant(str(text)), *_]) if name in MARKERS:
                    yield text


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def main() -> None:
    catalogue = read_catalogue()
    translations = {message.id: message.string for message in catalogue if message.id}
    for old in translations:
        catalogue.delete(old)
    for text in source_messages():
        catalogue.add(text, translations.get(text, ""))
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=100)
    for message in catalogue:
        if not message.string:
            print(f"Untranslated: {message.id}")


if __name__ == "__main__":
    main()
