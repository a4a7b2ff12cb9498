"""Text in the reader's language, and the one exception that BayesLab shows to people."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path

lazy from babel.messages.pofile import read_po

LANGUAGES = {"en": "English", "zh": "中文"}
CATALOGUE = Path(__file__).parent / "locale" / "zh.po"

language: ContextVar[str] = ContextVar("language", default="en")


def language_of(locale: str | None) -> str:
    """The language for a locale name such as `zh-CN`, or Windows' `Chinese (Simplified)_China`."""
    return "zh" if (locale or "").lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Another language for a while, as for a report in Chinese from a page in English."""
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)


@cache
def _chinese() -> dict[str, str]:
    with CATALOGUE.open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.string}


def translate(template: str) -> str:
    return _chinese().get(template, template) if language.get() == "zh" else template


class Text:
    """A message that is translated when it is shown, so that it can outlive a language switch.

    String values are the user's own words. `render` passes them through `quote`, with which
    each interface keeps them from being read as markup.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    @cached_property
    def key(self) -> str:
        """The same for equal messages in any language: their English."""
        with speaking("en"):
            return self.render()

    def filled(self, **values: object) -> Text:
        return Text(self.template, **self.values, **values)

    def render(self, quote: Callable[[str], str] = str, remedy: bool = True) -> str:
        """Without `remedy`, a refusal loses its last sentence, which tells the user what to do."""

        def shown(value: object) -> object:
            if isinstance(value, Text):
                return value.render(quote, remedy)
            if isinstance(value, list | tuple):
                return translate(", ").join(str(shown(item)) for item in value)
            return quote(value) if isinstance(value, str) else value

        template = translate(self.template)
        if not remedy:
            template = re.sub(r"(?<=[.。]) ?[^.。{}]+[.。]$", "", template)
        return template.format(**{k: shown(v) for k, v in self.values.items()})

    def __str__(self) -> str:
        return self.render()


def _(template: str, /, **values: object) -> str:
    """Translate and fill in a message now."""
    return Text(template, **values).render()


class Refusal(ValueError):
    """Input that BayesLab cannot use. The message gives the cause, then the remedy.

    >>> try:
    ...     load("no such file.csv")
    ... except Refusal as refusal:
    ...     print(refusal)
    There is no file no such file.csv. Check its path.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.text = Text(template, **values)
        self.question: str | None = None
        self.small_class: str | None = None

    def asking(self, setting: str) -> Refusal:
        """Name the setting that would settle the matter, so that a page can ask for it."""
        self.question = setting
        return self

    def about_small_class(self, name: str) -> Refusal:
        """Name the class that has too few rows, so that an interface can offer to switch it off."""
        self.small_class = name
        return self

    def __str__(self) -> str:
        return str(self.text)
