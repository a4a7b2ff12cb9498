"""Has Streamlit serve the live plot's own files, and plotly.js from the installed package."""

from importlib.util import find_spec
from pathlib import Path

from streamlit.components.v2.get_bidi_component_manager import get_bidi_component_manager
from streamlit.components.v2.manifest_scanner import ComponentConfig, ComponentManifest

COMPONENT = "bayeslab.live"


def serve_files() -> None:
    """Streamlit finds such folders by itself only in installed packages, not in a checkout."""
    manager = get_bidi_component_manager()
    if manager.get_component_path(COMPONENT):
        return
    plotly = find_spec("plotly")
    if plotly is None or plotly.origin is None:
        raise ModuleNotFoundError("plotly")
    folders = {
        "plotly": Path(plotly.origin).parent / "package_data",
        "live": Path(__file__).parent / "assets",
    }
    for name, folder in folders.items():
        manifest = ComponentManifest("bayeslab", "", [ComponentConfig(name, folder.name)])
        manager.register_from_manifest(manifest, folder.parent)
