"""A short Python script that prints the report's numbers through the library."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import PurePath
from typing import Any

from ..analysis.edits import points_of
from ..analysis.estimation import estimate_all, mentioned_columns, worked_features
from ..base.language import _, language, speaking
from ..base.plain import chosen
from ..topics.projections import shown_kind
from ..work.settings import STAGES, Section, Settings, Stage
from ..work.study import Study
from ..work.work import Work
from .contents import sections_of
from .seal import is_sealed, sealed

SEAL = "# BayesLab {}\n"
NAMES = (
    *("Belief", "Cleaning", "Lab", "Reading", "Rival", "all_curves", "check_normality", "classify"),
    *("compare", "estimate", "open_study", "overview", "roc_curve", "tuning"),
    *("fisher_lines", "projection"),
)
STEPS: dict[tuple[Section, ...], str] = {
    ("data",): """\
print("classes:", study.dataset.classes, "rows:", study.dataset.counts)
for note in study.using({columns!r}).left_out:
    print("left out:", note.file, "row", note.row, note.column, note.value, note.reason)""",
    ("histograms", "likelihood"): """\
for feature in {estimable!r}:
    for e in estimate(study, feature):
        print(feature, e.name, "rows:", len(e.values), "mean:", e.mean, "variance:", e.variance)""",
    ("bayesian",): """\
for feature in {features!r}:
    for e in estimate(study, feature):
        posterior = e.posterior()
        print(feature, e.name, e.assumed)
        print("  posterior mean:", posterior.mean.item())
        print("  posterior variance:", posterior.covariance.item())""",
    ("fisher",): """\
for line in fisher_lines(study):
    print("classes:", line.classes, "w:", line.w.tolist(), "thresholds:", line.thresholds)""",
    ("axes",): """\
found = projection(study, {kind!r})
print("eigenvalues:", found.eigenvalues.tolist(), "axes:", found.axes.tolist())""",
    ("separability", "discriminant"): """\
found = projection(study, "fisher")
print("eigenvalues:", found.eigenvalues.tolist(), "raw coefficients:", found.axes.tolist())
print("Wilks' lambda:", 1 / (1 + found.eigenvalues).prod())""",
    ("model", "boundary"): """\
model = classify(study).model
print("priors:", dict(zip(study.dataset.classes, model.priors.tolist())))
for name, values in model.likelihoods.parameters().items():
    print(name + ":", values)""",
    ("points",): """\
for point in {points!r}:
    verdict, classes = classify(study).model.explain(point), study.dataset.classes
    print("point:", point, "class:", classes[verdict.winner])
    print("  posteriors:", dict(zip(classes, verdict.posteriors.tolist())))""",
    ("errors",): """\
found = overview(classify(study))
for rows, errors in found.measured.items():
    print(rows + ":", errors)
print("the model's own error:", found.model_error, found.bounds)""",
    ("roc",): """\
print("area under the ROC curve:", roc_curve(classify(study)).area)""",
    ("tuning",): """\
tuned = tuning(classify(study))
print("leave-one-out errors:", dict(zip(tuned.values, tuned.errors.tolist())), "of", tuned.n)
print("best:", tuned.best, "chosen anew in each fold:", tuned.honest)""",
    ("normality",): """\
for (feature, name), result in check_normality(study).results.items():
    print("normality of", feature, "in", name, "p:", result.p_value)""",
    ("sizes",): """\
for protocol, curve in all_curves(classify(study)):
    names = [study.dataset.classes[c] for c in curve.classes]
    print(protocol, "classes:", names, "priors:", curve.priors.tolist())
    for size, errors, tested, _overlap, reason in curve.outcomes:
        rates = reason if errors is None else (errors.mean(axis=1) / tested).tolist()
        print("  N:", size, "error rates:", rates)""",
    ("compare",): """\
compared = compare(study)
for place, standing in compared.standings.items():
    entry = standing.entry
    print(entry.rival, {{way: entry.errors(way) for way in entry.judged}})
    print("  AUC:", standing.area, "log loss:", standing.log_loss, "p:", standing.p_value)""",
    ("rows",): """\
for name, values in zip(study.dataset.y, study.dataset.X.tolist()):
    print("row:", name, dict(zip(study.features, values)))""",
}


def is_untouched_script(content: bytes) -> bool:
    return is_sealed(content, SEAL)


def needs_saved_work(work: Work) -> bool:
    """Whether the data is an example, a sample, pasted cells, or files of the same name."""
    pasted = not all(PurePath(file.name).suffix for file in work.study.files)
    return not work.is_own or pasted or has_namesakes(work.study)


def has_namesakes(study: Study) -> bool:
    files = {*study.files, *study.test_files}
    return len({file.name for file in files}) < len(files)


def as_script(work: Work, saved_as: str | None = None, saved: Work | None = None) -> bytes:
    """It opens the data files, or the saved work of that name, which by default holds `work`."""
    study, sections = work.study, sections_of(work.study)
    opened = (saved or work).study if saved_as else Study(study.files, Settings())
    arguments = [repr(saved_as)] if saved_as else [repr(file.name) for file in study.files]
    if study.test_files != opened.test_files:
        arguments.append(f"test={[file.name for file in study.test_files]!r}")
    changed = chosen(study.settings) | chosen(opened.settings)
    settings: dict[str, object] = {"label": study.label, "features": study.features}
    settings |= {
        name: value
        for name, value in vars(study.settings).items()
        if name in changed and name not in settings and STAGES[name] < Stage.VIEW
    }
    if study.reading != study.settings.reading:  # the library would guess encodings as in English
        settings["reading"] = study.reading
    arguments += [f"{name}={_literal(value)}" for name, value in settings.items()]
    columns = mentioned_columns(study)
    values = {
        "columns": columns,
        "kind": shown_kind(study),
        "estimable": list(estimate_all(study, columns)[0]),
        "features": list(estimate_all(study, worked_features(study))[0]),
        "points": list(points_of(study)) if "points" in sections else [],
    }
    steps = ["study = open_study(\n{})".format("".join(f"    {a},\n" for a in arguments))]
    steps += [step.format(**values) for names, step in STEPS.items() if set(names) & set(sections)]
    code = "\n\n".join(steps)
    used = [name for name in NAMES if f"{name}(" in code]
    with speaking(study.settings.report.language or language.get()):
        about = _("Prints the report's numbers. Run it in the folder of the files named below.")
        about += (
            "\n\n" + _("It needs BayesLab: run `pip install .` once in BayesLab's folder.") + "\n"
        )
    script = f'"""{about}"""\n\nfrom bayeslab.core import {", ".join(used)}\n\n{code}\n\n'.encode()
    return sealed(script, SEAL)


def _literal(value: Any) -> str:
    """Python source. Users' words appear only through repr(), so they stay strings."""
    if is_dataclass(value):
        fields = ", ".join(f"{name}={_literal(item)}" for name, item in chosen(value).items())
        return f"{type(value).__name__}({fields})"
    if isinstance(value, tuple) and any(map(is_dataclass, value)):
        return "({})".format("".join(f"{_literal(item)}, " for item in value))
    if isinstance(value, Mapping):
        pairs = "".join(f"        {key!r}: {_literal(item)},\n" for key, item in value.items())
        return f"{{\n{pairs}    }}"
    return repr(float(value) if isinstance(value, float) else value)
