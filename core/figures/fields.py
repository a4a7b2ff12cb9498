"""Log densities on a grid, packed small. The browser draws from these whatever is no Gaussian."""

from collections.abc import Collection, Sequence

import numpy as np

from ..base.arrays import Floats
from ..models.classifier import Classifier
from ..models.likelihoods import comparable
from ..tables.cleaning.dataset import Dataset
from . import scene
from .style import Spec

FINE_NODES = (240, 150)
QUICK_NODES = (120, 75)  # for each stop of a slider
LINE_NODES = 500
MOST_VALUES = 1_100_000  # of all stops and classes together; beyond, the grid gets coarser
# A class that is `behind` the leader gets the code FINENESS · ln(1 + behind / KNEE), up to 255.
# So the codes are finest near a boundary. field.js reads them back.
FINENESS, KNEE = 36, 0.25

Frame = Sequence[Sequence[float]]  # the range of each plotted feature


def positive_part(
    data: Dataset, columns: Sequence[int], frame: Frame, log: Collection[str]
) -> Frame:
    """The part of a frame in which there are densities. A logarithm has none below 0."""
    spans = [list(span) for span in frame]
    for column, span in zip(columns, spans, strict=False):
        if data.features[column] in log:
            high = span[1] if span[1] > 0 else 1
            span[:] = max(span[0], min(high / 1000, float(data.values[:, column].min()) / 2)), high
    return spans


def along(frame: Frame, nodes: Sequence[int]) -> list[Floats]:
    return [np.linspace(low, high, n) for (low, high), n in zip(frame, nodes, strict=False)]


def node_counts(frame: Frame, usual: Sequence[int], most: float) -> list[int]:
    """How many nodes to take along each axis, so that there are about `most` at most."""
    if len(frame) < 2:
        return [LINE_NODES]
    shrink = min((most / np.prod(usual)) ** 0.5, 1)
    return [max(int(shrink * count), 16) for count in usual]


def weights_of(model: Classifier) -> Floats:
    return model.log_priors if model.log_weights is None else model.log_weights


def coded(logs: Floats, weights: Floats, fine: bool) -> Spec:
    """Log densities (..., k, n), as how far each class is behind the leader under these weights.

    Only the leader gets 0, so the codes never change a decision. Fine codes have 16 bits.
    """
    top, codes = (65535 if fine else 255), np.empty(logs.shape, "<u2" if fine else "u1")
    weights = np.broadcast_to(weights, logs.shape[:-1])
    for stop in np.ndindex(logs.shape[:-2]):  # one at a time stays in the CPU's cache
        behind = comparable(logs[stop]) + weights[stop][:, None]
        np.subtract(behind.max(axis=0), behind, out=behind)
        exact = np.log1p(behind.astype(np.float32) / np.float32(KNEE)) * (FINENESS * top / 255)
        codes[stop] = np.minimum(np.maximum(exact.round(), behind > 0), top)
    return scene.zipped(codes)


def field_values(logs: Floats, weights: Floats, nodes: Sequence[int], fine: bool) -> Spec:
    """One field, or one for each stop. On a line it also has the leader's weighted density."""
    shape = np.broadcast_to([*nodes, 1][:2], (*logs.shape[:-2], 2))
    values = {
        "field": coded(logs, weights, fine or len(nodes) == 1),
        "field_shape": shape,
        "field_weights": np.broadcast_to(weights, logs.shape[:-1]),
    }
    if len(nodes) == 1:
        leader = (logs + weights[..., None]).max(axis=-2).clip(-1000, 1000)
        values["field_level"] = scene.zipped(leader.astype("<f4"))
    return values
