"""The verdict on each point, and how it comes about."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..analysis.classification import Classification, classify
from ..analysis.edits import MOST_POINTS, points_of
from ..base.display import Joined, joined, number, subscript
from ..base.language import _
from ..base.progress import each
from ..models.gaussian.model import ATYPICAL_BELOW, FAR_FROM_ALL
from ..tables.export import Rows
from ..tables.titles import class_title
from ..work.settings import Point
from ..work.study import Study
from . import formulas
from .blocks import Blocks, Formula, Paragraph, Summary, Table, Working, first_rows
from .classifier import MOST_WORKED_CLASSES, numbered_classes

MOST_WORKED_POINTS = 6


def points(study: Study, chosen: Sequence[Point] = ()) -> Blocks:
    result, chosen = classify(study), chosen or points_of(study)
    if not chosen:
        yield Paragraph(_("No point was classified."))
        return
    every, chosen = chosen, chosen[:MOST_POINTS]
    yield Working(partial(_worked, result, chosen))
    first = verdicts(result, every[: MOST_POINTS + 1])
    if len(every) > MOST_POINTS:
        whole = partial(_all_cells, result, every)
        yield from first_rows(_("The classified points"), first, MOST_POINTS, whole)
    else:
        yield Table(_("The classified points"), first)
    for point, case in zip(chosen[:MOST_WORKED_POINTS], result.data.coded(chosen), strict=False):
        if sentences := result.model.likelihoods.account(case, result.titles).sentences:
            cell = point_cell(result.data.features, point)
            yield Paragraph(" ".join([cell, *map(str, sentences)]), "note")


def _all_cells(result: Classification, chosen: Sequence[Point]) -> Rows:
    for start in each(range(0, len(chosen), MOST_POINTS)):
        part = verdicts(result, chosen[start : start + MOST_POINTS])
        yield from part.rows if start else part.cells()


def _worked(result: Classification, chosen: Sequence[Point]) -> Blocks:
    model, names = result.model.coded, numbered_classes(result.model)
    cases = result.data.coded(chosen)
    scores = model.likelihoods.log_densities(cases) + model.log_priors
    if bells := result.gaussians:  # the textbook's gᵢ(x) drops the term that all classes share
        shared = cases.shape[1] / 2 * np.log(2 * np.pi)
        scores = bells.forms.log_density(cases).T + model.log_priors + shared
    cells = [point_cell(result.data.features, point) for point in chosen]
    header = [_("Point"), *(f"g{subscript(i + 1)}(x)" for i in range(len(names)))]
    rows = [[cell, *map(number, row)] for cell, row in zip(cells, scores, strict=True)]
    yield Table(_("The discriminants at each point"), Summary(header, rows))
    yield Formula(formulas.POSTERIOR)
    for place, point in enumerate(cases[:MOST_WORKED_POINTS]):
        winner = (verdict := model.explain(point)).winner
        yield Paragraph(
            _(
                "Point {number}, {point}, is {name}.",
                number=place + 1,
                point=cells[place],
                name=names[winner],
            )
        )
        if len(names) <= MOST_WORKED_CLASSES:
            yield Formula(formulas.posterior(scores[place], winner, verdict.posteriors[winner]))


def verdicts(result: Classification, chosen: Sequence[Point]) -> Summary:
    names, rule = [class_title(name) for name in result.data.classes], result.study.settings.rule
    found = [*map(result.model.coded.explain, result.data.coded(chosen))]
    columns: list[tuple[str, Sequence[str]]] = [
        (_("Point"), [point_cell(result.data.features, point) for point in chosen]),
        (_("Class"), [names[v.winner] for v in found]),
        *((f"P({n} | x)", [number(v.posteriors[c]) for v in found]) for c, n in enumerate(names)),
        (_("Likelihood term"), [number(v.likelihood_term, 4) for v in found]),
        (_("Prior term"), [number(v.prior_term, 4) for v in found]),
    ]
    if rule == "error":
        columns.append((_("Flips below a prior of"), [number(v.flip_prior, 4) for v in found]))
    for c, name in enumerate(names if rule == "risk" else ()):
        columns.append((f"R({name} | x)", [number(v.risks[c], 4) for v in found]))
    is_far = []
    if (typicalities := result.typicality(chosen)) is not None:
        columns.append((_("Typicality"), [number(value, 2) for value in typicalities]))
        is_far = (typicalities < ATYPICAL_BELOW).tolist()
    if any(is_far):
        columns.append((_("Remark"), [str(FAR_FROM_ALL) if far else "" for far in is_far]))
    header, cells = zip(*columns, strict=True)
    return Summary(header, list(zip(*cells, strict=True)), 2, remark=any(is_far))


def point_cell(features: Sequence[str], point: Point) -> Joined:
    values = {
        name: value if isinstance(value, str) else number(value, 10)
        for name, value in zip(features, point, strict=False)
    }
    return joined(f"({', '.join(['{}'] * len(values))})", values)
