"""A file's bytes -> Grids. The format is known by the content, never by the name.

Each reader imports its library only when it is called.
"""

import re
from functools import partial

from ...base.language import Refusal
from ..limits import check_file_size
from .faults import parsing
from .file import ZIP, File
from .grid import Grid
from .matlab import read_matlab
from .statistical import read_spss, read_stata
from .text import read_text
from .xls import read_xls
from .zipped import read_zipped

# How each binary format begins. All else is taken for text.
_READERS = {
    re.escape(ZIP): read_zipped,
    # A compound file, or the bare records of Excel 2 to 5, which some exporters still write.
    rb"\xd0\xcf\x11\xe0|\x09\x00\x04\x00|\x09[\x02\x04\x08]": read_xls,
    rb".{124}(?:\x00[\x01\x02]IM|[\x01\x02]\x00MI)|\x89HDF": read_matlab,
    rb"\$FL[23]": read_spss,
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": read_stata,
}


def read_grids(
    file: File, encoding: str | None = None, header_row: int | None = None
) -> list[Grid]:
    """One Grid for each visible sheet. `encoding` names the code page of text that has one."""
    check_file_size(file.name, len(file.data))
    if file.is_saved_work:
        raise Refusal(
            "{file} is saved work, not a table. Open it under My work, or give it to bayeslab "
            "report.",
            file=file.name,
        )
    reader = next(
        (read for start, read in _READERS.items() if re.match(start, file.data, re.DOTALL)),
        partial(read_text, header_row=header_row),
    )
    with parsing(file.name):
        return reader(file, encoding)
