"""The methods that are compared: how one is written, and the study that it stands for."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..base.declared import checked, defaults_of
from ..base.language import Refusal
from ..models.methods import METHODS
from .settings import STAGES, Rival, Settings, Stage
from .study import Study

MOST_RIVALS = 12
# What a rival sets for itself. It shares the data, the beliefs, the priors and the rule.
OWN_SETTINGS = [name for name, stage in STAGES.items() if stage == Stage.FIT and name != "beliefs"]


def options_of(method: str) -> list[str]:
    """The settings, besides `log`, that a rival of this method may have."""
    own = list(METHODS[method].options())
    own += ["bayesian", "unknown_variance"] if "mean_priors" in own else []
    return [name for name in (*own, "scale", "project", "rank", "alpha") if name in OWN_SETTINGS]


def study_for(study: Study, rival: Rival) -> Study:
    """Raises a Refusal that names any option that does not fit."""
    usual, changes = defaults_of(Settings), {"method": rival.method, "log": rival.log}
    for name, text in rival.options.items():
        if name not in options_of(rival.method):
            raise Refusal(
                "{method} has no option {name}. Choose from: {names}.",
                method=rival.method,
                name=name,
                names=[*options_of(rival.method), "log", "features", "size"],
            )
        changes[name] = _value(text)
    return study.changed(
        **{name: usual[name] for name in OWN_SETTINGS} | changes,
        features=rival.features or study.settings.features,
    )


def _value(text: str) -> Any:
    """A number, true or false, or else a word."""
    for read in (int, float, json.loads):
        with suppress(ValueError):
            return read(text)
    return text


def rival_of(study: Study, method: str | None = None) -> Rival:
    """The study's own model, or another method under those of its options that apply."""
    settings, usual = study.settings, defaults_of(Settings)
    method = method or settings.method
    given = ((name, getattr(settings, name)) for name in options_of(method))
    options = {name: str(value).lower() for name, value in given if value != usual[name]}
    return Rival(method, options, log=settings.log)


def read_rival(text: str, study: Study) -> Rival:
    """From `knn:k=5,scale=standard`. Columns are joined by +, as in `features=height+weight`."""
    method, _colon, rest = text.partition(":")
    if method not in METHODS:
        raise Refusal(
            "There is no method {name}. Choose from: {names}.", name=method, names=[*METHODS]
        )
    rival = rival_of(study, method)
    for name, value in _pairs(rest):
        changes: dict[str, Any] = {"options": {**rival.options, name: value}}
        if name in ("features", "log"):
            words = [value] if value in study.table.columns else value.split("+")
            changes = {name: tuple(study.table.find(word).name for word in words)}
        elif name == "size":
            changes = {name: _value(value)}
        rival = checked(Rival, replace(rival, **changes), "")
    study_for(study, rival)
    return rival


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    for word in filter(None, re.split(r"[,:](?=[a-z_-]+=)", text)):
        name, equals, value = word.partition("=")
        if not equals:
            raise Refusal("{word} cannot be read. Write it as {form}.", word=word, form="knn:k=5")
        yield name.replace("-", "_"), value


def written(rival: Rival) -> str:
    """As `read_rival` reads it."""
    columns = {"log": "+".join(rival.log), "features": "+".join(rival.features)}
    parts = {**rival.options, **columns, "size": str(rival.size or "")}
    listed = ",".join(f"{name}={value}" for name, value in parts.items() if value)
    return f"{rival.method}:{listed}" if listed else str(rival.method)
