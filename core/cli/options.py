"""The commands, and the options of each."""

import argparse
import re
from collections.abc import Sequence

from ..analysis.training_size import SPLITS
from ..base.declared import choices_of
from ..base.language import LANGUAGES, _
from ..tables.limits import USUAL_TOTAL_MB
from ..work.settings import Section, Settings
from .parser import Parser
from .study_options import add_study, add_test_and_rule


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="bayeslab",
        description=_(
            "Bayes classification. Without a command, starts the dashboard and passes "
            "options such as --server.port to Streamlit."
        ),
    )
    _language(parser)
    commands = parser.add_subparsers(title=_("commands"), dest="command", required=True)
    usual = (add_study, add_test_and_rule, _json)
    for name, summary, parts in (
        ("estimate", _("estimate each class's mean and variance"), (add_study, _json, _beliefs)),
        (
            "classify",
            _("fit the classifier and classify points"),
            (*usual, _points, _export, _force),
        ),
        ("evaluate", _("estimate the classifier's error"), (*usual, _training_size, _folds)),
        ("features", _("projections, and discriminant analysis"), (*usual, _points)),
        ("compare", _("compare methods on the same rows and folds"), (*usual, _methods, _folds)),
        (
            "report",
            _("write a report from data files or saved work"),
            (*usual, _report, _force, _beliefs, _points),
        ),
        ("assign", _("set a lab, with a sample for each student"), (*usual, _assign)),
        ("mark", _("mark a class's answers"), (_json, _mark, _force)),
        ("classroom", _("serve the dashboard to a class, within safe limits"), (_classroom,)),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        for add_part in (_language, *parts):
            add_part(command)
    return parser


def _language(parser: Parser) -> None:
    parser.general.add_argument("--lang", choices=LANGUAGES, help=_("the language of the output"))


def _json(parser: Parser) -> None:
    parser.general.add_argument(
        "--json", action="store_true", help=_("print JSON instead of tables")
    )


def _force(parser: Parser) -> None:
    parser.general.add_argument(
        "--force", action="store_true", help=_("replace a file that BayesLab did not write")
    )


def _points(parser: Parser) -> None:
    parser.general.add_argument(
        "--point", action="append", default=[], metavar="X,Y", help=_("a point to classify")
    )


def _export(parser: Parser) -> None:
    parser.general.add_argument(
        "--export", metavar="OUT", help=_("write the model as an .xlsx workbook or a .py function")
    )


def _folds(parser: Parser) -> None:
    parser.general.add_argument(
        "--folds", type=int, default=Settings().folds, metavar="K", help=_("folds; 10 by default")
    )


def _methods(parser: Parser) -> None:
    parser.general.add_argument(
        "--methods",
        nargs="+",
        action="extend",
        default=[],
        metavar="METHOD",
        help=_("such as gaussian knn:k=5,scale=standard; by default the usual ones"),
    )


def _beliefs(parser: Parser) -> None:
    add = parser.general.add_argument
    add("--feature", metavar="COL", help=_("the column to estimate"))
    add(
        "--prior",
        action="append",
        default=[],
        metavar="CLASS=MEAN,VARIANCE",
        help=_("a class's prior for the mean; by default the pooled mean and variance"),
    )
    add(
        "--known-variance",
        metavar="V",
        help=_("the variance taken as known; by default each class's own"),
    )


def _training_size(parser: Parser) -> None:
    add = parser.general.add_argument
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
        help=_("test all (the default), training, rest, test, or a range such as 26-50"),
    )
    add(
        "--repeats",
        type=int,
        metavar="N",
        help=_("random splits; by default 200, or fewer for a slow method on many rows"),
    )


def _report(parser: Parser) -> None:
    add = parser.general.add_argument
    add("-o", "--output", required=True, metavar="OUT", help=_("an .html, .xlsx or .py file"))
    add("--preset", choices=["survey", "iris"], help=_("a lab's sections and handout values"))
    add(
        "--sections",
        nargs="+",
        choices=choices_of(Section),
        metavar="NAME",
        help=", ".join(choices_of(Section)),
    )
    add("--title", metavar="TEXT", help=_("the report's title"))
    add("--names", metavar="TEXT", help=_("the line under the title"))


def _assign(parser: Parser) -> None:
    add = parser.general.add_argument
    add("--roster", required=True, metavar="FILE", help=_("a sheet with the students' ids"))
    add("--rows", type=int, default=60, metavar="N", help=_("rows for each student; 60 by default"))
    add(
        "--ask",
        nargs="+",
        action="extend",
        default=[],
        metavar="QUANTITY",
        help=_("such as mean:CLASS:FEATURE, posterior:CLASS:X,Y or error:training"),
    )
    add("--preset", choices=["survey", "iris"], help=_("a lab's questions and handout values"))
    add("-o", "--output", required=True, metavar="FOLDER", help=_("a folder, or a .zip file"))
    add("--same-file", action="store_true", help=_("give everyone the same sample"))
    add("--test-rows", type=int, default=0, metavar="N", help=_("add a test file of so many rows"))
    add(
        "--unlabelled", action="store_true", help=_("keep the test file's labels from the students")
    )
    add(
        "--digits",
        type=int,
        default=3,
        metavar="N",
        help=_("the significant digits that an answer needs; 3 by default"),
    )
    add("--title", metavar="TEXT", help=_("the question sheet's title"))


def _mark(parser: Parser) -> None:
    add = parser.general.add_argument
    add("folder", metavar="FOLDER", help=_("the lab's folder, ZIP file or key"))
    add("answers", nargs="+", metavar="ANSWERS", help=_("sheets of answers, or a folder of them"))
    add("-o", "--output", metavar="MARKS.xlsx", help=_("write the marks as Excel"))
    add("--feedback", metavar="OUT.zip", help=_("write a text file for each student"))
    for option, form, text in (
        ("--points", "QUESTION=POINTS", _("a question's name or number; 1 point by default")),
        ("--credit", "[CAUSE=]SHARE", _("what a cause earns, from 0 to 1; 0.5 by default")),
        ("--override", "ID:QUESTION=POINTS", _("set one mark yourself")),
    ):
        add(option, nargs="+", action="extend", default=[], metavar=form, help=text)


def _classroom(parser: Parser) -> None:
    add = parser.general.add_argument
    add("--address", metavar="ADDRESS", help=_("this computer's address; by default it is found"))
    add("--port", "--server.port", type=int, default=8501, metavar="N", help=_("8501 by default"))
    for option, usual, text in (
        ("--visitor-memory", 200, _("for each visitor; 200 by default")),
        ("--total-memory", USUAL_TOTAL_MB, _("for all visitors; 1200 by default")),
    ):
        add(option, type=int, default=usual, metavar="MB", help=text)


def join_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take the value in `--point -1,2` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and re.match(r"-\.?\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
