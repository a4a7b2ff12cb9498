"""Choosing a quantity, for Check my number and for a lab's questions."""

from functools import partial
from typing import Any

from core.analysis.check_number.questions import KINDS, TESTED, Question
from core.analysis.classification import usual_values
from core.analysis.edits import points_of
from core.base.display import number
from core.base.language import Text, _
from core.tables.layout.feature_guess import numeric_columns
from core.tables.titles import class_title, column_title
from core.work.matrices import read_value
from core.work.settings import Point
from core.work.study import Study

from . import controls
from .session import Session
from .text import markdown

ALL = ""


def ask(session: Session, study: Study | None = None, tested: bool = False) -> Question:
    """About the session's study, unless another is given. If `tested`, test rows are to come."""
    study, asked = study or session.study, session.asked

    def pick(label: str, key: str, titles: dict[Any, str], default: object = None) -> Any:
        value = next(each for each in (asked.get(key), default, *titles) if each in titles)
        controls.select(
            label, f"asked_{key}", value, titles, lambda new: asked.update({key: new}), width=200
        )
        return value

    question = Question(
        pick(_("Quantity"), "quantity", {k: str(kind.title) for k, kind in KINDS.items()})
    )
    parts, classes = (
        question.kind.parts,
        {name: class_title(name) for name in study.labelled.classes},
    )
    if not classes:
        raise study.dataset.empty()
    if "ROWS" in parts:
        every = {} if question.quantity == "auc" else {ALL: _("All classes")}
        name = pick(_("Class"), "errors_of", every | classes)
        tested = tested or study.has_test
        ways = {way: str(title) for way, title in TESTED.items() if way != "test" or tested}
        return question._replace(name=name or None, tested=pick(_("Scored by"), "tested", ways))
    if "CLASS" in parts:
        question = question._replace(name=pick(_("Class"), "class", classes))
    if "POINT" in parts:
        return question._replace(point=_ask_point(session, study))
    if "PLACE" in parts:
        places = {place: str(place) for place in range(1, len(study.features) + 1)}
        return question._replace(place=pick(_("Axis"), "place", places))
    if "FEATURE" not in parts:
        return question
    names = study.numeric([*study.measurements, *numeric_columns(study.table, study.label)])
    columns, own = (
        {name: column_title(name) for name in names},
        study.numeric(study.features) or [study.estimated],
    )
    if "[" in question.kind.written:
        columns[ALL] = _("All the model's features")
    if question.quantity != "covariance":
        first = pick(_("Feature"), "feature", columns, study.estimated)
        return question._replace(features=(first,) if first else ())
    if not (first := pick(_("Feature x₁"), "first", columns, own[0])):
        return question
    del columns[ALL]
    return question._replace(
        features=(first, pick(_("Feature x₂"), "second", columns, own[:2][-1]))
    )


def _ask_point(session: Session, study: Study) -> Point:
    asked, data = session.asked, study.dataset
    middle = [
        data.levels[j][int(v)] if j in data.levels else v
        for j, v in enumerate(usual_values(data).tolist())
    ]
    usual = next(iter(points_of(study)), middle)
    point: list[str | float] = []
    for j, (name, default) in enumerate(zip(study.features, usual, strict=True)):
        key, label = f"at {name}", markdown(Text("{text}", text=column_title(name)))
        value: Any = asked.get(key)
        levels = data.levels.get(j)
        point.append(
            value := value if (value in levels if levels else isinstance(value, float)) else default
        )
        if levels:
            titles: dict[Any, str] = dict(zip(levels, levels, strict=True))
            controls.select(label, key, value, titles, partial(asked.__setitem__, key), width=150)
        else:
            take = partial(lambda key, text: asked.update({key: read_value(text.strip())}), key)
            controls.checked_text(session, label, key, number(value, 12), take, width=150)
    return tuple(point)
