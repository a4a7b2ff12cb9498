"""Long work says how far it is, to whichever interface is listening."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

type Progress = Callable[[float], object]  # told the share of the work that is done

listener: ContextVar[Progress] = ContextVar("listener", default=lambda _share: None)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    token = listener.set(progress)
    try:
        yield
    finally:
        listener.reset(token)


@dataclass(frozen=True)
class _Part:
    """Reports one part of the work, which takes this share of the whole bar."""

    whole: Progress
    start: float
    length: float

    def __call__(self, share: float) -> object:
        return self.whole(self.start + share * self.length)


def each[Piece](pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Equal pieces of work in turn. What a piece itself reports counts within its share.

    Nothing is undone if the loop is left early: the garbage collector would do that, at any time
    and in any thread. The last piece's listener then stays, and it reports to the same bar.
    """
    progress = listener.get()
    whole, start, length = (
        vars(progress).values() if isinstance(progress, _Part) else (progress, 0, 1)
    )
    for place, piece in enumerate(pieces):
        listener.set(
            part := _Part(whole, start + length * place / len(pieces), length / len(pieces))
        )
        part(0)
        yield piece
    listener.set(progress)
