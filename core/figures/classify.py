"""The Classify scene: the data, and the classifier at every stop of every slider."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..classification import Classification
from ..edits import points_of
from ..language import Refusal, _
from ..sandbox import truth_of
from ..stats.arrays import Floats, Integers
from ..stats.fisher import fisher_direction
from ..stats.fitting import fit_moments
from ..stats.model import Model
from ..stats.recipe import COVARIANCES
from ..summaries import COVARIANCE_TITLES
from ..survey_lab import starting_points
from . import scene
from .classifier import classifier, line_axes, line_key, plane_key
from .data_sliders import DataSliders
from .histograms import histogram_scene
from .sliders import form_values
from .style import (
    TRUE_COLOUR,
    Spec,
    axis,
    clouds,
    column_label,
    corner_note,
    figure,
    key_entry,
    line,
    look,
    padded,
    thinned,
)

MOST_DRAWN_ROWS = 1500
MOST_DRAWN_PRODUCTS = 600_000  # to mark the mistakes among the drawn rows, in each frame
MOST_DRAWS = 16
ELLIPSES = (1, 2)  # Mahalanobis distances
DRAW_COLOUR = "#80808070"
OVERLAY_COLOURS = dict(zip(COVARIANCES, ("#a07d2f", "#d63a8e", "#17a398", "#7f72dc"), strict=True))


class Overlay(NamedTuple):
    model: Model
    title: str
    colour: str
    along: float  # where on its boundary the title stands
    own_priors: bool = False  # otherwise it follows the sliders


def backdrop(result: Classification) -> tuple[Spec, Integers, Floats]:
    """The figure's still part; the rows that it draws; and their places on it."""
    data = result.data
    drawn = thinned(
        data, min(MOST_DRAWN_ROWS, MOST_DRAWN_PRODUCTS // result.model.covariances.size)
    )
    in_plane = len(data.features) > 1
    places = data.X[drawn, :2] if in_plane else _strip(result, drawn)
    chart = _plane(result, drawn) if in_plane else _line(result, drawn, places)
    if len(drawn) < len(data.X):
        note = _(
            "{drawn:,} of {rows:,} rows are drawn; all count in the figures",
            drawn=len(drawn),
            rows=len(data.X),
        )
        chart["layout"]["annotations"] = corner_note(note)
    return chart, drawn, places


def classify_scene(result: Classification) -> Spec:
    data, settings, sliders = result.data, result.study.settings, DataSliders.of(result)
    chart, drawn, places = backdrop(result)
    in_plane = len(data.features) > 1
    # For each drawn row: where it is on the plot, its class, its row in the sheet, its features.
    rows = np.column_stack(
        [places, data.codes[drawn], data.table.rows[data.used[drawn]], data.X[drawn]]
    )
    painted = classifier(data.classes, data.features, points_of(result.study), settings.rule) | {
        "ellipses": ELLIPSES if settings.ellipses else (),
        "overlays": [_painted(overlay) for overlay in overlays(result)],
        "rows": scene.packed(rows),
    }
    view = (data.features[:2], padded(data.X[:, 0]))
    return scene.still(chart, _("The data and the decision boundary"), view) | {
        "values": scene.plain(sliders.values()),
        "panel": sliders.sections(),
        "layers": [
            _pull(index) for index in range(len(data.classes)) if settings.bayesian and in_plane
        ],
        "classifier": painted,
    }


def _pull(index: int) -> Spec:
    """A mark at the prior mean, tied to the posterior mean."""
    prior = [f"prior_mean.{index}.{j}" for j in range(2)]
    return {"kind": "pull", "prior": prior, "form": f"form.{index}", "colour": look(index).colour}


def overlays(result: Classification) -> list[Overlay]:
    """Other boundaries: of draws from the posterior, of the other covariances, and the true one."""
    settings, data = result.study.settings, result.data
    draws = max(MOST_DRAWS * 2 // len(data.classes), 4) * settings.uncertainty
    found = [Overlay(model, "", DRAW_COLOUR, 0) for model in result.plausible_models(draws)]
    for place, kind in enumerate(COVARIANCES):
        if settings.overlays and kind != result.recipe.covariance:
            with suppress(Refusal):
                recipe = replace(result.recipe, covariance=kind)
                model = fit_moments(data.sample, data.moments, recipe, result.model.priors)
                title, model = (
                    str(COVARIANCE_TITLES[kind]),
                    replace(model, losses=result.model.losses),
                )
                found.append(Overlay(model, title, OVERLAY_COLOURS[kind], 0.05 + 0.28 * place))
    if truth := truth_of(result.study):
        truth = replace(truth, losses=result.model.losses)
        found.append(Overlay(truth, _("True boundary"), TRUE_COLOUR, 0.15, own_priors=True))
    return found


def _painted(overlay: Overlay) -> Spec:
    model, title, colour, along, own_priors = overlay
    forms = form_values(model.means, model.covariances).tolist()
    priors = {"priors": model.priors.tolist()} if own_priors else {}
    return {"forms": forms, "title": title, "colour": colour, "along": along} | priors


def _misclassified() -> Spec:
    return key_entry(_("Misclassified"), "markers", marker={"symbol": "circle-open", "size": 11})


def _plane(result: Classification, drawn: Integers) -> Spec:
    data, settings = result.data, result.study.settings
    traces = [
        *clouds(data, drawn, size=7 if len(drawn) < 600 else 5),
        *plane_key(),
        _misclassified(),
    ]
    if settings.bayesian and settings.uncertainty:
        traces.append(key_entry(_("Posterior draws"), line={"width": 1, "color": DRAW_COLOUR[:7]}))
    if settings.ellipses:
        traces.append(key_entry(_("1σ and 2σ"), line={"width": 2, "color": look(0).colour}))
    if settings.bayesian:
        traces.append(
            key_entry(_("Prior mean"), "markers", marker={"symbol": "diamond-open", "size": 11})
        )
    extent = np.vstack([data.X.min(axis=0), data.X.max(axis=0), *starting_points(result.study)])
    if settings.covariance == "shared" and len(data.features) == 2:
        direction = fisher(result)
        reach = 0.4 * direction / np.abs(direction / np.ptp(extent, axis=0)).max()
        ends = data.X.mean(axis=0) + np.outer([-1, 1], reach)
        style = {"dash": "dash", "width": 2}
        traces.append(
            line(ends[:, 0], ends[:, 1], style, name=_("Fisher's direction"), showlegend=True)
        )
    x, y = (axis(column_label(data.features[j]), range=padded(extent[:, j])) for j in range(2))
    return figure(traces, xaxis=x, yaxis=y, hovermode=False)


def _strip(result: Classification, drawn: Integers) -> Floats:
    """On one feature each class has a band, in which its rows are scattered to be seen."""
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, len(drawn))
    return np.column_stack([result.data.X[drawn, 0], result.data.codes[drawn] + scatter])


def _line(result: Classification, drawn: Integers, places: Floats) -> Spec:
    data = result.data
    traces = [*clouds(data, drawn, 5, places, yaxis="y3"), *line_key(), _misclassified()]
    # The sample's own covariances set the axes, so that a prior's drag does not move them.
    peak = float(
        (2 * np.pi * min(filter(None, result.recipe.covariances(data.moments).ravel()))) ** -0.5
    )
    axes = line_axes(column_label(data.features[0]), padded(data.X, 0.15), peak, floor=0.17)
    band = [-0.6, len(data.classes) - 0.4]
    strip = axis(
        "",
        domain=[0, 0.14],
        range=band,
        anchor="x",
        fixedrange=True,
        showticklabels=False,
        showgrid=False,
    )
    return figure(traces, **axes, yaxis3=strip, hovermode=False)


def fisher(result: Classification) -> Floats:
    data = result.data
    fitted = fit_moments(data.sample, data.moments, replace(result.recipe, mean_priors=None), None)
    return fisher_direction(fitted, data.counts.astype(float))


def projection(result: Classification) -> Spec:
    """The classes' histograms along Fisher's direction, under a shared covariance."""
    data = result.data
    projected = data.X @ fisher(result)
    classes = [
        (name, projected[group], 1.0) for name, group in zip(data.classes, data.groups, strict=True)
    ]
    return histogram_scene(classes, _("Projection on Fisher's direction"))
