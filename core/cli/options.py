"""The command's options."""

import argparse
import re
from collections.abc import Sequence
from typing import get_args

from ..analysis.training_size import SPLITS
from ..base.language import LANGUAGES, _
from ..features.projections import Kind
from ..models.gaussian.learner import COVARIANCES
from ..models.methods import METHODS
from ..models.neighbours.learner import Reduction
from ..models.parzen.learner import WidthRule
from ..models.parzen.sums import Window
from ..models.prepared import Scale
from ..tables.layout.table import Layout
from ..tables.limits import USUAL_TOTAL_MB
from ..work.settings import Section, Settings
from .parser import Parser


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="bayeslab",
        description=_(
            "Bayes classification. Without a command, starts the dashboard and passes "
            "options such as --server.port to Streamlit."
        ),
    )
    parser.general.add_argument("--lang", choices=LANGUAGES, help=_("the language of the output"))
    commands = parser.add_subparsers(title=_("commands"), dest="command", required=True)

    estimate = _command(commands, "estimate", _("estimate each class's mean and variance"))
    classify = _command(commands, "classify", _("fit the classifier and classify points"))
    evaluate = _command(commands, "evaluate", _("estimate the classifier's error"))
    add = evaluate.general.add_argument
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
        help=_("random splits; by default 200, or fewer above 50,000 rows"),
    )

    features = _command(commands, "features", _("projections, and discriminant analysis"))
    add = classify.general.add_argument
    add("--export", metavar="OUT", help=_("write the model as an .xlsx workbook or a .py function"))
    add("--force", action="store_true", help=_("replace a file that BayesLab did not write"))

    compare = _command(commands, "compare", _("compare methods on the same rows and folds"))
    compare.general.add_argument(
        "--methods",
        nargs="+",
        action="extend",
        default=[],
        metavar="METHOD",
        help=_("such as gaussian knn:k=5,scale=standard; by default the usual ones"),
    )
    for command in (evaluate, compare):
        add = command.general.add_argument
        add(
            "--folds",
            type=int,
            default=Settings().folds,
            metavar="K",
            help=_("folds; 10 by default"),
        )

    report = _command(commands, "report", _("write a report from data files or saved work"))
    add = report.general.add_argument
    add("-o", "--output", required=True, metavar="OUT", help=_("an .html, .xlsx or .py file"))
    add("--force", action="store_true", help=_("replace a file that BayesLab did not write"))
    add("--preset", choices=["survey", "iris"], help=_("a lab's sections and handout values"))
    add(
        "--sections",
        nargs="+",
        choices=get_args(Section),
        metavar="NAME",
        help=", ".join(get_args(Section)),
    )
    add("--title", metavar="TEXT", help=_("the report's title"))
    add("--names", metavar="TEXT", help=_("the line under the title"))

    assign = _command(commands, "assign", _("set a lab, with a sample for each student"))
    _assign_options(assign)
    _mark_options(commands)
    _classroom_options(commands)

    for command in (estimate, report):
        add = command.general.add_argument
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
    for command in (classify, features, report):
        command.general.add_argument(
            "--point", action="append", default=[], metavar="X,Y", help=_("a point to classify")
        )
    for command in (classify, evaluate, features, compare, report, assign):
        add = command.general.add_argument
        add("--test", nargs="+", default=[], metavar="FILE", help=_("labelled rows to test on"))
        add(
            "--test-class",
            nargs="+",
            action="extend",
            default=[],
            metavar="LABEL=CLASS",
            help=_("which class a label of the test file is"),
        )
        rule = command.general.add_mutually_exclusive_group().add_argument
        rule(
            "--losses",
            nargs="+",
            metavar="ROW",
            help=_("decide by minimum risk; a row for each decision, such as 0,6 1,0"),
        )
        rule("--hold", metavar="CLASS=RATE", help=_("hold one class's error rate (Neyman–Pearson)"))
    return parser


def _assign_options(parser: Parser) -> None:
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


def _mark_options(commands: "argparse._SubParsersAction[Parser]") -> None:
    add = _bare_command(commands, "mark", _("mark a class's answers")).general.add_argument
    add("folder", metavar="FOLDER", help=_("the lab's folder, ZIP file or key"))
    add("answers", nargs="+", metavar="ANSWERS", help=_("sheets of answers, or a folder of them"))
    add("-o", "--output", metavar="MARKS.xlsx", help=_("write the marks as Excel"))
    add("--feedback", metavar="OUT.zip", help=_("write a text file for each student"))
    add("--force", action="store_true", help=_("replace a file that BayesLab did not write"))
    for option, form, text in (
        ("--points", "QUESTION=POINTS", _("a question's name or number; 1 point by default")),
        ("--credit", "[CAUSE=]SHARE", _("what a cause earns, from 0 to 1; 0.5 by default")),
        ("--override", "ID:QUESTION=POINTS", _("set one mark yourself")),
    ):
        add(option, nargs="+", action="extend", default=[], metavar=form, help=text)


