"""The `bayeslab` command."""

import locale
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ..base.language import Refusal, _, language, language_of
from .options import build_parser, join_negative_values
from .output import Output, printable, write

APP = Path(__file__).parents[2] / "app.py"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("--") and "." in words[0].partition("=")[0]):
        return _start_dashboard(words)
    language.set(_language(words))
    try:
        options = build_parser().parse_args(join_negative_values(words))
        write(_run(options), options.json)
    except Refusal as refusal:
        print(f"bayeslab: {printable(_with_option(refusal))}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _with_option(refusal: Refusal) -> str:
    """The page has a button for these; the command names the option."""
    if refusal.small_class:
        option = f'--rename "{refusal.small_class}="'
        return _("{text} To switch the class off: {option}", text=refusal.text, option=option)
    if refusal.question == "encoding":
        return _("{text} To change that: {option}", text=refusal.text, option="--encoding NAME")
    return str(refusal)


def _run(options: Namespace) -> Output:
    """Each command's module is imported only now, so that the others start without it."""
    name = options.command
    module = import_module(f".{'commands' if name in ('estimate', 'classify') else name}", __name__)
    output: Output = getattr(module, f"run_{name}")(options)
    return output


def _language(words: list[str]) -> str:
    """Known before parsing, so that help and complaints about the options are translated too."""
    split = [part for word in words for part in word.split("=", 1)]
    if "--lang" in split[:-1]:
        return language_of(split[split.index("--lang") + 1])
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, names), locale.getlocale()[0]))


def _start_dashboard(options: list[str]) -> int:
    # A process of its own: there the code is imported as `core`, here as `bayeslab.core`.
    # -P keeps the user's folder, which may hold a random.py, off the import path.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(APP), *options]
    if os.name == "posix":
        os.execv(sys.executable, command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0
