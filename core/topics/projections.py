"""Projections: Fisher's method worked in full, the K-L transforms, and the error by rank."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from ..analysis.discriminant import (
    THRESHOLD_TITLES,
    FisherLine,
    Measured,
    errors_by_rank,
    fisher_lines,
    measured,
)
from ..base.arrays import Floats
from ..base.display import number, percent, whole
from ..base.language import Refusal, Text, _
from ..base.progress import each
from ..features.projections import KIND_TITLES, Kind, Projected
from ..figures.projections import axes_on_scatter, projected_rows, rank_curves, scree
from ..models.gaussian.learner import divisor
from ..models.methods import METHODS
from ..stats.rates import Errors
from ..tables.cleaning.holdout import true_codes
from ..tables.export import Rows
from ..tables.titles import class_title, column_title
from ..work.study import Study
from .blocks import Blocks, Figure, Formula, Heading, Paragraph, Summary, Table, Working, first_rows
from .data import plain_summary
from .rates import error_rate

MOST_WRITTEN_FEATURES = 12  # in a matrix
MOST_WRITTEN_AXES = 10
MOST_LISTED_ROWS = 10
ABOUT: dict[Kind, Text] = {
    "pca": Text(
        "The axes are the eigenvectors of the covariance of all rows, whatever their class."
    ),
    "within": Text(
        "The axes are the eigenvectors u of S_w, ranked by J = uᵀS_b u / λ. Both matrices weigh "
        "the classes by their priors."
    ),
    "whitened": Text(
        "S_w is whitened, and the axes are then the eigenvectors of S_b. Both matrices weigh the "
        "classes by their priors."
    ),
    "fisher": Text(
        "The axes are the eigenvectors of S_w⁻¹S_b, scaled to a pooled variance of 1 within the "
        "classes."
    ),
}
FISHER_FORMULAS = (
    r"S_w = S_1 + S_2, \quad S_b = (m_1 - m_2){(m_1 - m_2)}^\top, \quad w = S_w^{-1}(m_1 - m_2)",
    r"y_0 = \frac{\bar y_1 + \bar y_2}2, \quad "
    r"y_0 = \frac{N_1 \bar y_1 + N_2 \bar y_2}{N_1 + N_2}",
    r"y_0 = \frac{\bar y_1 + \bar y_2}2 - \frac{\ln (P(\omega_1) / P(\omega_2))}{N_1 + N_2%s}",
)


def feature_names(numbers: Measured) -> list[str]:
    return [column_title(numbers.sample.name(j)) for j in numbers.sample.numeric]


def transformed(numbers: Measured) -> Blocks:
    """What a reader must know before any figure of these features."""
    if numbers.study.settings.scale != "none":
        yield Paragraph(_("The features are standardised first."), "note")
    if numbers.study.dataset.levels:
        yield Paragraph(_("Categories play no part here."), "note")


def matrix_table(
    caption: str, rows: Sequence[str], columns: Sequence[str], values: Floats, digits: int = 6
) -> Table:
    body = [
        [name, *(number(value, digits) for value in row)]
        for name, row in zip(rows, values, strict=True)
    ]
    return Table(caption, Summary(["", *columns], body))


def fisher(study: Study) -> Blocks:
    numbers = measured(study)
    yield from transformed(numbers)
    try:
        lines = fisher_lines(study)
    except Refusal as refusal:
        yield Paragraph(str(refusal))
        return
    formulas = [
        *FISHER_FORMULAS[:-1],
        FISHER_FORMULAS[-1] % (" - 2" if study.settings.ddof else ""),
    ]
    yield Working(lambda: map(Formula, formulas))
    for one in lines:
        yield from _fisher_line(numbers, one)


def _fisher_line(numbers: Measured, found: FisherLine) -> Blocks:
    data, features = numbers.study.dataset, feature_names(numbers)
    first, second = (class_title(data.classes[index]) for index in found.classes)
    yield Heading(_("{first} against {second}", first=first, second=second))
    if len(features) <= MOST_WRITTEN_FEATURES:
        yield matrix_table(_("Within-class scatter S_w"), features, features, found.within, 7)
        between = np.outer(found.gap, found.gap)
        yield matrix_table(_("Between-class scatter S_b"), features, features, between, 7)
    means = numbers.sample.moments.means[list(found.classes)]
    columns = [f"m₁ {first}", f"m₂ {second}", "w = S_w⁻¹(m₁ − m₂)", "w / |w|"]
    values = np.column_stack([*means, found.w, found.w / found.length])
    yield matrix_table(_("Fisher's direction"), features, columns, values, 7)
    yield Paragraph(
        _(
            "The projected means are {high} and {low}, and J(w) is {criterion}. A row is {first} "
            "if wᵀx reaches the threshold.",
            high=number(found.projected_means[0], 7),
            low=number(found.projected_means[1], 7),
            criterion=number(float(found.w @ found.gap)),
            first=first,
        )
    )
    sets = {_("Training rows"): (numbers.sample.rows, data.codes)}
    if (test := numbers.study.test) and np.isin(
        truth := true_codes(test, data), found.classes
    ).any():
        sets[_("Test rows")] = numbers.mapped(test.values), truth
    rows = [
        [str(THRESHOLD_TITLES[rule]), number(value, 7), number(value / found.length, 7)]
        + [error_rate(found.errors(rule, *one)) for one in sets.values()]
        for rule, value in found.thresholds.items()
    ]
    header = [_("Threshold"), _("For w"), _("For w / |w|"), *sets]
    yield Table(_("Thresholds and their errors"), Summary(header, rows))


def shown_kind(study: Study) -> Kind:
    """The projection whose axes are shown: the visitor's choice, or the model's own."""
    return study.settings.axes or study.settings.project or "pca"


def axes(study: Study) -> Blocks:
    numbers, kind = measured(study), shown_kind(study)
    found = numbers.projected(kind)
    about = str(ABOUT[kind])
    if kind == "pca" and study.settings.scale != "none":
        about += " " + _("That is the correlation matrix here.")
    elif kind != "fisher":
        about += " " + _("Covariances divide by {divisor}.", divisor=divisor(study.settings.ddof))
    yield Paragraph(about, "note")
    yield from transformed(numbers)
    every = found._replace(rank=len(found.axes))
    merits = [found.merits] if kind == "within" else []
    figures = zip(
        every.names, found.eigenvalues, found.shares, found.shares.cumsum(), *merits, strict=True
    )
    rows = [
        [name, *(number(v, 8) for v in (value, *merit)), percent(share), percent(total)]
        for name, value, share, total, *merit in figures
    ]
    header = [
        _("Axis"),
        _("Eigenvalue"),
        *["J"] * len(merits),
        _("Share explained"),
        _("Cumulative share"),
    ]
    yield Table(f"{KIND_TITLES[kind]}", Summary(header, rows))
    yield Figure(_("Scree plot"), partial(scree, found), 240, "beside")
    yield loadings(numbers, every._replace(rank=min(every.rank, MOST_WRITTEN_AXES)))
    if len(numbers.sample.numeric) > 1:
        yield Figure(
            _("The axes on the scatter"), partial(axes_on_scatter, numbers, found), 340, "tall"
        )
    yield Figure(_("The projected rows"), partial(projected_rows, numbers, found), 340, "tall")
    whole_table = partial(scores, numbers, kind)
    first = plain_summary(islice(whole_table(), MOST_LISTED_ROWS + 2))._replace(text_columns=2)
    yield from first_rows(_("The projected rows"), first, MOST_LISTED_ROWS, whole_table)


def loadings(numbers: Measured, found: Projected) -> Table:
    values = np.column_stack([found.centre, found.axes[: found.rank].T])
    return matrix_table(
        _("Loadings"), feature_names(numbers), [_("Centre"), *found.names], values, 7
    )


def scores(numbers: Measured, kind: Kind) -> Rows:
    """A header, and each row's place on the first axes."""
    found, data = numbers.projected(kind), numbers.study.dataset
    found = found._replace(rank=min(len(found.axes), MOST_WRITTEN_AXES))
    yield [_("Row"), _("Class"), *found.names]
    for row, code, values in zip(
        data.table.rows[data.used], data.codes, numbers.sample.rows, strict=True
    ):
        yield [int(row), data.classes[code], *found.apply(values).tolist()]


