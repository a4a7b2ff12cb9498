"""A bound on the files that a visitor has sent but BayesLab has not yet taken over."""

from collections import Counter
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

from core.tables.limits import limits

PATH = "/_stcore/upload_file/"
FILES_AT_ONCE = 4  # of the largest size

_arriving: Counter[str] = Counter()  # bytes, by session


async def take_upload(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Streamlit limits each file, but not how many there are."""
    session = scope["path"].partition(PATH)[2].partition("/")[0]
    stated = Headers(scope=scope).get("content-length", "")
    size = int(stated) if stated.isdecimal() else limits.file_bytes
    manager: Any = runtime.get_instance().uploaded_file_mgr
    held = sum(len(file.data) for file in [*manager.file_storage.get(session, {}).values()])
    if held + _arriving[session] + size > FILES_AT_ONCE * limits.file_bytes:
        await Response(status_code=413)(scope, receive, send)
        return
    _arriving[session] += size
    try:
        await app(scope, receive, send)
    finally:
        _arriving[session] -= size
        if not _arriving[session]:
            del _arriving[session]
