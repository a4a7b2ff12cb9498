"""How far the classes lie apart, and the tables of a classical discriminant analysis."""

from contextlib import suppress

import numpy as np

from ..analysis.discriminant import Measured, has_own_covariances, measured
from ..analysis.edits import points_of
from ..analysis.normality import SIGNIFICANCE
from ..base.arrays import Floats
from ..base.display import number, percent, whole
from ..base.language import Refusal, _
from ..features.projections import Projected
from ..models.gaussian.learner import Gaussian
from ..stats import discriminant as tests
from ..stats.sample import Sample
from ..tables.titles import class_title
from ..work.study import Study
from .blocks import Blocks, Paragraph, Summary, Table
from .points import point_cell
from .projections import feature_names, matrix_table, transformed

NONE = "—"


def _figure(value: float, digits: int = 6) -> str:
    return number(value, digits) if np.isfinite(value) else NONE if np.isnan(value) else "∞"


def separability(study: Study) -> Blocks:
    """Of every measurement that can be chosen, by itself, and of the chosen features together."""
    chosen, rows, is_pair = measured(study), [], len(study.dataset.classes) == 2
    yield from transformed(chosen)
    for name in study.numeric(dict.fromkeys([*study.features, *study.all_measurements.features])):
        with suppress(Refusal):
            alone = measured(study.changed(features=(name,)))
            [(_lambda, test)] = tests.each_feature(alone.scatters)
            sign = np.sign(np.subtract(*alone.sample.moments.means[:2, 0]))
            value = sign * test.value**0.5 if is_pair else test.value
            cells = [_figure(value), _figure(test.p_value, 3), *_criteria(alone)]
            rows.append((np.nan_to_num(test.value), [*feature_names(alone), *cells]))
    body = [cells for _f, cells in sorted(rows, key=lambda row: -row[0])]
    if len(chosen.sample.numeric) > 1:
        body.insert(0, [_("The chosen features together"), "", "", *_criteria(chosen)])
    header = [_("Feature"), "t" if is_pair else "F", "p", "tr S_w⁻¹S_b", "tr S_b / tr S_w"]
    header += ["|S_w + S_b| / |S_w|", _("Bhattacharyya distance")]
    yield Table(_("Separability"), Summary(header, body))
    about = _(
        "The larger each figure, the further apart the classes lie. Each feature is judged on "
        "all rows that have it."
    )
    if not is_pair:
        about += " " + _("The Bhattacharyya distance is that of the closest pair of classes.")
    yield Paragraph(about, "note")


def _criteria(numbers: Measured) -> list[str]:
    scatters, sample = numbers.scatters, numbers.sample
    with np.errstate(divide="ignore", invalid="ignore"):
        figures = [np.nan, np.trace(scatters.between) / np.trace(scatters.within), np.nan, np.nan]
    with suppress(Refusal):
        numbers.require_regular()
        ratio = scatters.solve(scatters.between)
        figures[0], figures[2] = np.trace(ratio), np.linalg.det(np.eye(len(ratio)) + ratio)
        if has_own_covariances(sample):
            covariances = Gaussian(ddof=numbers.study.settings.ddof).covariances(sample.moments)
            figures[3] = tests.bhattacharyya_distances(sample.moments.means, covariances).min()
    return [_figure(float(figure)) for figure in figures]


def discriminant_analysis(study: Study) -> Blocks:
    numbers = measured(study)
    classes = [class_title(name) for name in study.dataset.classes]
    yield Paragraph(_("As in SPSS, SAS and R, every covariance here is unbiased."), "note")
    yield from transformed(numbers)
    yield from _groups(numbers, classes)
    try:
        numbers.require_regular()
    except Refusal as refusal:
        yield Paragraph(str(refusal))
        return
    yield from _box_m(numbers.sample)
    found = numbers.projected("fisher")
    yield from _canonical(numbers, found)
    yield from _coefficients(numbers, found, classes)
    yield from _classification(numbers, classes)


def _groups(numbers: Measured, classes: list[str]) -> Blocks:
    features, (counts, means, scatters) = feature_names(numbers), numbers.sample.moments
    deviations = np.sqrt(scatters.diagonal(axis1=1, axis2=2) / (counts[:, None] - 1))
    total = (numbers.scatters.within + numbers.scatters.between).diagonal() / (counts.sum() - 1)
    columns = [
        *np.stack([means, deviations], axis=1).reshape(-1, len(features)),
        counts @ means / counts.sum(),
        total**0.5,
    ]
    groups = zip([*classes, _("All rows")], [*counts, counts.sum()], strict=True)
    header = [
        f"{name} ({count})\n{title}"
        for name, count in groups
        for title in (_("Mean"), _("Std. deviation"))
    ]
    yield matrix_table(
        _("Group means and standard deviations"), features, header, np.transpose(columns)
    )
    rows = [
        [
            name,
            _figure(value),
            _figure(test.value, 7),
            *map(whole, test.freedoms),
            _figure(test.p_value, 3),
        ]
        for name, (value, test) in zip(features, tests.each_feature(numbers.scatters), strict=True)
    ]
    header = [_("Feature"), _("Wilks' Λ"), "F", "df₁", "df₂", "p"]
    yield Table(_("Tests of equal group means"), Summary(header, rows))


