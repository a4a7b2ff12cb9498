"""The choice of a window's width, or of the number of neighbours."""

from functools import partial

from ..analysis.classification import Classification, classify
from ..analysis.evaluation import way_title
from ..analysis.sweeps import tuning, value_of
from ..base.display import number, percent
from ..base.language import _
from ..figures.method_sliders import OPTION_LABELS, honest_text
from ..figures.tuning import tuning_scene
from ..models.learner import USUAL_FOLDS
from ..stats.rates import Errors
from ..work.study import Study
from .blocks import Blocks, Figure, Paragraph, Summary, Table
from .rates import counts_cell


def choice_of_option(study: Study) -> Blocks:
    if (found := tuning(result := classify(study))) is None:
        return
    yield Paragraph(str(honest_text(found)), "lead")
    if found.n < len(result.data.used):
        yield Paragraph(_("Errors are counted on a sample of {rows:,} rows.", rows=found.n), "note")
    label, now = str(OPTION_LABELS[found.option]), value_of(result, found.option)
    way = way_title("k_fold" if found.by_folds else "leave_one_out", USUAL_FOLDS)
    caption = _("Error against {option} ({method})", option=label, method=way)
    yield Figure(caption, partial(tuning_scene, found, label, now), 280)
    counted = [Errors(found.n, int(errors)) for errors in found.errors]
    rows = [
        [number(value), percent(errors.rate), counts_cell(errors)]
        for value, errors in zip(found.values, counted, strict=True)
    ]
    yield Table(caption, Summary([label, _("Error rate"), _("Errors")], rows, 0))


def optimism(result: Classification) -> Blocks:
    """A warning that goes with the error rates, if the option in use was the best of many."""
    found = tuning(result)
    if found and found.best == value_of(result, found.option):
        yield Paragraph(str(honest_text(found)))
