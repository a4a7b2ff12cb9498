"""The command's options, and the Study that they describe."""

import argparse
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from ..language import LANGUAGES, Refusal, Text, _, translate
from ..settings import Point, Settings
from ..stats.fitting import COVARIANCES
from ..stats.priors import unknown_class
from ..study import Study
from ..tables.dataset import Cleaning
from ..tables.files import File
from ..tables.labels import find_class, read_legend
from ..tables.reading import Reading

# argparse's own words. They are listed here so that the catalogue has them.
ARGPARSE_TEXTS = (
    Text("usage: "),
    Text("options"),
    Text("positional arguments"),
    Text("show this help message and exit"),
    Text("the following arguments are required: %s"),
    Text("unrecognized arguments: %s"),
    Text("argument %(argument_name)s: %(message)s"),
    Text("expected one argument"),
    Text("expected at least one argument"),
    Text("invalid choice: %(value)r (choose from %(choices)s)"),
    Text("invalid %(type)s value: %(value)r"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal("{problem}. See {command} --help.", problem=message, command=self.prog)


def build_parser() -> argparse.ArgumentParser:
    vars(argparse)["_"] = translate
    parser = _Parser(
        "bayeslab",
        description=_(
            "Gaussian Bayes classification. Without a command, starts the dashboard and passes "
            "options such as --server.port to Streamlit."
        ),
    )
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language of the output"))
    commands = parser.add_subparsers(dest="command", required=True)

    estimate = _command(commands, "estimate", _("estimate each class's mean and variance"))
    estimate.add_argument("--feature", metavar="COL", help=_("the column to estimate"))
    estimate.add_argument(
        "--prior",
        action="append",
        default=[],
        metavar="CLASS=MEAN,VARIANCE",
        help=_("a class's prior for the mean; by default the pooled mean and variance"),
    )
    estimate.add_argument(
        "--known-variance",
        metavar="V",
        help=_("the variance taken as known; by default each class's own"),
    )

    classify = _command(commands, "classify", _("fit the classifier and classify points"))
    classify.add_argument(
        "--point", action="append", default=[], metavar="X,Y", help=_("a point to classify")
    )
    classify.add_argument(
        "--test", nargs="+", default=[], metavar="FILE", help=_("labelled rows to test on")
    )
    classify.add_argument(
        "--test-class",
        nargs="+",
        action="extend",
        default=[],
        metavar="LABEL=CLASS",
        help=_("which class a label of the test file is"),
    )
    return parser


def _command(
    commands: "argparse._SubParsersAction[_Parser]", name: str, summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help=_("labelled tables, or one file for each class")
    )
    parser.add_argument("--json", action="store_true", help=_("print JSON instead of tables"))
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language of the output"))

    add = parser.add_argument_group(_("data (COL is a header or a position from 1)")).add_argument
    add("--label", metavar="COL", help=_("the class column"))
    add("--features", nargs="+", default=[], metavar="COL", help=_("the feature columns"))
    add("--sheet", metavar="NAME", help=_("the sheet to read, or * for all"))
    add("--header-row", type=int, metavar="N", help=_("the header's row, or 0 for none"))
    add("--decimal", choices=["point", "comma"], help=_("the decimal mark, where it is unclear"))
    add("--keep-wild", action="store_true", help=_("keep values far from the rest of their class"))
    add("--drop-unusual", action="store_true", help=_("leave out values beyond 3σ in their class"))
    add(
        "--rename",
        nargs="+",
        action="extend",
        default=[],
        metavar="CLASS=NAME",
        help=_("rename or merge classes; an empty NAME switches a class off"),
    )

    add = parser.add_argument_group(_("model")).add_argument
    add(
        "--priors",
        nargs="+",
        default=["empirical"],
        metavar="P",
        help=_("empirical (the default), equal, or CLASS=P for each class"),
    )
    add("--covariance", choices=COVARIANCES, default="full", help=_("full by default"))
    add("--ddof", type=int, choices=[0, 1], default=0, help=_("divide by N (0) or by N − 1 (1)"))
    return parser


def join_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take the value in `--point -1,2` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and re.match(r"-\.?\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def study_of(options: argparse.Namespace) -> Study:
    settings = Settings(
        reading=Reading(options.sheet, options.header_row, options.decimal),
        label=options.label,
        cleaning=Cleaning(options.keep_wild, options.drop_unusual),
        features=tuple(options.features),
        test_classes=dict(pair(w, "LABEL=CLASS") for w in getattr(options, "test_class", ())),
        covariance=options.covariance,
        ddof=options.ddof,
    )
    tests = getattr(options, "test", ())
    study = Study(tuple(map(File.open, options.files)), settings, tuple(map(File.open, tests)))
    if options.rename:
        renames = {old: new or None for old, new in by_class(study, options.rename, "CLASS=NAME")}
        study = study.changed(cleaning=replace(settings.cleaning, renames=renames))
    if options.priors in (["empirical"], ["equal"]):
        return study.changed(priors=options.priors[0])
    given = by_class(study, options.priors, "CLASS=P")
    return study.changed(priors={name: numbers(text, "P", 1)[0] for name, text in given})


def pair(word: str, form: str) -> tuple[str, str]:
    name, equals, value = word.rpartition("=")
    if not equals or not name:
        raise _misfit(word, form)
    return name, value


def by_class(study: Study, words: Sequence[str], form: str) -> list[tuple[str, str]]:
    """CLASS=VALUE pairs, with each class in any of its spellings or as its code in the legend."""
    classes, legend = study.labelled.classes, read_legend(study.label)
    found = []
    for word in words:
        name, value = pair(word, form)
        if (meant := find_class(legend.get(name, name), classes)) not in classes:
            raise unknown_class(name, list(classes))
        found.append((meant, value))
    return found


def numbers(text: str, form: str, count: int | None = None) -> Point:
    try:
        values = tuple(float(part) for part in re.split("[,，]", text.strip("()（） ")))
    except ValueError as error:
        raise _misfit(text, form) from error
    if count not in (None, len(values)) or not all(map(math.isfinite, values)):
        raise _misfit(text, form)
    return values


def _misfit(word: str, form: str) -> Refusal:
    return Refusal("{word} cannot be read. Write it as {form}.", word=word, form=form)
