"""The one component that draws every chart, and owns the sliders that move it."""

from typing import Any

from core.figures.style import Spec

from ..components import mount, parcel, reported

EDITS_KEY = "live"


def show_scene(scene: Spec, confirmed: int = 0, key: str = EDITS_KEY, height: int = 0) -> None:
    """`confirmed` is the number of the last edit that the scene includes."""
    data = {"scene": scene, "confirmed": confirmed, "height": height, "name": key}
    mount("live", key, parcel(data), ("edits",))


def reported_edits() -> list[dict[str, Any]]:
    """What the visitor has done on the live plot. Edits stay listed until they are confirmed."""
    return list(reported(EDITS_KEY, "edits") or [])
