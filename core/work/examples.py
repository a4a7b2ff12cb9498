"""The built-in data sets."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..base.language import Text
from ..tables.formats.file import File
from .settings import Settings
from .study import ALL_FEATURES, Study

DATA = Path(__file__).parents[2] / "data"


class Example(NamedTuple):
    file: str
    title: Text
    source: Text  # with the licence
    features: tuple[str, ...] = ()  # that it opens with; by default as any file does

    def open(self) -> Study:
        return _read(self.file).afresh().changed(features=self.features)


@cache
def _read(name: str) -> Study:
    return Study((File.open(DATA / name),), Settings())


EXAMPLES = {
    "survey": Example(
        "simulated-survey.xls",
        Text("Class survey (simulated)"),
        Text(
            "Simulated: no real people. 350 rows drawn with a fixed seed from the means and "
            "covariances of a 2021 class survey, with a few typical slips added. MIT licence."
        ),
    ),
    "nhanes": Example(
        "nhanes-2017-2018.csv",
        Text("NHANES 2017–2018, ages 18–25"),
        Text(
            "Real people, measured for the National Health and Nutrition Examination Survey by the "
            "US National Center for Health Statistics. Public domain."
        ),
    ),
    "iris": Example(
        "iris.csv",
        Text("Iris flowers"),
        Text(
            "Measured by Edgar Anderson and published by R. A. Fisher (1936), in the version that "
            "scikit-learn distributes. BSD 3-Clause licence."
        ),
    ),
    "wine": Example(
        "wine.csv",
        Text("Wines of three cultivars"),
        Text(
            "Chemical analyses by M. Forina and others, from the UCI Machine Learning Repository "
            "(S. Aeberhard and M. Forina, 1991), as scikit-learn distributes them. CC BY 4.0."
        ),
        (ALL_FEATURES,),
    ),
    "moons": Example(
        "simulated-moons.csv",
        Text("Two moons (simulated)"),
        Text(
            "Simulated: 400 points drawn with a fixed seed along two arcs that hook into each "
            "other, so that no Gaussian fits either class. MIT licence."
        ),
    ),
}


def example_in(files: tuple[File, ...]) -> Example | None:
    named = (each for each in EXAMPLES.values() if each.file == files[0].name)
    return next((each for each in named if each.open().files == files), None)
