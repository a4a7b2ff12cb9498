"""The decision boundary in words and symbols."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice

from ..analysis.classification import Classification, classify
from ..analysis.edits import points_of
from ..analysis.views import PLANE_TITLES, Tilted, agreement, has_planes, view_of
from ..base.arrays import Floats
from ..base.display import number, percent, whole
from ..base.language import _
from ..figures.classify import fisher, has_fisher, projection
from ..figures.decisions import decisions_scene
from ..models.gaussian.boundary import SHAPE_NAMES, Conic, conic_between
from ..models.gaussian.model import Model
from ..models.gaussian.thresholds import thresholds
from ..tables.titles import class_title, column_title
from ..work.study import Study
from . import formulas
from .blocks import Block, Blocks, Figure, Formula, Paragraph, Summary, Table, Working

MOST_WRITTEN_PAIRS = 15
MOST_PAIRS_ACROSS = 3


def boundary(study: Study) -> Blocks:
    result = classify(study)
    if not ((view := view_of(result)).kind and isinstance(view, Tilted)):
        yield from boundary_in_words(result)
    caption = _("The data and the decision boundary")
    if not result.plotted:
        caption = _("Conditional probabilities")
    elif points_of(study):
        caption = _("The data, the decision boundary and the numbered points")
    if view.kind and has_planes(result):
        caption = _(
            "{caption}. {plane}: {share} of the rows lie in the region of the class that the full "
            "model gives them",
            caption=caption,
            plane=PLANE_TITLES[view.kind],
            share=percent(agreement(view)),
        )
    yield Figure(caption, partial(decisions_scene, result), 470, None)
    if has_fisher(result):
        rows = zip(map(column_title, study.features), map(number, fisher(result)), strict=True)
        yield Table(_("Fisher's direction"), Summary([_("Feature"), _("Coefficient")], list(rows)))
        yield Figure(
            _("Projection on Fisher's direction"), partial(projection, result), 260, "beside"
        )
        yield Paragraph(
            _("Scaled so that the projection has variance 1 within the classes."), "note"
        )


def boundary_in_words(result: Classification) -> Blocks:
    """Only Gaussians have an equation. On one feature, every method has thresholds."""
    features = result.data.features
    if result.gaussians:
        yield from equations(result.gaussians, features, result.slice)
    elif not result.data.levels and len((view := view_of(result)).titles) == 1:
        yield _thresholds(view.thresholds(), view.titles[0])
        yield Paragraph(_("They are looked for between the smallest and the largest row."), "note")


def _thresholds(values: Floats, feature: str) -> Block:
    if not len(values):
        return Paragraph(_("There is no threshold: one class wins everywhere."))
    cuts = [[whole(n), number(cut, 9)] for n, cut in enumerate(values, 1)]
    return Table(_("Thresholds"), Summary(["#", column_title(feature)], cuts))


def equations(model: Model, features: Sequence[str], slice_at: Floats) -> Blocks:
    if len(features) == 1:
        yield _thresholds(thresholds(model), features[0])
        return
    if model.log_weights is None:
        yield Paragraph(
            _("Under this loss table the boundary is no conic, and has no simple equation.")
        )
        return
    x1, x2, *others = map(column_title, features)
    meaning = _(
        "x₁ is {x1} and x₂ is {x2}. Where the expression is positive, the class named first is "
        "preferred.",
        x1=x1,
        x2=x2,
    )
    if values := [f"{name} = {number(v)}" for name, v in zip(others, slice_at, strict=True)]:
        meaning += " " + _("This is the slice at {values}.", values=values)
    yield Paragraph(meaning, "note")
    for first, second, conic in islice(_conics(model, slice_at), MOST_WRITTEN_PAIRS):
        title = _(
            "Boundary between {first} and {second}: {shape}",
            first=first,
            second=second,
            shape=SHAPE_NAMES[conic.shape],
        )
        yield Paragraph(title)
        ways = (formulas.latex_equation, formulas.typeset_equation, formulas.equation)
        yield Formula(*(write(conic, model) for write in ways))
    yield Working(lambda: [_coefficients(model, slice_at)])


def _conics(model: Model, slice_at: Floats) -> Iterator[tuple[str, str, Conic]]:
    names = [class_title(name) for name in model.classes.tolist()]
    for first, second in combinations(range(len(names)), 2):
        if conic := conic_between(model, first, second, slice_at):
            yield names[first], names[second], conic


def _coefficients(model: Model, slice_at: Floats) -> Table:
    rows = [
        [f"{first} / {second}", *(number(value, 8) for value in conic.coefficients)]
        for first, second, conic in _conics(model, slice_at)
    ]
    table = [[_("Pair of classes"), *(term or "1" for term in formulas.TERMS)], *rows]
    header, *body = zip(*table, strict=True) if len(rows) <= MOST_PAIRS_ACROSS else table
    return Table(_("The boundary's coefficients"), Summary(header, body))
