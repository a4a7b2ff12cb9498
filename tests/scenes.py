"""Reading a scene as the browser does."""

import base64

import numpy as np


def sliders(scene):
    return [item for part in scene["panel"] for item in part["items"] if item["kind"] == "slider"]


def tracks(slider):
    return {
        name: np.frombuffer(base64.b64decode(track)).reshape(slider["count"], -1)
        for name, track in slider["tracks"].items()
    }
