"""The scripts and styles of BayesLab's components, and plotly.js from the installed package."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from core.report.folders import OWN_ASSETS, PLOTLY_SCRIPT

HERE = Path(__file__).parent
# Scripts import one another by these names, as in "../live/dom.js".
FOLDERS = {"paper": OWN_ASSETS} | {
    n: HERE / n / "assets" for n in ("keeper", "live", "page", "report")
}
FILES = {
    f"{name}/{p.name}": p for name, folder in FOLDERS.items() for p in sorted(folder.iterdir())
}
FILES |= {"style.css": HERE / "style.css", "plotly.min.js": PLOTLY_SCRIPT}

# The call with which plotly.js ends. If a release has none, it sets everything up, only slower.
_ALL_TRACES = re.compile(rb"\.register\(\[((?:[\w$]+\(\),){30,}[\w$]+\(\))\]\)")


@cache
def root() -> str:
    """Their address beside a page. It changes with their content, so browsers can keep them."""
    digest = hashlib.sha256(b"".join(map(content, FILES)))
    return f"assets-{digest.hexdigest()[:16]}/"


@cache
def content(name: str) -> bytes:
    data = FILES[name].read_bytes()
    return _ALL_TRACES.sub(_left_waiting, data) if FILES[name] == PLOTLY_SCRIPT else data


def _left_waiting(call: re.Match[bytes]) -> bytes:
    """Setting up maps and 3-D takes most of plotly.js's start, so live/plotly.js asks for them."""
    return b".waiting=[%s]" % call[1].replace(b"()", b"")


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(content(name), 5)


def tags() -> str:
    """For the end of the page, which then fetches everything while Streamlit is starting."""

    def link(name: str) -> str:
        kind = "stylesheet" if name.endswith(".css") else "modulepreload"
        how = 'rel="preload" as="script"' if FILES[name] == PLOTLY_SCRIPT else f'rel="{kind}"'
        return f'<link {how} href="{root()}{name}">'

    # Told where the server is, Streamlit does not first try /classify/_stcore.
    start = "<script>window.__streamlit = {BACKEND_BASE_URL: new URL('.', location).href}</script>"
    # plotly.js runs while the page waits for the server's first answer.
    early = (
        f"<script>window.requestIdleCallback?.(() => import('./{root()}live/index.js'))</script>"
        f'<script type="module" src="{root()}page/index.js"></script>'
    )
    return start + "".join(map(link, FILES)) + early
