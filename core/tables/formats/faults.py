"""Refusals that more than one file format can give."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...base.language import Refusal


@contextmanager
def parsing(file: str) -> Iterator[None]:
    """Around a parser: whatever it raises for bad bytes becomes one refusal."""
    try:
        yield
    except Refusal, ImportError, MemoryError:
        raise
    except BaseException as error:
        # A panic in calamine is no Exception. Nor is Ctrl-C, or the server's stopping of a run.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(
            "{file} is damaged or cut short. Download it again, or open it in Excel and save a "
            "new copy.",
            file=file,
        ) from error


def protected(file: str) -> Refusal:
    return Refusal(
        "{file} is protected by a password. Open it in Excel and save a copy without one.",
        file=file,
    )


def not_a_table(file: str) -> Refusal:
    return Refusal(
        "{file} is not a spreadsheet or a text table. Save the data as .xlsx or .csv.", file=file
    )
