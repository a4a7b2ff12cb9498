"""The server process's life: getting ready, and letting go of memory."""

import asyncio
import ctypes
import gc
import importlib
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import pyarrow
import streamlit as st
from streamlit import runtime
from streamlit.runtime.state import SessionState

from core.analysis.classification import classify
from core.base.language import _, speaking
from core.tables.limits import MAX_FILE_BYTES, MEGABYTE, limits
from core.work.examples import EXAMPLES

from . import assets
from .sharing import has_quick_runs

SWEEP_SECONDS = 5
PAGE_MODULES = (
    "ui.main",
    "ui.report.compose",
    "core.figures.classify",
    "core.tables.formats.delimited",
    "scipy.special",
)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    limits.file_bytes = min(st.get_option("server.maxUploadSize") * MEGABYTE, MAX_FILE_BYTES)
    _get_ready()
    threading.Thread(target=_open_browser, daemon=True).start()
    server: Any = runtime.get_instance()
    sweeping = asyncio.create_task(_sweep(server._session_mgr._session_storage._cache))
    yield
    sweeping.cancel()


def _get_ready() -> None:
    """Spares the first visitor the slow first steps."""
    for name in PAGE_MODULES:
        importlib.import_module(name)
    assets.compressed("plotly.min.js")
    classify(EXAMPLES["survey"].open())
    with speaking("zh"):
        _("Data")
    gc.collect()
    gc.freeze()  # later collections pass over all this, and so take milliseconds


async def _sweep(departed: Any) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        for _wait in range(100):  # it holds everyone up, so it looks for a quiet moment
            if has_quick_runs():
                await asyncio.sleep(0.03)
        let_go(departed)


def let_go(departed: Any) -> None:
    """Streamlit would drop a departed visitor's session only when the next one leaves, and holds
    on to the last that it served. The cycles that a rerun leaves behind may hold a table too.
    """
    for _key, gone in departed.expire():
        gone.session.shutdown()
        gone.session._session_state = SessionState()  # clear() would keep the callbacks
        gone.session._fragment_storage.clear()
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps freed memory for threads that have ended


def _open_browser() -> None:
    if st.get_option("server.headless"):
        return
    host = st.get_option("server.address") or "0.0.0.0"
    host = "localhost" if host in ("0.0.0.0", "::") else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    webbrowser.open(f"{scheme}://{host}:{st.get_option('server.port')}/{path}")
