"""The one component that draws every chart, and owns the sliders that move it."""

from typing import Any

import streamlit as st

from core.figures.style import Spec

from .files import COMPONENT, serve_files

EDITS_KEY = "live"


def show_scene(scene: Spec, confirmed: int = 0, key: str = EDITS_KEY, height: int = 0) -> None:
    """`confirmed` is the number of the last edit that the scene includes."""
    serve_files()
    mount = st.components.v2.component(
        COMPONENT, js="index.js", css="live.css", isolate_styles=False
    )
    data = {"scene": scene, "confirmed": confirmed, "height": height, "name": key}
    mount(key=key, data=data, on_edits_change=lambda: None)


def reported_edits() -> list[dict[str, Any]]:
    """What the visitor has done on the live plot. Edits stay listed until they are confirmed."""
    return list(st.session_state.get(EDITS_KEY, {}).get("edits") or [])
