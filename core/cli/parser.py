"""An argument parser whose help and complaints are in the reader's language."""

import argparse
import re
from typing import Any, NoReturn

from ..base.language import Refusal, Text, _

# argparse's complaints, and how BayesLab words them.
_COMPLAINTS = {
    "the following arguments are required: (?P<what>.*)": Text("{what} must be given"),
    "unrecognized arguments: (?P<what>.*)": Text("{what} is not known"),
    "argument (?P<what>.*?): not allowed with argument (?P<other>.*)": Text(
        "{what} cannot go with {other}"
    ),
    "ambiguous option: (?P<what>.*) could match (?P<choices>.*)": Text(
        "{what} could be any of {choices}"
    ),
    "argument (?P<what>.*?): expected .*": Text("{what} needs a value"),
    r"argument (?P<what>.*?): invalid choice: (?P<value>.*), maybe you meant (?P<near>.*)\? .*": (
        Text("{what} cannot be {value}; the nearest choice is {near}")
    ),
    r"argument (?P<what>.*?): invalid choice: (?P<value>.*) \(choose from (?P<choices>.*)\)": Text(
        "{what} cannot be {value}; choose from {choices}"
    ),
    "argument (?P<what>.*?): invalid .*? value: (?P<value>.*)": Text(
        "{what} needs a number, not {value}"
    ),
}


class Parser(argparse.ArgumentParser):
    """Its options go into groups of its own, since argparse's groups have English titles."""

    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, **options)
        self.general = self.add_argument_group(_("options"))
        self.general.add_argument(
            "-h", "--help", action="help", help=_("show this help message and exit")
        )

    def format_help(self, formatter: argparse.HelpFormatter | None = None) -> str:
        return super().format_help(formatter).replace("usage: ", _("usage: "), 1)

    def error(self, message: str) -> NoReturn:
        matches = ((text, re.fullmatch(english, message)) for english, text in _COMPLAINTS.items())
        problem = next(
            (text.filled(**match.groupdict()) for text, match in matches if match), message
        )
        raise Refusal("{problem}. See {command} --help.", problem=problem, command=self.prog)
