"""A short Python script that prints the report's numbers through the library."""

import hashlib
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import PurePath
from typing import Any

from ..edits import points_of
from ..estimation import estimate_all
from ..language import _, language, speaking
from ..plain import chosen
from ..settings import Section, Settings
from ..study import Study
from ..work import Work
from .contents import sections_of
from .subject import columns_of, features_of

# The settings that numbers depend on, besides the label and the features.
SETTINGS = (
    *("reading", "corrections", "cleaning", "test_classes", "priors", "covariance", "ddof"),
    *("shrinkage", "rule", "losses", "held", "held_rate", "bayesian", "unknown_variance"),
    *("beliefs", "folds", "seed", "lab", "test_where", "test_share"),
)
NAMES = (
    *("Belief", "Cleaning", "Lab", "Reading"),
    *("all_curves", "classify", "estimate", "open_study", "overview"),
)
STEPS: dict[tuple[Section, ...], str] = {
    ("data",): """\
print(study.dataset.classes, study.dataset.counts)
for note in study.using({columns!r}).left_out:
    print(note.file, note.row, note.column, note.value, note.reason)""",
    ("likelihood",): """\
for feature in {estimable!r}:
    for e in estimate(study, feature):
        print(feature, e.name, len(e.values), e.mean, e.variance)""",
    ("bayesian",): """\
for feature in {features!r}:
    for e in estimate(study, feature):
        posterior = e.posterior()
        print(feature, e.name, e.assumed, posterior.mean.item(), posterior.covariance.item())""",
    ("model", "boundary"): """\
model = classify(study).model
print(model.classes, model.priors, model.means, model.covariances, sep="\\n")""",
    ("points",): """\
for point in {points!r}:
    verdict = classify(study).model.explain(point)
    print(point, study.dataset.classes[verdict.winner], verdict.posteriors.tolist())""",
    ("errors",): """\
found = overview(classify(study))
for method, errors in found.measured.items():
    print(method, errors)
print(found.model_error.value, found.bounds)""",
    ("sizes",): """\
for protocol, curve in all_curves(classify(study)):
    print(protocol, [study.dataset.classes[c] for c in curve.classes], curve.priors.tolist())
    for size, errors, tested, _overlap, reason in curve.outcomes:
        print(size, reason if errors is None else (errors.mean(axis=1) / tested).tolist())""",
}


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
    settings |= {name: getattr(study.settings, name) for name in SETTINGS if name in changed}
    if study.reading != study.settings.reading:  # the library would guess encodings as in English
        settings["reading"] = study.reading
    arguments += [f"{name}={_literal(value)}" for name, value in settings.items()]
    columns = columns_of(study)
    values = {
        "columns": columns,
        "estimable": list(estimate_all(study, columns)[0]),
        "features": list(estimate_all(study, features_of(study))[0]),
        "points": list(points_of(study)) if "points" in sections else [],
    }
    steps = ["study = open_study(\n{})".format("".join(f"    {a},\n" for a in arguments))]
    steps += [step.format(**values) for names, step in STEPS.items() if set(names) & set(sections)]
    code = "\n\n".join(steps)
    used = [name for name in NAMES if f"{name}(" in code]
    with speaking(study.settings.report.language or language.get()):
        about = _("Prints the report's numbers. Run it in the folder of the files named below.")
    script = f'"""{about}"""\n\nfrom bayeslab.core import {", ".join(used)}\n\n{code}\n\n'.encode()
    return script + _seal(script)


def _seal(script: bytes) -> bytes:
    """The last line. Once someone has edited the script, it is theirs, and this no longer fits."""
    return f"# BayesLab {hashlib.sha256(script).hexdigest()[:16]}\n".encode()


def is_untouched_script(content: bytes) -> bool:
    script = content[: -len(_seal(b""))]
    return content == script + _seal(script)


def _literal(value: Any) -> str:
    """Python source. Users' words appear only through repr(), so they stay strings."""
    if is_dataclass(value):
        fields = ", ".join(f"{name}={_literal(item)}" for name, item in chosen(value).items())
        return f"{type(value).__name__}({fields})"
    if isinstance(value, Mapping):
        pairs = "".join(f"        {key!r}: {_literal(item)},\n" for key, item in value.items())
        return f"{{\n{pairs}    }}"
    return repr(float(value) if isinstance(value, float) else value)
