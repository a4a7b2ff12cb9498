"""The Sandbox scene: a given model, with sliders for its parameters and means to drag."""

import base64
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.display import fine_percent
from ..base.language import Text, _
from ..models.gaussian.boundary import SHAPE_NAMES, SHAPES, shapes
from ..models.gaussian.forms import Forms, standardise
from ..models.gaussian.model import Model
from ..work.sandbox import ASPECT, class_names, feature_names, model_of, rebuilt
from ..work.settings import LARGEST, Sandbox
from . import scene
from .painting import classifier, line_axes, line_key, plane_key
from .scene import Field, Scale
from .sliders import MeanAndCovariance, ModelSliders, Values, form_values
from .style import Spec, axis, figure, key_entry, look

MOST_NAMED_CLASSES = 3  # with more, the pairs' shapes stand below the plot only
MOST_MEAN_STOPS = 260
SUBSCRIPTS = "₁₂"

CORRELATION = Scale(
    np.arange(-99, 100) / 100, 0.01, (-0.999999, 0.999999), Text("Give a number between −1 and 1.")
)


@dataclass(frozen=True, eq=False)
class SandboxSliders(ModelSliders):
    model: Model

    owner: ClassVar[tuple[str, ...]] = ("sandbox",)

    @property
    def named_pairs(self) -> list[tuple[int, int]]:
        count = len(self.model.classes)
        named = (
            len(self.features) == 2
            and count <= MOST_NAMED_CLASSES
            and self.model.log_weights is not None
        )
        return list(combinations(range(count), 2)) if named else []

    def effects(
        self, index: int = 0, shifts: ArrayLike = 0, gaussian: MeanAndCovariance | None = None
    ) -> Values:
        values, weights = super().effects(index, shifts, gaussian), self.model.log_weights
        if weights is None:
            return values

        def weighted(one: int) -> Forms:
            forms = Forms.of(*gaussian) if gaussian and one == index else self.model.forms.at(one)
            shift = np.where(one == index, shifts, 0)
            return forms._replace(constants=forms.constants + weights[one] + shift)

        moving = gaussian is not None or np.ndim(shifts) > 0
        pairs = (pair for pair in self.named_pairs if index in pair or not moving)
        return values | {f"shape.{i}.{j}": shapes(weighted(i), weighted(j)) for i, j in pairs}

    def values(self) -> Values:
        values = super().values()
        deviations, correlations = standardise(self.model.covariances)
        for index, mean in enumerate(self.model.means):
            for j in range(len(mean))[:2]:
                values |= {
                    f"mean.{index}.{j}": mean[j],
                    f"deviation.{index}.{j}": deviations[index, j],
                }
            values[f"correlation.{index}.0"] = correlations[index, 0, -1]
        return values

    def mean_scale(self, j: int) -> Scale:
        scale = scene.linear_scale(*self.spans[j]).at_most(MOST_MEAN_STOPS)
        inside = (self.spans[j][0] <= scale.stops) & (scale.stops <= self.spans[j][1])
        return scale._replace(stops=scale.stops[inside], limits=(-LARGEST, LARGEST))

    def parameters(self, index: int) -> Spec:
        """The browser puts a mean into the form itself, so one drag can move both coordinates."""
        name, size = str(self.model.classes[index]), len(self.features)
        mean, covariance = self.model.means[index], self.model.covariances[index]

        def control(field: str, j: int, label: str, scale: Scale) -> Spec:
            means = np.tile(mean, (len(scale.stops), 1))
            if field == "mean":
                means[:, j] = scale.stops
                tracks = self.effects(index, gaussian=(means, covariance[None]))
            else:
                gaussian = means, rebuilt(covariance, field, j, scale.stops)
                tracks = self.effects(index, gaussian=gaussian) | {
                    f"form.{index}": form_values(*gaussian)
                }
            target = [*self.owner, field, name, self.features[j]]
            return scene.slider(
                f"{field}.{index}.{j}", target, label, f"{label}: {name}", scale, tracks
            )

        marks = SUBSCRIPTS if size == 2 else [""]
        items = [
            control("mean", j, f"{_('Mean')} μ{mark}", self.mean_scale(j))
            for j, mark in enumerate(marks)
        ]
        for j, mark in enumerate(marks):
            span, now = self.spans[j][1] - self.spans[j][0], covariance[j, j] ** 0.5
            scale = scene.log_scale(min(span / 100, now), max(span / 3, now), whole_decades=False)
            items.append(control("deviation", j, f"{_('Std. deviation')} σ{mark}", scale))
        if size == 2:
            items.append(control("correlation", 0, f"{_('Correlation')} ρ", CORRELATION))
        return scene.section("", items) | scene.badge(index, name)

    def handle(self, index: int) -> Spec:
        """Dragging a mean moves its sliders. `grids` name the shape at each pair of their stops."""
        size, grids = len(self.features), {}
        if self.named_pairs:
            means = np.stack(
                np.meshgrid(*(self.mean_scale(j).stops for j in range(2)), indexing="ij"), -1
            )
            found = self.effects(index, gaussian=(means, self.model.covariances[index]))
            grids = {
                key: base64.b64encode(np.asarray(codes, np.uint8).tobytes()).decode()
                for key, codes in found.items()
            }
        return {"keys": [f"mean.{index}.{j}" for j in range(size)], "grids": grids}


