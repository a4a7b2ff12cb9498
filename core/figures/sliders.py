"""The sliders that any classifier has, each with the classifier's values at all its stops."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.language import Text, _
from ..models.classifier import Classifier
from ..models.gaussian.forms import Forms
from ..models.gaussian.model import Model
from ..models.gaussian.thresholds import crossings
from ..stats.losses import loss_ratio, with_loss_ratio
from ..stats.priors import prior_shifts, shift_prior
from ..tables.titles import class_title, column_title
from . import scene
from .scene import LOSS_RATIO, PROBABILITY, Field, Scale
from .style import Spec

type Values = dict[str, Any]
type MeanAndCovariance = tuple[Floats, Floats]  # a mean and a covariance for each stop


def form_values(means: Floats, covariances: Floats) -> Floats:
    """The numbers from which the browser evaluates each log density; see forms.js.

    The whitener is upper triangular, so holding all but the first two features leaves a form in
    the plane.
    """
    forms = Forms.of(means[..., ::-1], covariances[..., ::-1, ::-1])
    i, j = np.triu_indices(means.shape[-1])
    return np.column_stack([means, forms.whiteners[:, ::-1, ::-1][:, i, j], forms.constants])


@dataclass(frozen=True, eq=False)
class ModelSliders:
    """A slider changes one class: it shifts its score, or replaces its Gaussian.

    Subclasses add to `effects` whatever else follows from that.
    """

    model: Classifier
    features: Sequence[str]
    slice_at: Floats  # the values of the features that are on no axis
    spans: Sequence[Sequence[float]]  # each feature's range

    owner: ClassVar[
        tuple[str, ...]
    ] = ()  # starts each edit's target, to say whose model it changes

    @property
    def held(self) -> dict[int, float]:
        """The value of each feature that is on no axis."""
        return dict(enumerate(self.slice_at.tolist(), 2))

    def effects(
        self, index: int = 0, shifts: ArrayLike = 0, gaussian: MeanAndCovariance | None = None
    ) -> Values:
        model = self.model
        if len(self.features) > 1 or not isinstance(model, Model) or model.log_weights is None:
            return {}
        own = np.arange(len(model.classes)) == index
        means, variances = model.means[:, 0], model.covariances[:, 0, 0]
        if gaussian:
            means = np.where(own, gaussian[0], means)
            variances = np.where(own, gaussian[1][:, 0], variances)
        weights = model.log_weights + own * np.asarray(shifts)[..., None]
        return {"thresholds": crossings(means, variances, weights)}

    def values(self) -> Values:
        """What the sliders and the plot show now."""
        model, values = self.model, self.effects()
        values |= {f"prior.{index}": prior for index, prior in enumerate(model.priors)}
        if isinstance(model, Model):
            forms = form_values(model.means, model.covariances)
            values |= {f"form.{index}": form for index, form in enumerate(forms)}
        values |= {f"slice.{j}": value for j, value in self.held.items()}
        if model.losses is not None:
            values |= {"losses": model.losses.ravel(), "loss_ratio": loss_ratio(model.losses)}
        return values

    def under_priors(self, index: int, priors: Floats) -> Values:
        return self.effects(index, prior_shifts(self.model.priors, index, priors[:, index]))

    def class_priors(self, readouts: Sequence[Spec], presets: Sequence[Spec] = ()) -> Spec:
        items = []
        for index, name in enumerate(self.model.classes.tolist()):
            priors = shift_prior(self.model.priors, index, PROBABILITY.stops)
            tracks = {f"prior.{other}": track for other, track in enumerate(priors.T)}
            items.append(
                scene.prior_slider(
                    index, name, tracks | self.under_priors(index, priors), self.owner
                )
            )
        items += readouts
        if "thresholds" in self.effects():
            items.append(
                scene.readout(Text("Thresholds: {values}", values=Field("thresholds", "list")))
            )
        equal = scene.button(_("Equal"), *self.owner, "class_priors", "equal")
        return scene.section(_("Class priors"), items, [*presets, equal])

    def loss_ratio(self) -> list[Spec]:
        losses, classes = self.model.losses, self.model.classes.tolist()
        if losses is None or len(classes) != 2:
            return []
        tracks = self.effects(0, np.log(LOSS_RATIO.stops / loss_ratio(losses)))
        tracks["losses"] = with_loss_ratio(losses, LOSS_RATIO.stops)
        label, target = _("Loss ratio"), [*self.owner, "loss_ratio", *classes]
        first, second = map(class_title, classes)
        meaning = _(
            "The cost of missing {first}, over that of missing {second}.",
            first=first,
            second=second,
        )
        control = scene.slider("loss_ratio", target, label, label, LOSS_RATIO, tracks)
        return [scene.section(_("Minimum risk"), [control, scene.note(meaning)])]

    def slice_scale(self, column: int, now: float) -> Scale:
        low, high = self.spans[column]
        return scene.linear_scale(min(low, now), max(high, now))

    def slice_tracks(self, column: int, stops: Floats) -> Values:
        """None for Gaussians, whose forms the browser can slice anywhere."""
        return {}

    def slice(self, note: str) -> list[Spec]:
        items = []
        for j, now in self.held.items():
            title, target = column_title(self.features[j]), [*self.owner, "slice", self.features[j]]
            if levels := self.model.levels.get(j):
                items.append(scene.choice(f"slice.{j}", target, title, levels))
                continue
            scale, name = self.slice_scale(j, now), f"{_('Slice')}: {title}"
            tracks = self.slice_tracks(j, scale.stops)
            items.append(scene.slider(f"slice.{j}", target, title, name, scale, tracks))
        return [scene.section(_("Slice"), [*items, scene.note(note)])] if items else []
