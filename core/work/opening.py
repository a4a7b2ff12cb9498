"""Paths or uploads -> a Study, from data files or from saved work."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from ..base.language import Refusal
from ..tables.cleaning.dataset import Dataset
from ..tables.cleaning.labelled import Cleaning
from ..tables.formats.file import File
from ..tables.layout.reading import Reading
from ..tables.layout.table import Layout
from ..tables.numbers import Mark
from .checks import checked_study
from .saved import read_work
from .settings import Settings
from .study import Study
from .work import Work

type Source = str | PathLike[str] | File


def open_work(files: tuple[File, ...]) -> Work:
    saved = [file for file in files if file.is_saved_work]
    if saved and len(files) > 1:
        raise Refusal("{file} is saved work. Open it by itself.", file=saved[0].name)
    return read_work(saved[0]) if saved else Work(Study(files, Settings()))


def open_study(*files: Source, test: Sequence[Source] = (), **settings: Any) -> Study:
    """Data files or one file of saved work, with any of the fields of `Settings` changed.

    Raises `Refusal`, naming the setting, for a value or a name that does not fit.

    >>> study = open_study("data/iris.csv", features="all", covariance="shared")
    >>> study.dataset.X.shape
    (150, 4)
    """
    study = open_work(opened(files)).study
    if isinstance(features := settings.get("features"), str):
        settings["features"] = (features,)
    return checked_study((study.tested_on(opened(test)) if test else study).changed(**settings))


def load(
    *files: Source | list[Source],
    label: str | int | None = None,
    features: Sequence[str | int] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: Mark | None = None,
    keep_wild: bool = False,
    drop_wild: bool = False,
    drop_hidden: bool = False,
    missing: Mapping[str | int, str | float | Sequence[str | float]] | None = None,
    encoding: str | None = None,
    layout: Layout | None = None,
    test_where: str | None = None,
) -> Dataset:
    """Read and clean one or more files, as the dashboard does.

    Columns are given by header or 1-based position, and guessed if omitted. The result has `X`,
    `y`, `features`, `classes` and `left_out`, and holds no rows that are set aside for testing.
    Raises `Refusal`, a ValueError, for unusable input.

    >>> data = load("data/iris.csv", features=[1, "petal length"])
    >>> data.X.shape, data.y.shape, data.left_out
    ((150, 2), (150,), [])
    """
    codes = {str(name): tuple(np.atleast_1d(given)) for name, given in (missing or {}).items()}
    sources = [one for given in files for one in (given if isinstance(given, list) else [given])]
    study = Study(opened(sources), Settings())
    dataset = study.changed(
        reading=Reading(sheet, header_row, decimal, encoding, layout),
        label=label,
        cleaning=Cleaning(keep_wild, drop_wild=drop_wild, drop_hidden=drop_hidden, missing=codes),
        test_where=test_where,
        features=(features,) if isinstance(features, str) else tuple(features),
    ).dataset
    if not len(dataset.used):
        raise dataset.empty()
    return dataset


def opened(sources: Sequence[Source]) -> tuple[File, ...]:
    return tuple(one if isinstance(one, File) else File.open(one) for one in sources)
