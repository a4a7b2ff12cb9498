"""Where the scripts and styles of the HTML report are."""

from importlib.util import find_spec
from pathlib import Path

OWN_ASSETS = Path(__file__).parent / "assets"
# Found without importing Plotly, which takes a while.
PLOTLY_SCRIPT = (
    Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
)
