"""Results -> tables of text, the same ones for pages and the command."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from .classification import Classification
from .display import (
    Joined,
    Shown,
    class_title,
    column_title,
    digits_for,
    joined,
    number,
    percent,
    whole,
)
from .estimation import Estimate
from .language import Text, _
from .settings import Point, Rule
from .stats.arrays import Floats
from .stats.boundary import Shape
from .stats.model import ATYPICAL_BELOW
from .stats.rates import Errors
from .stats.recipe import Covariance
from .tables.cleaning.dataset import Note


class Summary(NamedTuple):
    header: Sequence[str]
    rows: Sequence[
        Sequence[str]
    ]  # a cell may have several lines; a short row's last one spans the rest
    text_columns: int = 1  # this many leading columns are words; the rest are numbers
    remark: bool = False  # whether the last column is words too

    def is_text(self, row: Sequence[str], column: int) -> bool:
        last = column == len(row) - 1 and (self.remark or len(row) < len(self.header))
        return last or column < self.text_columns


def html_table(summary: Summary) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        parts = []
        for j, cell in enumerate(cells):
            kind = "text" if summary.is_text(cells, j) else "number"
            span = len(summary.header) - j if j == len(cells) - 1 else 1
            parts.append(f'<{tag} class="{kind}" colspan="{span}">{escape(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(row("td", cells) for cells in summary.rows)
    return f"<table><thead>{row('th', summary.header)}</thead><tbody>{body}</tbody></table>"


COVARIANCE_TITLES: dict[Covariance, Text] = {
    "full": Text("Full"),
    "shared": Text("Shared"),
    "diagonal": Text("Diagonal (naive Bayes)"),
    "spherical": Text("Spherical"),
}
FAR_FROM_ALL = Text("far from every class")
RULE_TITLES: dict[Rule, Text] = {
    "error": Text("Minimum error"),
    "risk": Text("Minimum risk"),
    "hold": Text("Neyman–Pearson"),
}


def divisor(ddof: int) -> str:
    return "N − 1" if ddof else "N"


def interval(template: str, low: Shown, high: Shown) -> Joined:
    return joined(template, {_("from"): low, _("to"): high})


def notes(entries: Iterable[Note], with_file: bool) -> Summary:
    header = [_("File"), _("Row"), _("Column"), _("Value"), _("Reason")]
    rows = [
        [
            note.place,
            whole(note.row, grouped=False),
            column_title(note.column) or _("(whole row)"),
            note.value,
            str(note.reason),
        ][not with_file :]
        for note in entries
    ]
    return Summary(header[not with_file :], rows, len(header))


def likelihood_estimates(estimates: Mapping[str, Sequence[Estimate]], ddof: int) -> Summary:
    header = [_("Feature"), _("Class"), _("Rows"), _("Mean")]
    header += [_("Variance (÷ {divisor})", divisor=divisor(ddof)), _("Standard deviation")]
    rows = [
        [
            column_title(feature),
            class_title(e.name),
            whole(len(e.values)),
            number(e.mean, digits_for(e.mean, e.spread)),
            number(e.variance),
            number(e.variance**0.5),
        ]
        for feature, classes in estimates.items()
        for e in classes
    ]
    return Summary(header, rows, 2)


def bayesian_estimates(estimates: Mapping[str, Sequence[Estimate]]) -> Summary:
    header = [_("Feature"), _("Class"), _("Prior mean μ₀"), _("Prior variance σ₀²")]
    header += [
        _("Known variance σ²"),
        _("Rows used N"),
        _("Posterior mean"),
        _("Posterior variance"),
    ]
    header += [_("95% credible interval")]
    if any(e.unknown_variance for classes in estimates.values() for e in classes):
        header[4], header[7] = _("Variance guess s₀²"), _("Posterior scale²")
    rows = []
    for feature, classes in estimates.items():
        for e in classes:
            posterior = e.posterior()
            digits = digits_for(e.mean, e.spread)
            rows.append(
                [
                    column_title(feature),
                    class_title(e.name),
                    number(e.assumed.prior_mean, digits),
                    number(e.assumed.prior_variance),
                    number(e.assumed.known_variance),
                    whole(e.assumed.rows),
                    number(posterior.mean.item(), digits),
                    number(posterior.covariance.item()),
                    interval(
                        "[{}, {}]", *(number(x.item(), digits - 1) for x in posterior.interval())
                    ),
                ]
            )
    return Summary(header, rows, 2)


def bayesian_parts(estimates: Mapping[str, Sequence[Estimate]]) -> tuple[Summary, Summary]:
    """What is assumed, and what follows."""
    header, rows, *_kinds = bayesian_estimates(estimates)
    assumed, found = (
        Summary([*header[:2], *header[part]], [[*row[:2], *row[part]] for row in rows], 2)
        for part in (slice(2, 6), slice(6, None))
    )
    return assumed, found


def all_estimates(estimates: Mapping[str, Sequence[Estimate]], ddof: int) -> Summary:
    first, second = likelihood_estimates(estimates, ddof), bayesian_estimates(estimates)
    rows = [[*left, *right[2:]] for left, right in zip(first.rows, second.rows, strict=True)]
    return Summary([*first.header, *second.header[2:]], rows, 2)


def parameters(result: Classification) -> Summary:
    model, settings = result.model, result.study.settings
    header = [_("Class"), _("Rows"), _("Class prior")]
    if settings.bayesian:
        header += [_("Posterior mean"), _("Predictive covariance")]
    else:
        header += [_("Mean"), _("Covariance (÷ {divisor})", divisor=divisor(settings.ddof))]
    rows = [
        [
            class_title(name),
            whole(count),
            number(prior),
            "\n".join(map(number, mean, map(digits_for, mean, np.sqrt(covariance.diagonal())))),
            _matrix([[number(value) for value in row] for row in covariance]),
        ]
        for name, count, prior, mean, covariance in zip(
            result.data.classes,
            result.data.counts,
            model.priors,
            model.means,
            model.covariances,
            strict=True,
        )
    ]
    return Summary(header, rows)


def _matrix(cells: Sequence[Sequence[str]]) -> str:
    width = max(len(cell) for row in cells for cell in row)
    return "\n".join("  ".join(cell.rjust(width) for cell in row) for row in cells)


def point_cell(features: Sequence[str], point: Point) -> Joined:
    values = {name: number(value, 10) for name, value in zip(features, point, strict=False)}
    return joined(f"({', '.join(['{}'] * len(values))})", values)


def verdicts(result: Classification, points: Sequence[Point]) -> Summary:
    names = [class_title(name) for name in result.data.classes]
    header = [_("Point"), _("Class"), *(f"P({name} | x)" for name in names)]
    header += [_("Likelihood term"), _("Prior term")]
    rule = result.study.settings.rule
    header += {
        "error": [_("Flips below a prior of")],
        "risk": [f"R({name} | x)" for name in names],
    }.get(rule, [])
    header += [_("Typicality"), _("Remark")]
    rows = []
    for point in points:
        verdict = result.model.explain(point)
        [typicality] = result.model.typicality([point])
        reasons = {"error": [verdict.flip_prior], "risk": verdict.risks.tolist()}
        rows.append(
            [
                point_cell(result.data.features, point),
                names[verdict.winner],
                *map(number, verdict.posteriors),
                *(number(value, 4) for value in (*verdict[3:5], *reasons.get(rule, []))),
                number(typicality, 2),
                str(FAR_FROM_ALL) if typicality < ATYPICAL_BELOW else "",
            ]
        )
    if any(row[-1] for row in rows):
        return Summary(header, rows, 2, remark=True)
    return Summary(header[:-1], [row[:-1] for row in rows], 2)


def error_rate(errors: Errors) -> str:
    rate = percent(errors.errors / errors.n)
    return _("{errors} of {rows} ({rate})", errors=errors.errors, rows=errors.n, rate=rate)


def overlap(shared: int, rows: int) -> Text:
    return Text(
        "{shared:,} of the {rows:,} test rows equal a training row", shared=shared, rows=rows
    )


def tested_error(result: Classification) -> Text | None:
    """The test error never stands without the overlap, which would make it optimistic."""
    if (errors := result.test) is None:
        return None
    return Text(
        "Test error: {rate}; {overlap}.",
        rate=error_rate(errors),
        overlap=overlap(result.shared_rows, errors.n),
    )


SHAPE_NAMES: dict[Shape, Text] = {
    "line": Text("a straight line"),
    "two lines": Text("two straight lines"),
    "circle": Text("a circle"),
    "ellipse": Text("an ellipse"),
    "parabola": Text("a parabola"),
    "hyperbola": Text("a hyperbola"),
    "none": Text("none, since one class wins everywhere"),
}


def variables(features: Sequence[str], held: Floats) -> list[Text]:
    """How to read a boundary's equation."""
    x1, x2, *others = map(column_title, features)
    meaning = Text(
        "x₁ is {x1} and x₂ is {x2}. Where the expression is positive, the class named first is "
        "preferred.",
        x1=x1,
        x2=x2,
    )
    values = [f"{name} = {number(value)}" for name, value in zip(others, held, strict=True)]
    return [meaning, Text("This is the slice at {values}.", values=values)][: 1 + bool(values)]


def boundary_title(first: str, second: str, shape: Shape) -> Text:
    return Text(
        "Boundary between {first} and {second}: {shape}",
        first=first,
        second=second,
        shape=SHAPE_NAMES[shape],
    )
