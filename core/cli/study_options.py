"""The options that several commands share: the data, the model, and how it is tested."""

from ..base.declared import choices_of
from ..base.language import _
from ..features.projections import Kind
from ..models.gaussian.learner import COVARIANCES
from ..models.methods import METHODS
from ..models.neighbours.learner import Reduction
from ..models.parzen.learner import WidthRule
from ..models.parzen.sums import Window
from ..models.prepared import Scale
from ..tables.layout.table import Layout
from .parser import Parser


def add_study(parser: Parser) -> None:
    parser.general.add_argument(
        "files", nargs="+", metavar="FILE", help=_("labelled tables, or one file for each class")
    )
    _add_data(parser)
    _add_model(parser)


def add_test_and_rule(parser: Parser) -> None:
    add = parser.general.add_argument
    add("--test", nargs="+", default=[], metavar="FILE", help=_("labelled rows to test on"))
    add(
        "--test-class",
        nargs="+",
        action="extend",
        default=[],
        metavar="LABEL=CLASS",
        help=_("which class a label of the test file is"),
    )
    rule = parser.general.add_mutually_exclusive_group().add_argument
    rule(
        "--losses",
        nargs="+",
        metavar="ROW",
        help=_("decide by minimum risk; a row for each decision, such as 0,6 1,0"),
    )
    rule("--hold", metavar="CLASS=RATE", help=_("hold one class's error rate (Neyman–Pearson)"))


def _add_data(parser: Parser) -> None:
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
        choices=choices_of(Layout),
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


def _add_model(parser: Parser) -> None:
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
    add("--window", choices=choices_of(Window), help=_("gaussian by default"))
    add("--width-rule", choices=choices_of(WidthRule), help=_("fixed (the default), or H / √N"))
    add("--k", type=int, metavar="K", help=_("neighbours; 5 by default"))
    add("--reduction", choices=choices_of(Reduction), help=_("edit or condense the rows that vote"))
    add("--components", type=int, metavar="M", help=_("of each class's mixture; 2 by default"))
    add("--iterations", type=int, metavar="N", help=_("stop EM after so many iterations"))
    add(
        "--alpha",
        type=float,
        metavar="A",
        help=_("added to each count of a category; 1 by default"),
    )
    add("--log", nargs="+", metavar="COL", help=_("take the logarithm of these features"))
    add("--scale", choices=choices_of(Scale), help=_("standard gives each feature mean 0 and SD 1"))
    add("--project", choices=choices_of(Kind), help=_("project the features, after any scale"))
    add("--rank", type=int, metavar="M", help=_("the number of axes that the projection keeps"))
