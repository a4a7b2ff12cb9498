"""`bayeslab report`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..analysis.edits import apply_edit
from ..analysis.estimation import worked_features
from ..base.language import Refusal, _
from ..report.contents import PRESETS, describe
from ..report.excel import as_excel
from ..report.html import as_html
from ..report.script import as_script, has_namesakes
from ..topics.blocks import Paragraph
from ..work.opening import open_work
from ..work.study import Study
from .output import Output
from .settings import opened, point_of, with_beliefs, with_options
from .writing import write_report


def run_report(options: Namespace) -> Output:
    target, files = Path(options.output), opened(options.files)
    if (kind := target.suffix.lower()) not in (".html", ".xlsx", ".py"):
        raise Refusal(
            "{file} must end in .html, .xlsx or .py. For Word, whose pictures a browser draws, "
            "use the dashboard's Report page.",
            file=target.name,
        )
    given = open_work(files)
    work = given._replace(study=_with_choices(with_options(given.study, options), options))
    if kind == ".py":
        if has_namesakes(work.study) and (options.test or not files[0].is_saved_work):
            raise Refusal(
                "Two files have the same name, so a script cannot tell them apart. Rename one."
            )
        content = as_script(work, files[0].name if files[0].is_saved_work else None, given)
    else:
        content = (as_html if kind == ".html" else as_excel)(describe(work.study))
    write_report(target, content, [file.data for file in work.files + files], options.force)
    return Output(
        lambda: {"output": str(target)}, lambda: [Paragraph(_("Wrote {file}.", file=str(target)))]
    )


def _with_choices(study: Study, options: Namespace) -> Study:
    if options.preset:
        study = PRESETS[options.preset](study)
        # Options win over the two settings that a preset may have changed.
        study = study.changed(
            features=tuple(options.features) or study.settings.features,
            ddof=study.settings.ddof if options.ddof is None else options.ddof,
        )
    if options.feature or options.prior or options.known_variance:
        feature = [*worked_features(study), study.estimated][0]
        if options.feature:
            [feature] = study.changed(features=(options.feature,)).features
        study = with_beliefs(study, feature, options).changed(estimated=feature)
    if points := [point_of(study, text) for text in options.point]:
        study.dataset.coded(points)  # refuses one of the wrong size
        study = apply_edit(study, ["points", *study.features], points)
    given = {
        "sections": options.sections and tuple(options.sections),
        "language": options.lang,
        "title": options.title,
        "names": options.names,
    }
    changes = {name: value for name, value in given.items() if value}
    return study.changed(report=replace(study.settings.report, **changes))
