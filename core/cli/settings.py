"""Options -> the Study that they describe."""

import argparse
import glob
import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from ..analysis.check_number.questions import read_point
from ..base.declared import types_of
from ..base.language import Refusal
from ..models.methods import Keywords, require_applying
from ..stats.losses import checked_losses
from ..stats.priors import unknown_class
from ..tables.cleaning.labelled import Cleaning
from ..tables.formats.file import File
from ..tables.spelling import find_class
from ..work.carrying import with_renames
from ..work.checks import checked_study
from ..work.settings import Belief, Lab, Numbers, Point, Settings
from ..work.study import Study
from ..work.typed_lab import read_range, read_sizes

NO_TEST_ROWS = "none"


def study_of(options: argparse.Namespace) -> Study:
    return with_options(Study(opened(options.files), Settings()), options)


def with_options(study: Study, options: argparse.Namespace) -> Study:
    """Only the options that were given change anything, so saved work keeps its settings."""

    def given(*names: str) -> dict[str, Any]:
        values = {name: getattr(options, name) for name in names}
        return {k: v for k, v in values.items() if v is not None}

    if tests := getattr(options, "test", ()):
        study = study.tested_on(opened(tests))
    settings = study.settings
    labels = (pair(word, "LABEL=CLASS") for word in getattr(options, "test_class", ()))
    meanings = {label: name or None for label, name in labels}
    study = study.changed(
        reading=replace(
            settings.reading, **given("sheet", "header_row", "decimal", "encoding", "layout")
        ),
        cleaning=_cleaning(settings.cleaning, options),
        features=tuple(options.features) or settings.features,
        test_classes=meanings or settings.test_classes,
        **given("label", "method", "covariance", "ddof", "shrinkage", "seed"),
        **given(*types_of(Keywords)),
    )
    if options.command != "compare":  # there, each method takes those that it has
        require_applying(given(*types_of(Keywords)), study.settings.method)
    for name, columns in given("log", "categories").items():
        study = study.changed(**{name: tuple(study.table.find(one).name for one in columns)})
    if options.test_where is not None or options.test_share is not None:
        where = "" if options.test_where == NO_TEST_ROWS else options.test_where
        study = study.changed(test_where=where, test_share=options.test_share)
    if options.rename:
        pairs = by_class(study, options.rename, "CLASS=NAME", study.labelled.labels.gaps)
        renames = {old: new or None for old, new in pairs}
        study = with_renames(study, {**study.settings.cleaning.renames, **renames})
    for name in options.log or ():
        if study.table.find(name).name not in study.numeric(study.features):
            raise Refusal(
                "{column} is not among the features that are numbers. Name it in --features.",
                column=name,
            )
    return checked_study(_with_priors(_with_rule(study, options), options.priors))


def _cleaning(cleaning: Cleaning, options: argparse.Namespace) -> Cleaning:
    if options.keep_wild or options.drop_wild:
        cleaning = replace(cleaning, keep_wild=options.keep_wild, drop_wild=options.drop_wild)
    missing = dict(cleaning.missing)
    for word in options.missing:
        column, codes = pair(word, "COL=CODE")
        missing[column] = (*missing.get(column, ()), *re.split("[,，]", codes))
    return replace(
        cleaning,
        drop_unusual=cleaning.drop_unusual or options.drop_unusual,
        drop_hidden=cleaning.drop_hidden or options.drop_hidden,
        missing=missing,
    )


def _with_priors(study: Study, words: Sequence[str] | None) -> Study:
    if not words:
        return study
    if words in (["empirical"], ["equal"]):
        return study.changed(priors=words[0])
    given = by_class(study, words, "CLASS=P")
    return study.changed(priors={name: numbers(text, "0.7", 1)[0] for name, text in given})


def with_beliefs(study: Study, feature: str, options: argparse.Namespace) -> Study:
    beliefs = dict(study.settings.beliefs)

    def believe(name: str, **values: Any) -> None:
        beliefs[feature, name] = replace(beliefs.get((feature, name), Belief()), **values)

    for name in study.labelled.classes if options.known_variance else ():
        believe(name, known_variance=numbers(options.known_variance, "V", 1)[0])
    for name, text in by_class(study, options.prior, "CLASS=MEAN,VARIANCE"):
        mean, variance = numbers(text, "MEAN,VARIANCE", 2)
        believe(name, prior_mean=mean, prior_variance=variance)
    return study.changed(beliefs=beliefs)


def opened(words: Sequence[str]) -> tuple[File, ...]:
    """Windows leaves wildcards to the program."""
    paths = (
        [word] if os.path.exists(word) else sorted(glob.glob(word)) or [word] for word in words
    )
    return tuple(File.open(path) for found in paths for path in found)


def _with_rule(study: Study, options: argparse.Namespace) -> Study:
    if rows := getattr(options, "losses", None):
        classes = study.labelled.classes
        table = checked_losses([numbers(row, "0,6") for row in rows], classes).ravel().tolist()
        return study.changed(
            rule="risk", losses=dict(zip(product(classes, classes), table, strict=True))
        )
    if word := getattr(options, "hold", None):
        [(name, rate)] = by_class(study, [word], "CLASS=RATE")
        return study.changed(rule="hold", held=name, held_rate=numbers(rate, "RATE", 1)[0])
    return study


def lab_of(options: argparse.Namespace) -> Lab:
    named = options.score in ("all", "training", "rest", "test")
    return Lab(
        sizes=read_sizes(" ".join(options.sizes)),
        protocols=((options.split, options.score if named else "range"),),
        rows=None if named else read_range(options.score),
        repeats=options.repeats,
    )


def pair(word: str, form: str) -> tuple[str, str]:
    name, equals, value = word.rpartition("=")
    if not equals or not name:
        raise _misfit(word, form)
    return name, value


def by_class(
    study: Study, words: Sequence[str], form: str, also: Iterable[str] = ()
) -> list[tuple[str, str]]:
    """CLASS=VALUE pairs, with each class in any of its spellings or as its code in the legend."""
    classes, legend = (*study.labelled.classes, *also), study.table.columns[study.label].legend
    found = []
    for word in words:
        name, value = pair(word, form)
        if (meant := find_class(legend.get(name, name), classes)) not in classes:
            raise unknown_class(name, list(classes))
        found.append((meant, value))
    return found


def numbers(text: str, form: str, count: int | None = None) -> Numbers:
    try:
        values = tuple(float(part) for part in re.split("[,，]", text.strip("()（） ")))
    except ValueError as error:
        raise _misfit(text, form) from error
    if count not in (None, len(values)) or not all(map(math.isfinite, values)):
        raise _misfit(text, form)
    return values


def point_of(study: Study, text: str) -> Point:
    return read_point(study, text) if study.dataset.levels else numbers(text, "X,Y")


def _misfit(word: str, form: str) -> Refusal:
    return Refusal("{word} cannot be read. Write it as {form}.", word=word, form=form)