def _classroom_options(commands: "argparse._SubParsersAction[Parser]") -> None:
    summary = _("serve the dashboard to a class, within safe limits")
    add = commands.add_parser("classroom", help=summary, description=summary).general.add_argument
    add("--lang", choices=LANGUAGES, help=_("the language of the output"))
    add("--address", metavar="ADDRESS", help=_("this computer's address; by default it is found"))
    add("--port", "--server.port", type=int, default=8501, metavar="N", help=_("8501 by default"))
    for option, usual, text in (
        ("--visitor-memory", 200, _("for each visitor; 200 by default")),
        ("--total-memory", USUAL_TOTAL_MB, _("for all visitors; 1200 by default")),
    ):
        add(option, type=int, default=usual, metavar="MB", help=text)


def _bare_command(
    commands: "argparse._SubParsersAction[Parser]", name: str, summary: str
) -> Parser:
    parser = commands.add_parser(name, help=summary, description=summary)
    add = parser.general.add_argument
    add("--json", action="store_true", help=_("print JSON instead of tables"))
    add("--lang", choices=LANGUAGES, help=_("the language of the output"))
    return parser


def _command(commands: "argparse._SubParsersAction[Parser]", name: str, summary: str) -> Parser:
    parser = _bare_command(commands, name, summary)
    parser.general.add_argument(
        "files", nargs="+", metavar="FILE", help=_("labelled tables, or one file for each class")
    )

    data = parser.add_argument_group(_("data (COL is a header or a position from 1)"))
    add = data.add_argument
    add("--label", metavar="COL", help=_("the class column"))
    add("--features", nargs="+", default=[], metavar="COL", help=_("the feature columns, or all"))
    add("--categories", nargs="+", metavar="COL", help=_("columns whose numbers are only codes"))
    add("--sheet", metavar="NAME", help=_("the sheet to read, or * for all"))
    add("--header-row", type=int, metavar="N", help=_("the header's row, or 0 for none"))
    add("--decimal", choices=["point", "comma"], help=_("the decimal mark, where it is unclear"))
    add("--encoding", metavar="NAME", help=_("of text that is not Unicode, such as big5 or cp1250"))
    add(
        "--layout",
        choices=get_args(Layout),
        help=_("one sample a row, one a column, or a block of columns for each class"),
    )
    add(
        "--missing",
        nargs="+",
        action="extend",
        default=[],
        metavar="COL=CODE",
        help=_("a code that stands for a missing value, such as age=99"),
    )
    wild = data.add_mutually_exclusive_group().add_argument
    wild(
        "--keep-wild",
        action="store_true",
        help=_("also keep wild body measurements, and codes such as -999"),
    )
    wild(
        "--drop-wild",
        action="store_true",
        help=_("leave out every value that is far from the rest of its class"),
    )
    add("--drop-hidden", action="store_true", help=_("leave out rows that the file hides"))
    split = data.add_mutually_exclusive_group().add_argument
    split(
        "--test-where",
        metavar="COL=VALUE",
        help=_("set these rows aside for testing; also with <, <=, > or >=; or none"),
    )
    split(
        "--test-share",
        type=float,
        metavar="S",
        help=_("set aside this share of each class, such as 0.3"),
    )
    add("--seed", type=int, metavar="N", help=_("the seed of the test share, folds and splits"))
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
    add("--method", choices=METHODS, help=_("gaussian by default"))
    add(
        "--priors",
        nargs="+",
        metavar="P",
        help=_("empirical (the default), equal, or CLASS=P for each class"),
    )
    add("--covariance", choices=COVARIANCES, help=_("full by default"))
    add("--ddof", type=int, choices=[0, 1], help=_("divide by N (0) or by N − 1 (1)"))
    add(
        "--shrinkage",
        type=float,
        metavar="S",
        help=_("from 0 to 1, towards the pooled variances"),
    )
    add("--width", type=float, metavar="H", help=_("of Parzen's window; by default Scott's rule"))
    add("--window", choices=get_args(Window), help=_("gaussian by default"))
    add("--width-rule", choices=get_args(WidthRule), help=_("fixed (the default), or H / √N"))
    add("--k", type=int, metavar="K", help=_("neighbours; 5 by default"))
    add("--reduction", choices=get_args(Reduction), help=_("edit or condense the rows that vote"))
    add("--components", type=int, metavar="M", help=_("of each class's mixture; 2 by default"))
    add("--iterations", type=int, metavar="N", help=_("stop EM after so many iterations"))
    add(
        "--alpha",
        type=float,
        metavar="A",
        help=_("added to each count of a category; 1 by default"),
    )
    add("--log", nargs="+", metavar="COL", help=_("take the logarithm of these features"))
    add("--scale", choices=get_args(Scale), help=_("standard gives each feature mean 0 and SD 1"))
    add("--project", choices=get_args(Kind), help=_("project the features, after any scale"))
    add("--rank", type=int, metavar="M", help=_("the number of axes that the projection keeps"))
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
