"""Reading a scene as the browser does."""

import base64
import zlib

import numpy as np


def sliders(scene):
    return [item for part in scene["panel"] for item in part["items"] if item["kind"] == "slider"]


def unzipped(entry):
    return np.frombuffer(zlib.decompress(base64.b64decode(entry["zip"])), entry["type"])


def tracks(slider):
    def read(track):
        if isinstance(track, list):
            return track
        values = (
            unzipped(track) if isinstance(track, dict) else np.frombuffer(base64.b64decode(track))
        )
        return values.reshape(slider["count"], -1)

    return {name: read(track) for name, track in slider["tracks"].items()}
