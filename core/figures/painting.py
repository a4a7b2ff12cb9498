"""What the browser needs to paint a classifier and to answer the pointer."""

from collections.abc import Sequence

from ..analysis.views import Tilted, View
from ..base.language import Text, _
from ..models.classifier import Classifier
from ..models.gaussian.forms import FAR_BELOW
from ..models.gaussian.model import FAR_FROM_ALL, far_beyond
from ..tables.titles import column_title
from ..work.settings import LARGEST, Point, Rule
from . import scene
from .fields import FINENESS, KNEE, Frame
from .scene import Field
from .style import Spec, axis, key_entry, legend

CONTOURS = (0.75, 0.9, 0.99)
DISTANCES = Text(
    "Distances to the means. Euclidean: {euclidean}. Mahalanobis: {mahalanobis}.",
    euclidean=Field("euclidean", "text"),
    mahalanobis=Field("mahalanobis", "text"),
)


def classifier(
    classes: Sequence[str],
    features: Sequence[str],
    points: Sequence[Point],
    rule: Rule,
    distances: bool = False,
) -> Spec:
    """The forms, priors and losses are among the scene's values."""
    certain = Text(
        "{point} is {winner}, with posterior probability {posterior}.",
        point=Field("point", "text"),
        winner=Field("winner", "text"),
        posterior=1,
    )
    alone = Text(
        "No boundary in view: {winner} wins everywhere here", winner=Field("winner", "text")
    )
    return {
        "classes": [
            scene.badge(index, name) | {"form": f"form.{index}", "prior": f"prior.{index}"}
            for index, name in enumerate(classes)
        ],
        "features": [column_title(name) for name in features],
        "slice": {j: f"slice.{j}" for j in range(2, len(features))},
        "axes": list(range(len(features))[:2]),
        "levels": {},
        "hasDensity": True,
        "contours": CONTOURS,
        "ellipses": [],
        "overlays": [],
        "rows": "",
        "points": points,
        "target": ["points", *features],
        "largest": LARGEST,
        # Squared Mahalanobis distances: beyond the first a point is like no class, and beyond the
        # second the browser's sums have too few digits left to compare the classes.
        "far": far_beyond(len(features)),
        "tooFar": -2 * FAR_BELOW,
        "verdict": [
            scene.sentence(text) for text in [*_verdict(rule), *([DISTANCES] if distances else [])]
        ],
        "words": {
            "title": _("Points"),
            "add": _("Classify point"),
            "remove": _("Remove"),
            "clear": _("Remove all"),
            "row": _("Row"),
            "far": str(FAR_FROM_ALL),
            "farVerdict": _("It is far from every class, so check its values."),
            "tooFar": _("A point is too far from every class to be scored. Check its values."),
            "alone": scene.sentence(alone),
            "hint": _("Give one number in each box, with a point as its decimal mark."),
            "empty": _("Click the plot, or type a point, to classify it. Drag to zoom."),
            "choose": _("Choose a level of each feature under Points, to classify that case."),
            "certain": scene.sentence(certain),
            "noRival": _("No other class has any density here, so no prior changes the verdict."),
            "waiting": _("Working it out…"),
        },
    }


def on_plane(view: View) -> Spec:
    """Where the picture lies among the features; see plane.js."""
    painted: Spec = {"axes": view.columns, "slice": {j: f"slice.{j}" for j in view.held}}
    if isinstance(view, Tilted):
        numeric, (centre, axes, lifts) = view.result.data.sample.numeric, view.affine()
        painted["tilt"] = {
            "columns": numeric,
            "logged": [*map(view.result.is_logged, numeric)],
            "centre": centre.tolist(),
            "axes": axes.tolist(),
            "lifts": lifts.tolist(),
            "symbol": view.plane.symbol,
        }
    return painted


def from_grid(model: Classifier, extent: Frame, frame: Frame) -> Spec:
    """What differs for a classifier that is drawn from a grid, which covers the `extent`."""
    return {
        "grid": {"extent": extent, "frame": frame, "fineness": FINENESS, "knee": KNEE},
        "levels": model.levels,
        "hasDensity": model.likelihoods.has_density,
        "contours": CONTOURS if model.likelihoods.is_smooth else (),
        "accountLines": min(1 + (len(model.levels) + 1) // 2, 4),
    }


def _verdict(rule: Rule) -> list[Text]:
    winner, rival = Field("winner", "text"), Field("rival", "text")
    verdict = Text(
        "{point} is {winner}, with posterior probability {posterior}.",
        point=Field("point", "text"),
        winner=winner,
        posterior=Field("posterior", "probability"),
    )
    terms = Text(
        "Log odds against {rival}: likelihood term {likelihood}, prior term {prior}, sum {total}.",
        rival=rival,
        **{key: Field(key, "signed") for key in ("likelihood", "prior", "total")},
    )
    reasons = {
        "error": Text(
            "The verdict flips when the priors reach {flip} for {winner} and {rival_flip} for "
            "{rival}.",
            winner=winner,
            rival=rival,
            **{key: Field(key, "probability") for key in ("flip", "rival_flip")},
        ),
        "risk": Text(
            "Conditional risk of each decision: {risks}. The least wins.",
            risks=Field("risks", "text"),
        ),
        "hold": Text(
            "The rule decides {winner} wherever the likelihood term exceeds {threshold}.",
            winner=winner,
            threshold=Field("threshold", "signed"),
        ),
    }
    return [verdict, terms, reasons[rule]]


def plane_key(contours: bool = True) -> list[Spec]:
    levels = [f"{level:g}" for level in CONTOURS]
    return [
        key_entry(_("Decision boundary"), line={"width": 3}),
        key_entry(_("Posterior {levels}", levels=levels), line={"width": 1}),
    ][: 1 + contours]


def line_key(has_density: bool = True) -> list[Spec]:
    area = {"symbol": "square", "size": 13, "color": "rgba(128,128,128,0.5)"}
    return [
        key_entry(_("Threshold"), line={"width": 3}),
        key_entry(_("Error area"), "markers", marker=area, showlegend=has_density),
        key_entry("", yaxis="y2", showlegend=False),
    ]


def line_axes(title: str, span: Sequence[float], peak: float | None, floor: float) -> Spec:
    """Weighted densities above posteriors, which start at height `floor` of the figure.

    A method that has no densities has no `peak`, and its posteriors take all the room.
    """
    fixed = {"anchor": "x", "fixedrange": True}
    axes = {
        "xaxis": axis(title, range=span, anchor="y3" if floor else "y2"),
        "yaxis": axis(
            _("Prior × density"), domain=[0.5, 1], range=[0, peak], exponentformat="e", **fixed
        ),
        "yaxis2": axis(_("Posterior"), domain=[floor, 0.45], range=[-0.03, 1.03], **fixed),
        "legend": legend(),
    }
    if peak is None:
        axes["yaxis"] = axis("", domain=[0.99, 1], range=[0, 1], visible=False, **fixed)
        axes["yaxis2"]["domain"] = [floor, 0.99]
    return axes
