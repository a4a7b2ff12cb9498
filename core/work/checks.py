"""The checks of settings that need the data. Types and limits are checked by `Study.changed`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..base.declared import Named, types_of, with_names
from ..base.language import Refusal, Text
from ..base.plain import chosen
from ..tables.cleaning.split import split_of
from ..tables.spelling import find_class, spellings
from .rivals import MOST_RIVALS, study_for
from .sandbox import model_of
from .sandbox_presets import PRESETS
from .settings import Settings
from .study import Study
from .typed_lab import read_priors, read_range, read_sizes

# What reading raises for data that BayesLab did not write.
DAMAGE = (ValueError, TypeError, LookupError, RecursionError, OverflowError)
# So many folds are cut down to the number of rows. More are refused if the rows are too few.
USUAL_MOST_FOLDS = 100


def checked_study(study: Study) -> Study:
    """Every way in passes here. Raises a Refusal that names the setting."""
    settings = study.settings
    for name, value in chosen(settings).items():
        with_names(types_of(Settings)[name], value, partial(_require_known, study, name))
    cleaning = settings.cleaning
    rows = {
        "cleaning.dropped": cleaning.dropped,
        "cleaning.restored": cleaning.restored,
        "corrections": [row for row, _column in settings.corrections],
    }
    for name, named in rows.items():
        if unknown := [row for row in named if not 0 <= row < len(study.original)]:
            raise _unknown(name, str(unknown[0]), [f"0–{len(study.original) - 1}"])
    if cleaning.renames and (unknown_labels := cleaning.renames.keys() - _labels(study)):
        raise _unknown("cleaning.renames", min(unknown_labels), sorted(_labels(study)))
    if settings.folds > USUAL_MOST_FOLDS and settings.folds > len(study.dataset.used):
        raise _misfit("folds", Text("There are only {rows:,} rows.", rows=len(study.dataset.used)))
    for key, points in settings.points.items():
        if list(key) != sorted(key) or any(len(point) != len(key) for point in points):
            raise _misfit("points", Text("Give a value for each feature, in their sorted order."))
    if settings.rivals is not None and not 0 < len(settings.rivals) <= MOST_RIVALS:
        raise _misfit("rivals", Text("Give from 1 to {most} methods.", most=MOST_RIVALS))
    for rival in settings.rivals or ():
        study_for(study, rival)
    for name, check in (("lab", _check_lab), ("sandbox", _check_sandboxes)):
        try:
            check(settings)
        except Refusal as refusal:
            raise _misfit(name, refusal.text) from refusal
    if settings.test_where or settings.test_share is not None:
        split_of(study.table, settings.test_where, settings.test_share, settings.seed)
    return study


def without_stale_choices(study: Study) -> Study:
    """Drop what was said of classes and columns that are gone, so that the check passes."""
    settings = with_names(Settings, study.settings, partial(_if_known, study))
    changes = {
        n: value for n, value in vars(settings).items() if value != getattr(study.settings, n)
    }
    with suppress(Refusal):
        classes, cleaning = set(study.labelled.classes), settings.cleaning
        # Typed priors hold while they name the same classes, and a held error rate needs two.
        if "priors" in changes or not (
            isinstance(settings.priors, str) or classes <= set(settings.priors)
        ):
            changes["priors"] = "empirical"
        if settings.rule == "hold" and len(classes) != 2:
            changes["rule"] = "error"
        if settings.project and settings.rank:  # fewer features or classes leave fewer axes
            most = len(study.numeric(study.features))
            most = (
                min(most, len(classes) - 1) if settings.project in ("fisher", "whitened") else most
            )
            changes["rank"] = min(settings.rank, most) or None
        if settings.folds > USUAL_MOST_FOLDS:
            changes["folds"] = max(min(settings.folds, len(study.dataset.used)), 2)
        if cleaning.renames.keys() - _labels(study):
            renames = {own: new for own, new in cleaning.renames.items() if own in _labels(study)}
            changes["cleaning"] = replace(cleaning, renames=renames)
    return study.changed(**changes)


def _labels(study: Study) -> set[str]:
    """Also those whose rows are all left out for now."""
    labels, column = study.labelled.labels, study.original.columns[study.label]
    found = {*labels.found, *labels.gaps}
    if found >= study.settings.cleaning.renames.keys():
        return found
    return found | {*spellings(column.cells)[0], *column.legend.values()}


def _known(study: Study, kind: Named) -> Sequence[str]:
    """A class that is switched off keeps its settings for when it is switched on again."""
    if kind is Named.COLUMN:
        return list(study.original.columns)
    return [*study.labelled.classes, *study.settings.cleaning.switched_off]


def _if_known(study: Study, kind: Named, name: str) -> str | None:
    with suppress(Refusal):
        return name if name in _known(study, kind) else None
    return None


def _require_known(study: Study, setting: str, kind: Named, name: str) -> str:
    known = _known(study, kind)
    # A test label's class may be spelled in any way, as on the command line.
    if (find_class(name, tuple(known)) if setting == "test_classes" else name) not in known:
        raise _unknown(setting, name, known)
    return name


def _unknown(setting: str, name: str, known: Sequence[str]) -> Refusal:
    reason = Text("The data has no {name}. Choose from: {names}.", name=name, names=known)
    return _misfit(setting, reason)


def _misfit(setting: str, reason: Text) -> Refusal:
    return Refusal("The setting {name} does not fit. {reason}", name=setting, reason=reason)


def _check_lab(settings: Settings) -> None:
    lab = settings.lab
    read_sizes(" ".join(map(str, lab.sizes)))
    read_priors(" ".join("/".join(map(str, given)) for given in lab.priors))
    read_range("{}-{}".format(*lab.rows or (1, 1)))
    if len(set(lab.protocols)) < len(lab.protocols):
        raise Refusal("Give each protocol once.")


def _check_sandboxes(settings: Settings) -> None:
    truth = settings.drawn.truth if settings.drawn else None
    for sandbox in filter(None, (settings.sandbox, truth)):
        model_of(sandbox)
        if sandbox.preset is not None and sandbox.preset not in PRESETS:
            raise _unknown("preset", sandbox.preset, list(PRESETS))
