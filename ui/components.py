"""Mounting BayesLab's browser components."""

import json
from typing import Any

import streamlit as st

from .assets import root


def mount(name: str, key: str, data: bytes, states: tuple[str, ...]) -> None:
    """Show the component whose script is ui/NAME/assets/index.js. It may report these states.

    `data` is a parcel: Streamlit would turn a dictionary into JSON twice.
    """
    address = f'new URL("{root()}{name}/index.js", document.baseURI)'
    script = f"const module = await import({address});\nexport default module.default;"
    component = st.components.v2.component(f"bayeslab_{name}", js=script, isolate_styles=False)
    listeners: dict[str, Any] = {f"on_{state}_change": lambda: None for state in states}
    component(key=key, data=data, **listeners)


def reported(key: str, state: str) -> Any:
    return st.session_state.get(key, {}).get(state)


def parcel(message: object, payload: bytes = b"") -> bytes:
    """A line of JSON, and then bytes. dom.js unwraps it."""
    return b"\n".join([json.dumps(message, separators=(",", ":")).encode(), payload])