def _box_m(sample: Sample) -> Blocks:
    if not has_own_covariances(sample):
        yield Paragraph(
            _(
                "Box's M cannot be worked out, since a class's own covariance is singular. A "
                "shared covariance still fits."
            )
        )
        return
    m, chi, f = tests.box_m(sample.moments)
    cells = [m, chi.value, chi.freedom, chi.p_value, f.value, *f.freedoms, f.p_value]
    digits = [9, 8, 9, 3, 6, 9, 8, 3]
    header = ["M", "χ²", "df", "p (χ²)", "F", "df₁", "df₂", "p (F)"]
    yield Table(_("Box's M"), Summary(header, [[*map(_figure, cells, digits, strict=True)]], 0))
    if chi.p_value < SIGNIFICANCE:
        yield Paragraph(
            _(
                "The classes' covariances differ, which speaks for a full covariance over a "
                "shared one, though long tails alone can also make M large."
            )
        )
    else:
        yield Paragraph(
            _(
                "The classes' covariances do not differ clearly, so a shared covariance should "
                "do as well as a full one."
            )
        )


def _canonical(numbers: Measured, found: Projected) -> Blocks:
    values, shares = found.eigenvalues, found.shares
    rows = [
        [
            name,
            number(value, 9),
            percent(share),
            percent(total),
            number((value / (1 + value)) ** 0.5, 7),
        ]
        for name, value, share, total in zip(
            found.names, values, shares, shares.cumsum(), strict=True
        )
    ]
    header = [
        _("Function"),
        _("Eigenvalue"),
        _("Share explained"),
        _("Cumulative share"),
        _("Canonical correlation"),
    ]
    yield Table(_("Eigenvalues"), Summary(header, rows))
    rows = [
        [
            " – ".join(dict.fromkeys([name, found.names[-1]])),
            number(value, 7),
            number(chi.value, 7),
            whole(chi.freedom),
            number(chi.p_value, 3),
        ]
        for name, (value, chi) in zip(
            found.names, tests.sequential_wilks(values, numbers.scatters), strict=True
        )
    ]
    yield Table(
        _("Wilks' tests of the functions"),
        Summary([_("Function"), _("Wilks' Λ"), "χ²", "df", "p"], rows),
    )
    test = tests.wilks(values, numbers.scatters)[1]
    yield Paragraph(
        _(
            "For all functions, Rao's F is {value} on {first} and {second} degrees of freedom; p "
            "= {p}.",
            value=number(test.value, 7),
            first=number(test.freedoms[0]),
            second=number(test.freedoms[1]),
            p=number(test.p_value, 3),
        )
    )


def _coefficients(numbers: Measured, found: Projected, classes: list[str]) -> Blocks:
    features, names, axes = feature_names(numbers), found.names, found.axes.T
    units = np.sqrt(numbers.scatters.pooled.diagonal())[:, None]
    raw = np.vstack([axes, -found.centre @ axes])
    yield matrix_table(_("Raw coefficients"), [*features, _("Constant")], names, raw, 8)
    yield matrix_table(_("Standardised coefficients"), features, names, axes * units)
    yield matrix_table(_("Structure matrix"), features, names, found.lifts.T / units)
    yield matrix_table(
        _("Group centroids"), classes, names, found.apply(numbers.sample.moments.means)
    )
    about = _(
        "The structure matrix holds each feature's pooled correlation with each function. Another "
        "program may give a function the opposite sign."
    )
    yield Paragraph(about, "note")


def _classification(numbers: Measured, classes: list[str]) -> Blocks:
    scatters, means, study = numbers.scatters, numbers.sample.moments.means, numbers.study
    slopes = scatters.solve(means.T) * scatters.freedoms[1]
    constants = np.log(numbers.priors) - (means.T * slopes).sum(axis=0) / 2
    rows = [*feature_names(numbers), _("Constant")]
    yield matrix_table(
        _("Classification functions"), rows, classes, np.vstack([slopes, constants]), 7
    )
    about = _(
        "A row goes to the class whose function is largest. Each constant includes ln P(ω), for "
        "the priors {priors}.",
        priors=[*map(number, numbers.priors)],
    )
    yield Paragraph(about, "note")

    def squared_distances(points: Floats) -> Floats:
        gaps = (points[:, None] - means).reshape(-1, means.shape[1]).T
        squares: Floats = (gaps * scatters.solve(gaps)).sum(axis=0) * scatters.freedoms[1]
        return squares.reshape(len(points), -1)

    caption = _("Squared Mahalanobis distances between the classes")
    yield matrix_table(caption, classes, classes, squared_distances(means), 7)
    if points := points_of(study):
        cells = [str(point_cell(study.features, point)) for point in points]
        distances = squared_distances(numbers.mapped(study.dataset.coded(points)))
        yield matrix_table(
            _("Squared Mahalanobis distances from each point"), cells, classes, distances, 7
        )
