"""What BayesLab adds to Streamlit's web server."""

import importlib
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlparse

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from . import assets

MEDIA_TYPES = {"js": "text/javascript", "css": "text/css"}
FOR_EVER = "public, max-age=31536000, immutable"
FIRST_IMPORTS = ("ui.main", "ui.model_controls", "core.figures.classify", "pyarrow", "xlrd")


class Front:
    """Serves BayesLab's assets, names them in the page, and turns other sites' pages away."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, headers = self.app, Headers(raw=scope.get("headers", []))
        name = scope.get("path", "").partition(assets.root())[2]
        if scope["type"] == "websocket" and _is_foreign(headers):
            app = WebSocketClose(1008)
        elif scope["type"] == "http" and name in assets.FILES:
            app = _asset(name, "gzip" in headers.get("accept-encoding", ""))
        elif scope["type"] == "http" and "text/html" in headers.get("accept", ""):
            # Streamlit would call a page from before an update unchanged.
            scope["headers"] = [h for h in scope["headers"] if not h[0].startswith(b"if-")]
            scope["headers"] = [h for h in scope["headers"] if h[0] != b"accept-encoding"]
            send = _with_tags(send)
        await app(scope, receive, send)


def _is_foreign(headers: Headers) -> bool:
    """Streamlit's own check asks a web service for this computer's address before it refuses."""
    origin = headers.get("origin")
    allowed = (None, *st.get_option("server.corsAllowedOrigins"))
    return origin not in allowed and urlparse(origin or "").netloc != headers.get("host")


def _asset(name: str, packed: bool) -> Response:
    headers = {"cache-control": FOR_EVER, "vary": "accept-encoding"}
    headers |= {"content-encoding": "gzip"} if packed else {}
    content = assets.compressed(name) if packed else assets.content(name)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[name.rpartition(".")[2]])


def _with_tags(send: Send) -> Send:
    """Downloads, such as the HTML report, pass unchanged."""
    is_page = False

    async def tagged(message: Message) -> None:
        nonlocal is_page
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            is_html = headers.get("content-type", "").startswith("text/html")
            if is_page := is_html and "content-disposition" not in headers:
                del headers["content-length"]
        elif is_page:
            end = f"{assets.tags()}</body>".encode()
            message["body"] = message.get("body", b"").replace(b"</body>", end)
        await send(message)

    return tagged


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    for task in (_open_browser, _start_up):
        threading.Thread(target=task, daemon=True).start()
    yield


def _start_up() -> None:
    """Gets the first visit's slow steps done while the browser is opening."""
    assets.compressed("plotly.min.js")
    for name in FIRST_IMPORTS:
        importlib.import_module(name)


def _open_browser() -> None:
    if st.get_option("server.headless"):
        return
    host = st.get_option("server.address") or "0.0.0.0"
    host = "localhost" if host in ("0.0.0.0", "::") else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    webbrowser.open(f"{scheme}://{host}:{st.get_option('server.port')}/{path}")
