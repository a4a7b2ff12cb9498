"""The installed Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

PATIENCE = 60  # seconds


def waited_for(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, socket):
        self.socket, self.tab = socket, {}
        self.call("session.new", capabilities={})
        self.tab = {"context": self.call("browsingContext.create", type="tab")["context"]}

    def call(self, method, **given):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": given | self.tab}))
        while (answer := json.loads(self.socket.recv(PATIENCE)))["type"] == "event":
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, script):
        return self.call("script.evaluate", expression=script, target=self.tab, awaitPromise=True)[
            "result"
        ]

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r})?.innerText ?? ''")["value"]

    def find(self, selector):
        script = f"document.querySelector({selector!r})"
        return {"sharedId": waited_for(lambda: self.run(script).get("sharedId"))}

    def press(self, selector, *across):
        """At an element's middle, and then at so many pixels to its right."""
        origin = {"type": "element", "element": self.find(selector)}
        first, *rest = (
            {"type": "pointerMove", "origin": origin, "x": x, "y": 0} for x in (0, *across)
        )
        steps = [
            first,
            {"type": "pointerDown", "button": 0},
            *rest,
            {"type": "pointerUp", "button": 0},
        ]
        self.call(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("Firefox is not installed")
    # A proxy that nobody serves keeps Firefox's own requests on this computer.
    wishes = {"type": 1, "http": "127.0.0.1", "http_port": 9, "ssl": "127.0.0.1", "ssl_port": 9}
    lines = (f'user_pref("network.proxy.{name}", {json.dumps(v)});' for name, v in wishes.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        about = profile / "WebDriverBiDiServer.json"
        port = json.loads(waited_for(lambda: about.exists() and about.read_text()))["ws_port"]
        with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()
