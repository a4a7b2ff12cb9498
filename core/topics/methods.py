"""What each method has fitted, and the transforms and categories around it."""

import math
from collections.abc import Sequence

import numpy as np

from ..analysis import sweeps
from ..analysis.classification import Classification
from ..analysis.discriminant import measured
from ..base.arrays import Floats
from ..base.display import digits_for, number, whole
from ..base.language import _
from ..features.logarithm import Logarithm
from ..features.projections import KIND_TITLES, Projected
from ..features.scale import Scaling
from ..models.categories import Factor
from ..models.gaussian.model import Gaussians
from ..models.logistic.learner import RIDGE, Linear
from ..models.mixture.learner import Mixtures
from ..models.neighbours.learner import REDUCTION_TITLES, Voters
from ..models.parzen.learner import Windows
from ..models.prepared import Combined, Prepared, core_of
from ..tables.titles import column_title
from .blocks import Blocks, Paragraph, Summary, Table
from .projections import loadings

Titles = Sequence[str]


def fitted(result: Classification, classes: Titles, features: Titles) -> Blocks:
    likelihoods = result.model.likelihoods
    numeric = [features[j] for j in result.data.sample.numeric]
    if isinstance(result.learner, Prepared):
        yield from _transforms(result, result.learner, numeric)
    if isinstance(likelihoods, Combined) and (projected := likelihoods.projection):
        numeric = list(projected.names)
    match core_of(likelihoods):
        case Gaussians() as gaussians:
            yield _gaussians(gaussians, classes, numeric, bool(result.mean_priors))
        case Windows() as windows:
            yield _windows(windows, classes)
        case Voters() as voters:
            yield from _voters(result, voters, classes)
        case Mixtures() as mixtures:
            yield from _mixtures(result, mixtures, classes, numeric)
        case Linear() as linear:
            yield from _linear(linear, classes, numeric)
    if isinstance(likelihoods, Combined) and (factors := likelihoods.factors):
        yield from _factors(factors, classes, features)


def _transforms(result: Classification, learner: Prepared, features: Titles) -> Blocks:
    maps = learner.numbers(result.data.sample)[0]
    for one in maps:
        if isinstance(one, Logarithm):
            names = [*map(column_title, one.names)]
            yield Paragraph(_("The natural logarithm is taken of {features}.", features=names))
        elif isinstance(one, Scaling):
            rows = [[name, number(m), number(s)] for name, m, s in zip(features, *one, strict=True)]
            header = [_("Feature"), _("Mean"), _("Standard deviation")]
            yield Table(_("Each feature is standardised with these"), Summary(header, rows))
        elif isinstance(one, Projected) and learner.projection:
            title = KIND_TITLES[learner.projection.kind]
            yield Paragraph(
                _("The features are projected: {kind}, rank {rank}.", kind=title, rank=one.rank)
            )
            yield loadings(measured(result.study), one)
    if maps and not result.gaussians:
        yield Paragraph(_("The figures below are of the transformed features."), "note")


def _gaussians(gaussians: Gaussians, classes: Titles, features: Titles, bayesian: bool) -> Table:
    rows = [
        [name, *cells]
        for name, mean, matrix in zip(classes, gaussians.means, gaussians.covariances, strict=True)
        for cells in _moment_rows(features, mean, matrix)
    ]
    header = [_("Class"), _("Feature"), _("Posterior mean") if bayesian else _("Mean")]
    caption = (
        _("Posterior means and predictive covariances") if bayesian else _("Means and covariances")
    )
    return Table(caption, Summary([*header, *_covariance_titles(features)], rows, 2))


def _moment_rows(features: Titles, mean: Floats, matrix: Floats) -> list[list[str]]:
    return [
        [feature, number(mean[j], digits_for(mean[j], row[j] ** 0.5)), *map(number, row)]
        for j, (feature, row) in enumerate(zip(features, matrix, strict=True))
    ]


def _covariance_titles(features: Titles) -> list[str]:
    """Each feature's title starts with its symbol."""
    return [_("Covariance with {x}", x=title.partition(" ")[0]) for title in features]


def _windows(windows: Windows, classes: Titles) -> Table:
    shape = _("A cube of edge h") if windows.learner.window == "box" else _("Gaussian, with SD h")
    widths = zip(classes, windows.class_widths, strict=True)
    rows = [[name, shape, number(h)] for name, h in widths]
    return Table(_("Windows"), Summary([_("Class"), _("Window"), "h"], rows, 2))


