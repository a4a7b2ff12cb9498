"""The Classify scene: the data, and the classifier at every stop of every slider."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from ..analysis.classification import Classification, with_rule
from ..analysis.edits import points_of
from ..base.arrays import Floats, Integers
from ..base.language import Refusal, _
from ..models.gaussian.fisher import fisher_direction
from ..models.gaussian.learner import Gaussian
from ..models.gaussian.model import Model
from ..models.methods import fit_classifier
from ..work.sandbox import truth_of
from ..work.survey_lab import starting_points
from . import scene
from .data_sliders import DataSliders
from .histograms import histogram_scene
from .painting import classifier, line_axes, line_key, plane_key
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
MOST_DRAWN_PRODUCTS = 600_000  # the browser's work in each frame, to mark the misclassified rows
MOST_DRAWS = 16
ELLIPSES = (1, 2)  # Mahalanobis distances
DRAW_COLOUR = "#80808070"
OVERLAY_COLOURS = ("#a07d2f", "#d63a8e", "#17a398", "#7f72dc")


class Overlay(NamedTuple):
    model: Model
    title: str
    colour: str
    along: float  # where on its boundary the title stands
    own_priors: bool = False  # otherwise it follows the sliders
    own_losses: bool = False


def backdrop(result: Classification) -> tuple[Spec, Integers, Floats]:
    """The part of the figure that no slider moves, the rows drawn on it, and their positions."""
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
    if not result.learner.has_theory:  # distances in its units say nothing of what is typical
        painted["far"] = painted["tooFar"]
    view = (data.features[:2], padded(data.X[:, 0]))
    return scene.still(chart, _("The data and the decision boundary"), view) | {
        "values": scene.plain(sliders.values()),
        "panel": sliders.sections(),
        "layers": [
            _pull(index) for index in range(len(data.classes)) if result.mean_priors and in_plane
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
    draws = max(MOST_DRAWS * 2 // len(data.classes), 4) if settings.uncertainty else 0
    found = [Overlay(model, "", DRAW_COLOUR, 0) for model in result.plausible_models(draws)]
    # Under Neyman–Pearson each model has a threshold of its own, whatever the priors.
    holding = settings.rule == "hold"
    for place, learner in enumerate(result.learner.variants(2)[::-1] if settings.overlays else ()):
        if learner.variant is not result.learner.variant:
            with suppress(Refusal):
                model = with_rule(
                    fit_classifier(learner, data.sample, result.model.priors), settings
                )
                colour, along = OVERLAY_COLOURS[place], 0.05 + 0.28 * place
                found.append(Overlay(model, str(learner.variant), colour, along, holding, holding))
    if truth := truth_of(result.study):
        with suppress(Refusal):
            found.append(
                Overlay(
                    with_rule(truth, settings), _("True boundary"), TRUE_COLOUR, 0.15, True, holding
                )
            )
    return found


def _painted(overlay: Overlay) -> Spec:
    model = overlay.model
    forms = form_values(model.means, model.covariances).tolist()
    painted = {
        "forms": forms,
        "title": overlay.title,
        "colour": overlay.colour,
        "along": overlay.along,
    }
    if overlay.own_priors:
        painted["priors"] = model.priors.tolist()
    if overlay.own_losses:
        painted["ownLosses"] = np.asarray(model.losses).ravel().tolist()
    return painted


def _misclassified() -> Spec:
    return key_entry(_("Misclassified"), "markers", marker={"symbol": "circle-open", "size": 11})


def _plane(result: Classification, drawn: Integers) -> Spec:
    data, settings = result.data, result.study.settings
    traces = [
        *clouds(data, drawn, size=7 if len(drawn) < 600 else 5),
        *plane_key(),
        _misclassified(),
    ]
    if result.mean_priors and settings.uncertainty:
        traces.append(key_entry(_("Posterior draws"), line={"width": 1, "color": DRAW_COLOUR[:7]}))
    if settings.ellipses:
        traces.append(key_entry(_("1σ and 2σ"), line={"width": 2, "color": look(0).colour}))
    if result.mean_priors:
        traces.append(
            key_entry(_("Prior mean"), "markers", marker={"symbol": "diamond-open", "size": 11})
        )
    extent = np.vstack([data.X.min(axis=0), data.X.max(axis=0), *starting_points(result.study)])
    if has_fisher(result) and len(data.features) == 2:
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
    variances = result.model.covariances
    if isinstance(result.learner, Gaussian):
        variances = result.learner.covariances(data.moments)
    peak = float((2 * np.pi * min(filter(None, variances.ravel()))) ** -0.5)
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


def has_fisher(result: Classification) -> bool:
    """Under a shared covariance, the boundary is at right angles to Fisher's direction."""
    return getattr(result.learner, "covariance", None) == "shared" and len(result.data.features) > 1


def fisher(result: Classification) -> Floats:
    data, plain = result.data, replace(cast(Gaussian, result.learner), mean_priors=None)
    return fisher_direction(fit_classifier(plain, data.sample, None), data.counts.astype(float))


def projection(result: Classification) -> Spec:
    """The classes' histograms along Fisher's direction, under a shared covariance."""
    data = result.data
    projected = data.X @ fisher(result)
    classes = [
        (name, projected[group], 1.0) for name, group in zip(data.classes, data.groups, strict=True)
    ]
    return histogram_scene(classes, _("Projection on Fisher's direction"))
