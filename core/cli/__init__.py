"""The `bayeslab` command."""

import locale
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from ..base.language import Refusal, _, language, language_of
lazy from .dashboard import start_classroom, start_dashboard
lazy from .options import build_parser, join_negative_values
lazy from .output import printable, write

FAILED, REFUSED, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Whatever stops a command, the user gets one line."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    language.set(_language(words))
    try:
        return _run(words)
    except Refusal as refusal:
        message, status = printable(_with_option(refusal)), REFUSED
    except KeyboardInterrupt:
        message, status = _("Stopped."), INTERRUPTED
    except MemoryError:
        message, status = _("The memory ran out. Use fewer rows or features."), FAILED
    except OSError as error:
        with suppress(OSError):  # or Python would try again on its way out, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has seen enough
            return 0
        message = _("The output cannot be written: {reason}.", reason=error.strerror or str(error))
        status = FAILED
    print(f"bayeslab: {message}", file=sys.stderr)
    return status


def _with_option(refusal: Refusal) -> str:
    """The page has a button for these; the command names the option."""
    if refusal.small_class:
        option = f'--rename "{refusal.small_class}="'
        return _("{text} To switch the class off: {option}", text=refusal.text, option=option)
    options = {
        "encoding": "--encoding NAME",
        "decimal": "--decimal point|comma",
        "sheet": "--sheet NAME|*",
        "test_classes": "--test-class LABEL=CLASS",
    }
    if option := options.get(refusal.question or "", ""):
        return _("{text} To change that: {option}", text=refusal.text, option=option)
    return str(refusal)


def _run(words: list[str]) -> int:
    if not words or _is_streamlits(words[0]):
        return start_dashboard(words)

    parser = build_parser()
    options, others = parser.parse_known_args(join_negative_values(words))
    if (name := options.command) == "classroom" and (not others or _is_streamlits(others[0])):
        return start_classroom(options, others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    module = import_module(f".{'commands' if name in ('estimate', 'classify') else name}", __name__)
    write(getattr(module, f"run_{name}")(options), options.json)
    return 0


def _is_streamlits(word: str) -> bool:
    return word.startswith("--") and "." in word.partition("=")[0]


def _language(words: list[str]) -> str:
    """Known before parsing, so that help and complaints about the options are translated too."""
    split = [part for word in words for part in word.split("=", 1)]
    if "--lang" in split[:-1]:
        return language_of(split[split.index("--lang") + 1])
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, names), locale.getlocale()[0]))
