"""A last line that fits only the file as BayesLab wrote it. An edited file is the user's own."""

import hashlib

_DIGITS = 16


def sealed(content: bytes, line: str) -> bytes:
    """`line` is a comment in the file's language, with a place for the digest."""
    return content + line.format(hashlib.sha256(content).hexdigest()[:_DIGITS]).encode()


def is_sealed(content: bytes, line: str) -> bool:
    return content == sealed(content[: -len(line.format("0" * _DIGITS))], line)
