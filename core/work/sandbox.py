"""Models that are given rather than fitted: typing them, moving them, and drawing from them."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pyarrow as pa
lazy from pyarrow.csv import write_csv

from ..base.arrays import Floats
from ..base.display import digits_for, number
from ..base.language import Refusal, Text
from ..models.gaussian.forms import standardise
from ..models.gaussian.given import from_parameters
from ..models.gaussian.model import Model
from ..stats.losses import with_loss_ratio
from ..stats.priors import with_prior
from ..tables.cleaning.labelled import Cleaning
from ..tables.formats.file import File
from ..tables.limits import MAX_ROWS, limits
from .matrices import read_matrix
from .settings import Drawn, Sandbox, Settings
from .study import Study

MOST_CLASSES = 6
MOST_DIMENSIONS = 10
MOST_EXTREME = 1e12  # of a mean or a standard deviation, and the inverse of the smallest
REACH = 3.2  # standard deviations that the plot shows around each mean
LOOSE = 4  # an axis that is this many times longer than it need be is drawn anew
ASPECT = 1.8  # about the plot's width over its height
MOST_SAMPLE_VALUES = 8_000_000  # written out in full, they stay within the limit on a file
SAMPLE_FILE = "simulated-sample.csv"


def class_names(count: int) -> list[str]:
    """Never the user's own names, since a sandbox can go into a link."""
    return [f"ω{index + 1}" for index in range(count)]


def feature_names(sandbox: Sandbox) -> list[str]:
    return [f"x{j + 1}" for j in range(len(sandbox.means[0]))]


def model_of(sandbox: Sandbox) -> Model:
    model = _checked(sandbox.means, sandbox.covariances, sandbox.priors)
    size = model.means.shape[1]
    shapes = [(sandbox.frame, 2), (sandbox.points, size), ([sandbox.slice], max(size - 2, 0))]
    if (
        len(sandbox.frame) != size
        or not all(
            len(row) == length and all(abs(value) <= 100 * MOST_EXTREME for value in row)
            for rows, length in shapes
            for row in rows
        )
        or not all(high - low > 1e-12 * abs(high) for low, high in sandbox.frame)
    ):
        raise Refusal("A point or an axis of the sandbox is out of range. Check its values.")
    return model.with_losses(sandbox.losses) if sandbox.losses else model


def _checked(
    means: Sequence[ArrayLike], covariances: Sequence[ArrayLike], priors: ArrayLike | None
) -> Model:
    if not 2 <= len(means) <= MOST_CLASSES or not 1 <= np.size(means[0]) <= MOST_DIMENSIONS:
        raise Refusal(
            "The sandbox takes 2 to {classes} classes in 1 to {dimensions} dimensions.",
            classes=MOST_CLASSES,
            dimensions=MOST_DIMENSIONS,
        )
    model = from_parameters(means, covariances, priors, class_names(len(means)))
    deviations = standardise(model.covariances)[0]
    bad = (np.abs(model.means) > MOST_EXTREME) | (deviations > MOST_EXTREME)
    bad |= deviations < np.maximum(np.abs(model.means) * 1e-9, 1 / MOST_EXTREME)
    if bad.any() or not model.priors.all():
        raise Refusal(
            "Class {name} has a prior of 0, or a mean or variance too extreme to draw. Use milder "
            "values.",
            name=str(model.classes[(bad.any(axis=1) | (model.priors == 0)).argmax()]),
        )
    return model


def _tuples(array: ArrayLike) -> Any:
    values = np.asarray(array, dtype=float)
    return tuple(map(_tuples, values)) if values.ndim > 1 else tuple(values.tolist())


def given(
    means: Sequence[ArrayLike], covariances: Sequence[ArrayLike], priors: ArrayLike | None = None
) -> Sandbox:
    """A sandbox with axes that show every class."""
    model = _checked(means, covariances, priors)
    reach = REACH * standardise(model.covariances)[0]
    low, high = (model.means - reach).min(axis=0), (model.means + reach).max(axis=0)
    centre, spans = (low + high) / 2, high - low
    if len(spans) > 1 and 1 / 3 < spans[0] / spans[1] < 3:  # like units: a circle should look round
        spans[:2] = max(spans[0] / ASPECT, spans[1]) * np.array([ASPECT, 1])
    frame = np.column_stack([centre - spans / 2, centre + spans / 2])
    held = [
        float(number(c, digits_for(c, s, 3))) for c, s in zip(centre[2:], spans[2:], strict=True)
    ]
    parts = (model.means, model.covariances, model.priors, frame, np.array(held))
    return Sandbox(*map(_tuples, parts))


def typed(
    previous: Sandbox, means: Sequence[str], covariances: Sequence[str], priors: Sequence[str]
) -> Sandbox:
    """From text. Classes without a prior share what the others leave."""
    names = class_names(len(means))

    def read(name: str, what: Text, text: str, size: int = 1) -> Floats:
        try:
            return read_matrix(text, size)
        except Refusal as refusal:
            raise Refusal(
                "The {what} of class {name}: {reason}", what=what, name=name, reason=refusal.text
            ) from refusal

    vectors = [read(name, Text("mean"), text) for name, text in zip(names, means, strict=True)]
    matrices = [
        read(name, Text("covariance"), text, vectors[0].size)
        for name, text in zip(names, covariances, strict=True)
    ]
    shares = {
        name: read(name, Text("prior"), text)
        for name, text in zip(names, priors, strict=True)
        if text.strip()
    }
    for name, vector in zip(names, vectors, strict=True):
        if min(vector.shape) != 1 or np.size(shares.get(name, 0)) != 1:
            raise Refusal(
                "Class {name} needs one row for its mean and one number for its prior.", name=name
            )
    model = from_parameters(
        vectors, matrices, {name: s.item() for name, s in shares.items()}, names
    )
    sandbox = given(list(model.means), list(model.covariances), model.priors)
    same = np.shape(sandbox.means) == np.shape(previous.means)
    return replace(sandbox, points=previous.points, losses=previous.losses) if same else sandbox