def sandbox_scene(sandbox: Sandbox, error: float) -> Spec:
    model, features = model_of(sandbox), feature_names(sandbox)
    sliders = SandboxSliders(model, features, np.array(sandbox.slice), sandbox.frame)
    names, indices = model.classes.tolist(), range(len(model.classes))
    options = tuple(str(SHAPE_NAMES[shape]) for shape in SHAPES)
    readouts = [
        scene.readout(
            Text(
                "Boundary between {first} and {second}: {shape}",
                first=names[i],
                second=names[j],
                shape=Field(f"shape.{i}.{j}", "choice", options),
            ),
            strong=True,
        )
        for i, j in sliders.named_pairs
    ]
    readouts.append(
        scene.readout(Text("Error probability: {rate}", rate=Field("error", "text")))
        | {"late": True}
    )
    movable = indices if len(features) <= 2 else ()
    panel = [
        sliders.class_priors(readouts),
        *sliders.loss_ratio(),
        *sliders.slice(_("The plot is a slice through the full model at these values.")),
        *map(sliders.parameters, movable),
    ]
    painted = classifier(
        names, features, sandbox.points, "risk" if sandbox.losses else "error", distances=True
    )
    painted |= {
        "target": ["sandbox", "points", *features],
        "ellipses": [1, 2],
        "largest": 100 * LARGEST,
    }
    for index in movable:
        painted["classes"][index]["handle"] = sliders.handle(index)
    return scene.still(
        _figure(sandbox, model.covariances), _("The model and its decision boundary"), sandbox.frame
    ) | {
        "values": scene.plain(sliders.values()) | {"error": fine_percent(error)},
        "panel": panel,
        "classifier": painted,
    }


def _figure(sandbox: Sandbox, covariances: Floats) -> Spec:
    classes = [
        key_entry(name, line={"color": look(index).colour, "width": 2.5})
        for index, name in enumerate(class_names(len(covariances)))
    ]
    frame = [list(span) for span in sandbox.frame]
    if len(frame) == 1:
        peak = float((2 * np.pi * covariances.min()) ** -0.5)
        return figure(
            [*classes, *line_key()],
            **line_axes("x", frame[0], 1.1 * peak, floor=0),
            hovermode=False,
        )
    x, y = (axis(f"x{mark}", range=span) for mark, span in zip(SUBSCRIPTS, frame, strict=False))
    if np.isclose(np.ptp(frame[0]), ASPECT * np.ptp(frame[1])):
        y["scaleanchor"] = "x"
    return figure([*classes, *plane_key()], xaxis=x, yaxis=y, hovermode=False)
