"""What can be asked, and how a question is written: `mean:CLASS:FEATURE` and the like."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ...base.display import number
from ...base.language import Refusal, Text
from ...stats.priors import unknown_class
from ...tables.spelling import find_class
from ...tables.titles import class_title, column_title
from ...work.matrices import read_value
from ...work.settings import Point
from ...work.study import Study

type Quantity = Literal[
    "mean", "variance", "deviation", "covariance", "bayesian_mean", "prior", "posterior", "class",
    "error_rate", "accuracy", "auc", "fisher", "threshold", "eigenvalue", "boundary",
]  # fmt: skip
type Tested = Literal["training", "leave_one_out", "test"]
# What an answer may differ by and still be right.
type Freedom = Literal["none", "sign", "scale"]

TESTED: dict[Tested, Text] = {
    "training": Text("Training rows"),
    "leave_one_out": Text("Leave-one-out"),
    "test": Text("Test rows"),
}


class Kind(NamedTuple):
    title: Text
    written: str  # its name, and then its parts; one in brackets may be left out
    is_share: bool = False
    freedom: Freedom = "none"

    @property
    def parts(self) -> list[str]:
        return re.findall("[A-Z]+", self.written)

    @property
    def name(self) -> str:
        return re.split(r"[:\[]", self.written)[0]


KINDS: dict[Quantity, Kind] = {
    "mean": Kind(Text("Mean"), "mean:CLASS[:FEATURE]"),
    "variance": Kind(Text("Variance"), "variance:CLASS:FEATURE"),
    "deviation": Kind(Text("Standard deviation"), "sd:CLASS:FEATURE"),
    "covariance": Kind(Text("Covariance"), "covariance:CLASS[:FEATURE:FEATURE]"),
    "bayesian_mean": Kind(Text("Bayesian mean"), "bayesian-mean:CLASS:FEATURE"),
    "prior": Kind(Text("Class prior"), "prior:CLASS", True),
    "posterior": Kind(Text("Posterior"), "posterior:CLASS:POINT", True),
    "class": Kind(Text("Class of a point"), "class:POINT"),
    "error_rate": Kind(Text("Error rate"), "error:ROWS[:CLASS]", True),
    "accuracy": Kind(Text("Accuracy"), "accuracy:ROWS[:CLASS]", True),
    "auc": Kind(Text("Area under the ROC curve"), "auc:ROWS[:CLASS]", True),
    "fisher": Kind(Text("Fisher's w"), "fisher", freedom="scale"),
    "threshold": Kind(Text("Fisher's threshold"), "threshold", freedom="sign"),
    "eigenvalue": Kind(Text("Eigenvalue"), "eigenvalue:PLACE"),
    "boundary": Kind(Text("The boundary's coefficients"), "boundary", freedom="scale"),
}


class Question(NamedTuple):
    quantity: Quantity
    name: str | None = None  # the class; an error rate may be of all
    # One; or two for a covariance. With none, a mean or covariance is of all the model's features.
    features: tuple[str, ...] = ()
    point: Point = ()
    tested: Tested = "training"  # the rows behind an error rate
    place: int = 1  # of an eigenvalue, from the first

    @property
    def kind(self) -> Kind:
        return KINDS[self.quantity]

    def _parts(self) -> list[tuple[str, Any]]:
        features = iter([*self.features, *self.features[-1:], None, None])
        given = {"CLASS": self.name, "POINT": self.point, "ROWS": self.tested, "PLACE": self.place}
        parts = ((p, next(features) if p == "FEATURE" else given[p]) for p in self.kind.parts)
        return [(part, value) for part, value in parts if value is not None]

    def __str__(self) -> str:
        """As `read_question` reads it."""
        words = [
            _point_text(value, ",")
            if part == "POINT"
            else value.replace("_", "-")
            if part == "ROWS"
            else str(value)
            for part, value in self._parts()
        ]
        return ":".join([self.kind.name, *words])

    @property
    def title(self) -> Text:
        shown = {
            "CLASS": class_title,
            "FEATURE": column_title,
            "POINT": lambda point: f"({_point_text(point, ', ')})",
            "ROWS": TESTED.__getitem__,
            "PLACE": str,
        }
        if not (parts := [shown[part](value) for part, value in self._parts()]):
            return self.kind.title
        return Text("{name}: {rate}", name=self.kind.title, rate=parts)


def _point_text(point: Point, comma: str) -> str:
    return comma.join(value if isinstance(value, str) else number(value, 12) for value in point)


def read_point(study: Study, text: str) -> Point:
    """A value for each feature; for a category, the name of a level."""
    data, words = study.dataset, re.split("[,，]", text.strip("()（） "))
    point = [
        w.strip() if j in data.levels else read_value(w.strip().lower())
        for j, w in enumerate(words)
    ]
    [codes] = data.coded([point]).tolist()
    return tuple(data.levels[j][int(c)] if j in data.levels else c for j, c in enumerate(codes))


def read_question(study: Study, text: str) -> Question:
    name, *words = re.split("[:：]", text.strip())
    names = {kind.name: quantity for quantity, kind in KINDS.items()}
    if (quantity := names.get(name.lower().replace("_", "-"))) is None:
        raise Refusal(
            "There is no quantity {name}. Choose from: {names}.",
            name=name,
            names=[kind.written for kind in KINDS.values()],
        )
    kind = KINDS[quantity]
    needed, words = kind.written.partition("[")[0].count(":"), _rejoined(study, words)
    if len(words) not in (needed, len(kind.parts)):
        raise Refusal("{word} cannot be read. Write it as {form}.", word=text, form=kind.written)
    question = Question(quantity)
    for part, word in zip(kind.parts, words, strict=False):
        question = _with_part(study, question, part, word.strip())
    return question


def _rejoined(study: Study, words: Sequence[str]) -> list[str]:
    """A class or a column may have a colon in its own name."""
    known, joined = {*study.table.columns, *study.labelled.classes}, list[str]()
    for word in words:
        if joined and (
            whole := next((n for c in ":：" if (n := joined[-1] + c + word) in known), None)
        ):
            joined[-1] = whole
        else:
            joined.append(word)
    return joined


def _with_part(study: Study, question: Question, part: str, word: str) -> Question:
    if part == "CLASS":
        classes, legend = study.labelled.classes, study.table.columns[study.label].legend
        if (name := find_class(legend.get(word, word), classes)) not in classes:
            raise unknown_class(word, list(classes))
        return question._replace(name=name)
    if part == "FEATURE":
        return question._replace(features=(*question.features, study.table.find(word).name))
    if part == "POINT":
        return question._replace(point=read_point(study, word))
    if part == "PLACE" and word.isdecimal() and int(word[:6]):
        return question._replace(place=int(word[:6]))
    for way in TESTED if part == "ROWS" else ():
        if way == word.replace("-", "_"):
            return question._replace(tested=way)
    form = "training, leave-one-out, test" if part == "ROWS" else "1, 2, 3"
    raise Refusal("{word} cannot be read. Write it as {form}.", word=word, form=form)