def by_rank(study: Study) -> Blocks:
    wanted: list[Kind] = ["fisher", "pca", shown_kind(study)]
    kinds = list(dict.fromkeys(wanted))
    curves = {str(KIND_TITLES[kind]): errors_by_rank(study, kind) for kind in each(kinds)}
    [plain] = errors_by_rank(study, None).values()
    about = _(
        "The error of {method} in {folds} folds. Each fold fits the projection again, without the "
        "rows that it is tested on.",
        method=METHODS[study.settings.method].title,
        folds=min(study.settings.folds, len(study.dataset.used)),
    )
    yield Paragraph(about, "note")

    def cell(errors: Errors | Text | None) -> str:
        return percent(errors.rate) if isinstance(errors, Errors) else "—"

    ranks = sorted({rank for errors in curves.values() for rank in errors})
    rows = [
        [whole(rank), *(cell(errors.get(rank)) for errors in curves.values())] for rank in ranks
    ]
    rows.append([_("No projection"), *[cell(plain)] * len(curves)])
    yield Figure(_("Error against rank"), partial(rank_curves, curves, plain), 300)
    yield Table(_("Error against rank"), Summary([_("Rank"), *curves], rows))
    reasons = (
        e
        for errors in (*curves.values(), {0: plain})
        for e in errors.values()
        if isinstance(e, Text)
    )
    for reason in list(dict.fromkeys(one.render(remedy=False) for one in reasons))[:3]:
        yield Paragraph(reason, "note")