def rebuilt(covariance: Floats, field: str, j: int, values: Floats) -> Floats:
    """One class's covariance at each value of a standard deviation or of the correlation."""
    deviations, correlations = (
        np.repeat(part[None], len(values), 0) for part in standardise(covariance)
    )
    if field == "deviation":
        deviations[:, j] = values
    else:
        correlations[:, 0, 1] = correlations[:, 1, 0] = values
    return correlations * deviations[:, :, None] * deviations[:, None, :]


def edited(sandbox: Sandbox, target: Sequence[Any], value: Any) -> Sandbox:
    """What a slider, a dragged mean or a click does. A late edit that fits no more does nothing."""
    model, features = model_of(sandbox), feature_names(sandbox)
    names, changes = model.classes.tolist(), dict[str, ArrayLike]()
    match target:
        case ["class_prior", name, *kept] if {name, *kept} <= set(names) and 0 < value < 1:
            changes["priors"] = with_prior(
                model.priors, names.index(name), value, [*map(names.index, kept)]
            )
        case ["class_priors", "equal"]:
            changes["priors"] = np.full(len(names), 1 / len(names))
        case ["loss_ratio", *pair] if pair == names and model.losses is not None:
            changes["losses"] = with_loss_ratio(model.losses, value)
        case ["slice", feature] if feature in features[2:]:
            changes["slice"] = np.where(np.array(features[2:]) == feature, value, sandbox.slice)
        case ["points", *given_features] if given_features == features:
            changes["points"] = np.reshape(value, (-1, len(features)))
        case ["mean", name, feature] if name in names and feature in features:
            means, frame, j = model.means.copy(), np.array(sandbox.frame), features.index(feature)
            means[names.index(name), j] = value
            needed = given(list(means), list(model.covariances)).frame[j]
            if not frame[j, 0] <= value <= frame[j, 1] or np.ptp(frame[j]) > LOOSE * np.ptp(needed):
                frame[j] = needed
            changes |= {"means": means, "frame": frame}
        case [("deviation" | "correlation") as field, name, feature] if (
            name in names and feature in features[:2]
        ):
            covariances, index = model.covariances.copy(), names.index(name)
            covariances[index] = rebuilt(
                covariances[index], field, features.index(feature), np.array([value], float)
            )[0]
            changes["covariances"] = covariances
    if {"priors", "means", "covariances"} & set(changes):
        sandbox = replace(sandbox, preset=None)
    sandbox = replace(sandbox, **{name: _tuples(array) for name, array in changes.items()})
    model_of(sandbox)
    return sandbox


def sampled(drawn: Drawn) -> Study:
    """A seeded sample as a file like any other, with the truth noted in its settings."""
    model, features = model_of(drawn.truth), feature_names(drawn.truth)
    most = min(MAX_ROWS, limits.scaled(MOST_SAMPLE_VALUES) // len(features))
    if not 4 <= drawn.rows <= most or drawn.seed < 0:
        raise Refusal(
            "A sample may have from 4 to {most:,} rows here, and this one has {rows:,}.",
            most=most,
            rows=drawn.rows,
        )
    random = np.random.default_rng(drawn.seed)
    codes = random.choice(len(model.classes), drawn.rows, p=model.priors)
    rows = random.standard_normal((drawn.rows, len(features)))
    for index, root in enumerate(np.linalg.cholesky(model.covariances)):
        rows[codes == index] = model.means[index] + rows[codes == index] @ root.T
    labels = pa.array(model.classes.tolist()).take(codes)
    file = io.BytesIO()
    write_csv(pa.table([labels, *rows.T], ["class", *features]), file)
    settings = Settings(
        label="class", features=tuple(features), cleaning=Cleaning(keep_wild=True), drawn=drawn
    )
    return Study((File(SAMPLE_FILE, file.getvalue()),), settings)


def truth_of(study: Study, classes: Sequence[str] | None = None) -> Model | None:
    """The model behind a drawn sample, on the features and classes in use."""
    if (drawn := study.settings.drawn) is None or study.label != "class":
        return None
    if study.dataset.levels:
        return None
    whole, names = model_of(drawn.truth), classes or study.dataset.classes
    renames = study.settings.cleaning.renames
    renamed = [renames.get(label, label) for label in whole.classes.tolist()]
    if any(renamed.count(name) != 1 for name in names):  # merged classes are no Gaussian
        return None
    chosen = np.array([renamed.index(name) for name in names])
    columns = np.array([feature_names(drawn.truth).index(name) for name in study.features])
    covariances = whole.covariances[np.ix_(chosen, columns, columns)]
    priors = whole.priors[chosen] / whole.priors[chosen].sum()
    return Model.of(names, whole.means[np.ix_(chosen, columns)], covariances, priors)
