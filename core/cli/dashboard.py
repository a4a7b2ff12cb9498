"""Starting the dashboard: for this computer alone, or as `bayeslab classroom`."""

import ipaddress
import os
import socket
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

lazy import segno

from ..base.language import Refusal, _
from ..tables.limits import BUDGET_PER_FILE, TOTAL_VARIABLE

APP = Path(__file__).parents[2] / "app.py"
# Reserved for documentation, so it is nobody's. Only the way to it is looked up; nothing is sent.
ELSEWHERE = ("192.0.2.1", 9)
# One visitor's matrices must not take every core.
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def start_dashboard(options: list[str]) -> int:
    # A process of its own: there the code is imported as `core`, here as `bayeslab.core`.
    # -P keeps the user's folder, which may hold a random.py, off the import path.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(APP), *options]
    if os.name == "posix":
        os.execv(sys.executable, command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0


def start_classroom(options: Namespace, more: list[str]) -> int:
    """`more` holds further options for Streamlit."""
    address, port = options.address or _own_address(), options.port
    if not BUDGET_PER_FILE <= options.visitor_memory <= options.total_memory:
        raise Refusal(
            "A visitor's memory must be at least {least} MB, and no more than the total.",
            least=BUDGET_PER_FILE,
        )
    _require_free(address, port)
    _announce(f"http://{address}:{port}", options)
    os.environ.update(dict.fromkeys(ONE_THREAD, "1") | {TOTAL_VARIABLE: str(options.total_memory)})
    settings = {
        "address": address,
        "allowedHosts": address,
        "port": port,
        "maxUploadSize": (upload := options.visitor_memory // BUDGET_PER_FILE),
        "maxMessageSize": max(6 * upload, 30),
    }
    return start_dashboard([*(f"--server.{name}={v}" for name, v in settings.items()), *more])


def _own_address() -> str:
    """This computer's address on its network, if that network is a private one."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(ELSEWHERE)
        address: str = probe.getsockname()[0]
        if not ipaddress.ip_address(address).is_global:
            return address
    raise Refusal(
        "This computer has no address on a private network. Join the classroom's network, or give "
        "the address with --address."
    )


def _require_free(address: str, port: int) -> None:
    try:
        with socket.create_server((address, port)) as probe:
            is_one_network = probe.getsockname()[0] != "0.0.0.0" and port > 0
    except OSError, OverflowError:
        is_one_network = False
    if not is_one_network:
        raise Refusal(
            "BayesLab cannot listen on {address}, port {port}. Give one of this computer's own "
            "addresses with --address, or another port with --port.",
            address=address,
            port=port,
        )


def _announce(link: str, options: Namespace) -> None:
    print(_("Students open {link}, or scan this code. Ctrl-C stops the server.", link=link))
    with suppress(UnicodeEncodeError):  # a pipe on Windows may lack the block characters
        segno.make_qr(link).terminal(compact=True)
    print(
        _(
            "Each visitor may use {visitor:,} MB of memory, and all of them {total:,} MB. There is "
            "no login, and traffic is not encrypted.",
            visitor=options.visitor_memory,
            total=options.total_memory,
        ),
        flush=True,
    )
