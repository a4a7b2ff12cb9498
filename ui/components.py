"""BayesLab's browser components, and plotly.js from the installed package, served by Streamlit."""

import json
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v2.get_bidi_component_manager import get_bidi_component_manager
from streamlit.components.v2.manifest_scanner import ComponentConfig, ComponentManifest

from core.report.folders import OWN_ASSETS, PLOTLY_ASSETS

HERE = Path(__file__).parent
# Scripts import one another by these names, as in "../bayeslab.live/dom.js".
FOLDERS = {
    "plotly": PLOTLY_ASSETS,
    "paper": OWN_ASSETS,
    **{name: HERE / name / "assets" for name in ("keeper", "report", "live")},
}


def mount(name: str, key: str, data: object, states: tuple[str, ...], css: str | None) -> None:
    """Show the component whose script is ui/NAME/assets/index.js. It may report these states."""
    _serve_folders()
    component = st.components.v2.component(
        f"bayeslab.{name}", js="index.js", css=css, isolate_styles=False
    )
    listeners: dict[str, Any] = {f"on_{state}_change": lambda: None for state in states}
    component(key=key, data=data, **listeners)


def reported(key: str, state: str) -> Any:
    return st.session_state.get(key, {}).get(state)


def parcel(message: object, payload: bytes = b"") -> bytes:
    """A line of JSON, and then bytes. dom.js unwraps it."""
    return b"\n".join([json.dumps(message).encode(), payload])


def _serve_folders() -> None:
    """Streamlit finds such folders by itself only in installed packages, not in a checkout."""
    manager = get_bidi_component_manager()
    for name, folder in FOLDERS.items():
        if not manager.get_component_path(f"bayeslab.{name}"):
            manifest = ComponentManifest("bayeslab", "", [ComponentConfig(name, folder.name)])
            manager.register_from_manifest(manifest, folder.parent)
