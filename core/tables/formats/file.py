"""A file as the user gave it: its name and its bytes."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from ...base.language import Refusal
from ..limits import check_file_size

ZIP = b"PK\x03\x04"
SAVED_WORK = "bayeslab-work.json"  # the member by which a ZIP file is known to be saved work


class File(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        path = Path(path)
        try:
            check_file_size(path.name, path.stat().st_size)
            return cls(path.name, path.read_bytes())
        except FileNotFoundError as error:
            raise Refusal("There is no file {file}. Check its path.", file=str(path)) from error
        except OSError as error:
            raise Refusal(
                "{file} cannot be opened. Check that it is a file and that you may read it.",
                file=str(path),
            ) from error

    @property
    def is_saved_work(self) -> bool:
        """Also if it is cut short: the name stands in the ZIP file's first header and its index."""
        ends = self.data[:100] + self.data[-20_000:]
        return self.data.startswith(ZIP) and SAVED_WORK.encode() in ends
