"""The command's options, and the Study that they describe."""

import argparse
import glob
import math
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NoReturn

from ..iris_lab import MOST_REPEATS, SPLITS, read_range, read_sizes
from ..language import LANGUAGES, Refusal, Text, _, translate
from ..settings import Lab, Point, Settings
from ..stats.losses import checked_losses
from ..stats.priors import unknown_class
from ..stats.recipe import COVARIANCES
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
    Text("not allowed with argument %s"),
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
    evaluate = _command(commands, "evaluate", _("estimate the classifier's error"))
    add = evaluate.add_argument
    add("--sizes", nargs="+", default=[], metavar="N", help=_("training sizes to tabulate"))
    add(
        "--split",
        choices=SPLITS,
        default="first",
        help=_(
            "train on each class's first N rows (the default), on all but those, or on N at random"
        ),
    )
    add(
        "--score",
        default="all",
        metavar="ROWS",
        help=_("test all (the default), training, rest, or a range such as 26-50"),
    )
    add(
        "--repeats",
        type=int,
        default=Lab().repeats,
        metavar="N",
        help=_("random splits; 200 by default"),
    )
    add("--folds", type=int, default=Settings().folds, metavar="K", help=_("folds; 10 by default"))
    add("--seed", type=int, default=0, metavar="N", help=_("the seed of the folds and splits"))

    for command in (classify, evaluate):
        add = command.add_argument
        add("--test", nargs="+", default=[], metavar="FILE", help=_("labelled rows to test on"))
        add(
            "--test-class",
            nargs="+",
            action="extend",
            default=[],
            metavar="LABEL=CLASS",
            help=_("which class a label of the test file is"),
        )
        rule = command.add_mutually_exclusive_group().add_argument
        rule(
            "--losses",
            nargs="+",
            metavar="ROW",
            help=_("decide by minimum risk; a row for each decision, such as 0,6 1,0"),
        )
        rule("--hold", metavar="CLASS=RATE", help=_("hold one class's error rate (Neyman–Pearson)"))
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
    add(
        "--shrinkage",
        type=float,
        default=0,
        metavar="S",
        help=_("from 0 to 1, towards the pooled variances"),
    )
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
        shrinkage=options.shrinkage,
    )
    tests = getattr(options, "test", ())
    study = Study(_opened(options.files), settings, _opened(tests))
    if options.rename:
        renames = {old: new or None for old, new in by_class(study, options.rename, "CLASS=NAME")}
        study = study.changed(cleaning=replace(settings.cleaning, renames=renames))
    study = _with_rule(study, options)
    if options.priors in (["empirical"], ["equal"]):
        return study.changed(priors=options.priors[0])
    given = by_class(study, options.priors, "CLASS=P")
    return study.changed(priors={name: numbers(text, "0.7", 1)[0] for name, text in given})


def _opened(words: Sequence[str]) -> tuple[File, ...]:
    """Windows leaves wildcards to the program."""
    paths = (
        [word] if os.path.exists(word) else sorted(glob.glob(word)) or [word] for word in words
    )
    return tuple(File.open(path) for found in paths for path in found)


def _with_rule(study: Study, options: argparse.Namespace) -> Study:
    if rows := getattr(options, "losses", None):
        classes = study.labelled.classes
        table = checked_losses([numbers(row, "0,6") for row in rows], classes).ravel().tolist()
        return study.changed(
            rule="risk", losses=dict(zip(product(classes, classes), table, strict=True))
        )
    if word := getattr(options, "hold", None):
        [(name, rate)] = by_class(study, [word], "CLASS=RATE")
        return study.changed(rule="hold", held=name, held_rate=numbers(rate, "RATE", 1)[0])
    return study


def lab_of(options: argparse.Namespace) -> Lab:
    if not 1 <= options.repeats <= MOST_REPEATS or options.seed < 0:
        raise Refusal("Give from 1 to {most} repeats, and a seed of 0 or more.", most=MOST_REPEATS)
    if options.folds < 2:
        raise Refusal(
            "Give a whole number from {least} to {most}.", least=2, most=_("the number of rows")
        )
    named = options.score in ("all", "training", "rest")
    return Lab(
        sizes=read_sizes(" ".join(options.sizes)),
        protocols=((options.split, options.score if named else "range"),),
        rows=None if named else read_range(options.score),
        repeats=options.repeats,
    )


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