def _voters(result: Classification, voters: Voters, classes: Titles) -> Blocks:
    settings = result.study.settings
    if settings.reduction == "none":
        yield Paragraph(_("k is {k}. Every row that is as near as the k-th votes too.", k=voters.k))
        return
    if settings.reduction != "condense":
        yield Paragraph(
            _("Editing drops each row that its {k} nearest neighbours vote down.", k=settings.k)
        )
    if settings.reduction != "edit":
        yield Paragraph(
            _("Condensing keeps only the rows that are needed to get the others right.")
        )
    yield Paragraph(_("Then the one nearest row that is kept decides."))
    counts = zip(classes, result.data.counts, voters.search.counts.sum(axis=1), strict=True)
    rows = [[name, whole(count), whole(kept)] for name, count, kept in counts]
    header = [_("Class"), _("Rows"), _("Kept rows")]
    yield Table(str(REDUCTION_TITLES[settings.reduction]), Summary(header, rows))


def _mixtures(
    result: Classification, mixtures: Mixtures, classes: Titles, features: Titles
) -> Blocks:
    if (steps := result.study.settings.iterations) is not None:
        yield Paragraph(_("EM is stopped after {count} iterations.", count=steps))
    rows = [
        [name, whole(place), feature, number(weight, 4), *cells]
        for name, own in zip(classes, mixtures.classes, strict=True)
        for place, (weight, mean, matrix) in enumerate(zip(*own, strict=True), 1)
        for feature, *cells in _moment_rows(features, mean, matrix)
    ]
    header = [_("Class"), _("Component"), _("Feature"), _("Weight"), _("Mean")]
    yield Table(_("Components"), Summary([*header, *_covariance_titles(features)], rows, 3))

    rows, scores = [], sweeps.component_scores(result)
    for count, found in scores.items():
        cells = [(number(one.log_likelihood, 7), number(one.bic, 7)) for one in found]
        collapsed = [name for name, one in zip(classes, found, strict=True) if one.collapsed]
        best = [
            name
            for index, name in enumerate(classes)
            if count
            == min(scores, key=lambda m: (scores[m][index].collapsed, scores[m][index].bic))
        ]
        remarks = [_("Least BIC for {names}.", names=best)] if best else []
        if collapsed:
            remarks.append(_("A component has shrunk onto a few rows in {names}.", names=collapsed))
        rows.append([whole(count), *(cell for pair in cells for cell in pair), " ".join(remarks)])
    header = [f"{name}\n{title}" for name in classes for title in (_("Log-likelihood"), "BIC")]
    summary = Summary([_("Components"), *header, _("Remark")], rows, remark=True)
    yield Table(_("The fit by number of components"), summary)
    yield Paragraph(
        _("BIC is −2 ln L + (free parameters) · ln N. The smaller, the better."), "note"
    )


def _linear(linear: Linear, classes: Titles, features: Titles) -> Blocks:
    if linear.ridged:
        yield Paragraph(
            _(
                "A plane separates some of the classes completely, so maximum likelihood has no "
                "finite answer. A ridge penalty of λ = {ridge} on the standardised slopes is used, "
                "and there are no standard errors.",
                ridge=RIDGE,
            )
        )
    rows = []
    for name, values, errors in zip(
        classes[1:], linear.coefficients, linear.standard_errors, strict=True
    ):
        for term, value, error in zip([_("Intercept"), *features], values, errors, strict=True):
            p_value = math.erfc(abs(value / error) / 2**0.5)
            tested = [number(error, 5), number(value / error, 4), number(p_value, 3)]
            odds = number(np.exp(min(value, 700)), digits_for(1, abs(value) or 1, 5))
            rows.append([name, term, number(value, 8), *([] if linear.ridged else tested), odds])
    tests = [] if linear.ridged else [_("Standard error"), "z", "p"]
    header = [_("Class"), _("Term"), _("Coefficient"), *tests, _("Odds ratio")]
    yield Table(_("Log odds against {first}", first=classes[0]), Summary(header, rows, 2))


def _factors(factors: Sequence[Factor], classes: Titles, features: Titles) -> Blocks:
    yield Paragraph(
        _(
            "Each category is taken to be independent of all other features, given the class. "
            "Its counts are smoothed with α = {alpha}.",
            alpha=number(factors[0].alpha),
        )
    )
    rows = [
        [
            features[factor.column],
            level,
            *map(whole, factor.counts[:, place]),
            *(number(share, 4) for share in factor.probabilities[:, place]),
        ]
        for factor in factors
        for place, level in enumerate(factor.levels)
    ]
    header = [f"{name}\n{title}" for title in (_("Rows"), _("Probability")) for name in classes]
    yield Table(
        _("Conditional probabilities"), Summary([_("Feature"), _("Level"), *header], rows, 2)
    )
