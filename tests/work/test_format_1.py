"""Work and links that BayesLab 0.2 saved open with the figures that it gave.

Each fixture holds simulated rows, with one cell corrected to 71.25, one row left out, priors of 0.3
and 0.7, a prior for one mean, and a point.
"""

import pytest

from core import classify
from core.analysis.edits import points_of
from core.base.language import speaking
from core.tables.formats.file import File
from core.work.links import read_link
from core.work.saved import read_work, write_work
from samples import FIXTURES

FOLDER = FIXTURES / "format-1"
# The rows in use and the first posterior at the point, from 0.2; then today's names.
SAVED = {
    "wild": (58, 0.999954830429, ("a", "b"), ("h", "w")),
    "arff": (59, 0.999954955895, ("a", "b"), ("length", "depth")),
    "row-names": (59, 0.999954955895, ("a", "b"), ("h", "w")),
    "garbled": (11, 0.999998181201, ("ω1", "ω2"), ("h", "w")),
    "gbk": (59, 6.0438614e-05, ("女", "男"), ("h", "w")),
    "western": (59, 0.999954955895, ("männlich", "weiblich"), ("Größe", "Gewicht")),
    "class-na": (39, 0.331309893853, ("AS", "EU"), ("h", "w")),
    "class-decimals": (59, 0.999954955895, ("1.1", "1.2"), ("h", "w")),
    "class-digits": (59, 0.999954955895, ("1stclass", "2ndclass"), ("h", "w")),
    "guesses": (58, 0.006346866285, ("女", "男"), ("year", "h")),
    "side-by-side": (59, 0.999954955895, ("a", "b"), ("h", "w")),
    "sheets": (59, 0.999954955895, ("a", "b"), ("h", "w")),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", SAVED)
def test_work_opens_with_the_same_figures(name, language):
    rows, posterior, classes, features = SAVED[name]
    with speaking(language):
        work = read_work(File.open(FOLDER / f"{name}.bayeslab"))
        saved_again = write_work(work)
    for study in (work.study, read_work(File("again", saved_again)).study):
        assert (len(study.dataset.X), study.dataset.classes) == (rows, classes)
        assert (study.features, study.test) == (features, None)
        [(row, column)] = study.settings.corrections
        assert study.table.columns[column].cells.text(row) == "71.25"
        found = classify(study).model.predict_proba(points_of(study))
        assert found[0, 0] == pytest.approx(posterior, abs=1e-11)


def test_a_link_still_leaves_wild_values_out():
    code = "eNqrVipLLSrOzM9TsjLUUUqtSMwtyElVslIqLi0qS61U0lEqTi0pycxLL1ayqlZKSclPA6qrrQUAAQYSlQ"
    settings = read_link(code).study.settings
    assert (settings.ddof, settings.cleaning.drop_wild) == (1, True)
