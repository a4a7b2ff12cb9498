"""Writing a file to disk without losing anything that was there."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..base.language import Refusal
from ..report.excel import is_excel_report
from ..report.html import is_html_report
from ..report.script import is_untouched_script

_RECOGNISERS = {".html": is_html_report, ".xlsx": is_excel_report, ".py": is_untouched_script}


def write_report(target: Path, content: bytes, inputs: list[bytes], force: bool) -> None:
    write_file(target, content, inputs, force, _RECOGNISERS[target.suffix.lower()])


def write_file(
    target: Path, content: bytes, inputs: list[bytes], force: bool, is_own: Callable[[bytes], bool]
) -> None:
    """Replaces only a file that `is_own`, or any with `force`; but never one of the `inputs`."""
    with writing(target):
        if target.exists() and (present := target.read_bytes()):
            if present in inputs:
                raise Refusal(
                    "{file} holds the data. Give the report another name.", file=target.name
                )
            if not (force or is_own(present)):
                raise Refusal(
                    "{file} exists, and is not a report as BayesLab wrote it. Give the report "
                    "another name, or replace the file with --force.",
                    file=str(target),
                )
        _replace(target.resolve(), content)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            "{file} cannot be written. Check its folder and the disk's free space, and close it if "
            "it is open in another program.",
            file=str(target),
        ) from error


def _replace(target: Path, content: bytes) -> None:
    """The file holds all of the old content or all of the new, whenever the write may fail."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
