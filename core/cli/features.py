"""`bayeslab features`."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

from ..analysis.discriminant import Measured, fisher_lines, has_own_covariances, measured
from ..analysis.edits import apply_edit
from ..base.language import Refusal
from ..stats import discriminant as tests
from ..topics import projections
from ..topics.blocks import Blocks
from ..topics.data import left_out, understood
from ..topics.discriminant import discriminant_analysis, separability
from .output import Output
from .record import MAX_PRINTED_NOTES, record
from .settings import point_of, study_of


def run_features(options: Namespace) -> Output:
    study = study_of(options)
    if points := [point_of(study, text) for text in options.point]:
        study = apply_edit(study, ["points", *study.features], points)
    numbers, kind, dataset = measured(study), study.settings.project or "fisher", study.dataset
    found = numbers.projected(kind)

    def data() -> dict[str, Any]:
        return {
            "features": [*map(numbers.sample.name, numbers.sample.numeric)],
            "class_names": dataset.classes,
            "projection": kind,
            "eigenvalues": found.eigenvalues.tolist(),
            "shares": found.shares.tolist(),
            "axes": found.axes[: study.settings.rank].tolist(),
            "centre": found.centre.tolist(),
            **_tests(numbers),
        } | record(study, dataset)

    def blocks() -> Blocks:
        yield from understood(study, dataset)
        yield from separability(study)
        if kind == "fisher":
            yield from (
                projections.fisher(study)
                if len(dataset.classes) == 2 and _tests(numbers)["wilks"]
                else ()
            )
            yield from discriminant_analysis(study)
        if kind != "fisher" or _tests(numbers)["wilks"] is None:
            yield from projections.axes(study.changed(axes=kind))
        yield from left_out(dataset, MAX_PRINTED_NOTES)

    return Output(data, blocks)


def _tests(numbers: Measured) -> dict[str, Any]:
    found: dict[str, Any] = {"wilks": None, "box_m": None, "fisher": None, "reason": None}
    found["f"] = [test.value for _lambda, test in tests.each_feature(numbers.scatters)]
    try:
        numbers.require_regular()
    except Refusal as refusal:
        return found | {"reason": str(refusal)}
    value, test = tests.wilks(numbers.projected("fisher").eigenvalues, numbers.scatters)
    found["wilks"] = {"lambda": value, "f": test.value, "df": test.freedoms, "p": test.p_value}
    if has_own_covariances(numbers.sample):
        m, chi, _f = tests.box_m(numbers.sample.moments)
        found["box_m"] = {"m": m, "chi_square": chi.value, "df": chi.freedom, "p": chi.p_value}
    with suppress(Refusal):
        found["fisher"] = [
            {"classes": [numbers.study.dataset.classes[c] for c in line.classes]}
            | {"w": line.w.tolist(), "thresholds": line.thresholds}
            for line in fisher_lines(numbers.study)
        ]
    return found
