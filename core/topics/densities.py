"""Estimates of a density that do not take it to be normal."""

from functools import partial

from ..analysis.densities import Densities, smoothing_of
from ..analysis.estimation import estimate_all, worked_features
from ..base.display import number
from ..base.language import _
from ..figures.densities import densities_scene, textbook_unit, width_grid
from ..tables.titles import column_title
from ..work.study import Study
from .blocks import Blocks, Figure, Paragraph


def densities(study: Study) -> Blocks:
    for feature in estimate_all(study, worked_features(study))[0]:
        own = study.changed(estimated=feature)
        width, k, rows = Densities.of(own, [0, 1]).chosen()
        caption = _(
            "Density estimates of {feature}: width {width}, k = {k}, {components} components, and "
            "up to {rows:,} rows of each class",
            feature=column_title(feature),
            width=number(width),
            k=k,
            components=smoothing_of(own).components,
            rows=rows,
        )
        yield Figure(caption, partial(densities_scene, own), 460, None)
        yield from widths_by_rows(own)


def widths_by_rows(study: Study) -> Blocks:
    about = _("Each panel has Parzen windows of width h = h₁/√N on each class's first N rows.")
    if (unit := textbook_unit(study)) != 1:
        about += " " + _(
            "The textbook's h₁ = 0.25, 1 and 4 are multiplied by {unit}, to suit this feature's "
            "spread.",
            unit=number(unit),
        )
    yield Paragraph(about, "note")
    caption = _("Window width against rows, for {feature}", feature=column_title(study.estimated))
    yield Figure(caption, partial(width_grid, study), 520, "tall")
