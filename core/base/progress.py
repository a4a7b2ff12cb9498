"""Long work says how far it is, to whichever interface is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]  # told the share of the work that is done

listener: ContextVar[Progress] = ContextVar("listener", default=lambda _share: None)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    token = listener.set(progress)
    try:
        yield
    finally:
        listener.reset(token)


def part_of(progress: Progress, place: int, parts: int) -> Progress:
    """For one of several equal pieces of work under one bar."""
    return lambda share: progress((place + share) / parts)
