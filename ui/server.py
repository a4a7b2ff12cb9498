"""What BayesLab adds to Streamlit's web server."""

import socket
from functools import partial
from urllib.parse import urlparse

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from . import assets, uploads

MEDIA_TYPES = {"js": "text/javascript", "css": "text/css"}
FOR_EVER = "public, max-age=31536000, immutable"


class Front:
    """Serves BayesLab's assets, names them in the page, and turns other sites' pages away."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, headers = self.app, Headers(raw=scope.get("headers", []))
        name = scope.get("path", "").partition(assets.root())[2]
        if scope["type"] == "websocket" and _is_foreign(headers):
            app = WebSocketClose(1008)
        elif scope["type"] == "websocket":
            _send_at_once(send)
        elif scope.get("method") == "PUT" and uploads.PATH in scope["path"]:
            app = partial(uploads.take_upload, app)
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


def _send_at_once(send: Send) -> None:
    """Streamlit's socket has Nagle's algorithm on, which holds up most answers by 40 ms."""
    if transport := getattr(getattr(send, "__self__", None), "transport", None):  # uvicorn's
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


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
