"""`bayeslab mark`."""

from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.check_number.typed import entries_of
from ..base.declared import checked_fields
from ..base.language import LANGUAGES, Refusal, _, speaking
from ..report.excel import untouched_sheets
from ..tables.formats.file import File
from ..teach.key import KEY_FILE, Key, Scheme, read_key
from ..teach.marking import Marked, Marks, mark
from ..teach.results import MARKS, facts, feedback, feedback_zip, marks_workbook, overview
from ..topics.blocks import Paragraph
from .output import Output
from .settings import numbers, opened, pair
from .writing import write_file


def run_mark(options: Namespace) -> Output:
    place = Path(options.folder)
    inside = (path for path in (place / KEY_FILE, place / "key.json") if path.exists())
    key = read_key(File.open(next(inside, place / KEY_FILE) if place.is_dir() else place))
    sheets = opened([str(path) for word in options.answers for path in _within(Path(word))])
    marks = mark(key, *sheets)
    marks, written = marks.under(_scheme(marks, options)), []
    for target, suffix, make in (
        (options.output, ".xlsx", marks_workbook),
        (options.feedback, ".zip", feedback_zip),
    ):
        if target and not target.lower().endswith(suffix):
            raise Refusal("{file} must end in {suffix}.", file=target, suffix=suffix)
        if target:
            write_file(
                Path(target), make(marks), [s.data for s in sheets], options.force, _is_marks
            )
            written.append(Paragraph(_("Wrote {file}.", file=target)))
    return Output(lambda: _data(marks), lambda: [*overview(marks), *written])


def _within(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(p for p in path.rglob("*") if p.is_file() and not p.name.startswith((".", "~$")))


def _is_marks(content: bytes) -> bool:
    for code in LANGUAGES:
        with speaking(code):
            if untouched_sheets(content)[:2] == [str(MARKS), _("Answers")]:
                return True
    return False


def _scheme(marks: Marks, options: Namespace) -> Scheme:
    key, scheme = marks.key, marks.key.scheme
    points, credits, overrides = dict(scheme.points), dict(scheme.credits), dict(scheme.overrides)
    for name, value in _pairs(options.points, "QUESTION=POINTS"):
        points[_question(key, name)] = value
    for word in options.credit:
        if "=" not in word:
            scheme = replace(scheme, credit=numbers(word, "CAUSE=SHARE", 1)[0])
            continue
        [(part, value)] = _pairs([word], "CAUSE=SHARE")
        causes = {str(cause): cause.key for cause, _students, _answers in marks.slips}
        named = [name for name in causes if part in name or part in causes[name]]
        credits |= {causes[_one_of(name, causes)]: value for name in named or [part]}
    for name, value in _pairs(options.override, "ID:QUESTION=POINTS"):
        student, _colon, question = name.partition(":")
        overrides[_one_of(student, [s.id for s in key.students]), _question(key, question)] = value
    changed = vars(scheme) | {"points": points, "credits": credits, "overrides": overrides}
    return Scheme(**checked_fields(Scheme, changed))


def _pairs(words: Sequence[str], form: str) -> list[tuple[str, float]]:
    return [(name, numbers(text, form, 1)[0]) for name, text in (pair(w, form) for w in words)]


def _question(key: Key, word: str) -> str:
    """By its name or its number."""
    names = [asked.name for asked in key.asked]
    numbered = {str(place): name for place, name in enumerate(names, 1)}
    return numbered.get(word.lstrip("Qq")) or _one_of(word, names)


def _one_of(word: str, names: Collection[str]) -> str:
    if word not in names:
        raise Refusal(
            "There is no {name} here. Choose from: {names}.", name=word, names=[*names][:20]
        )
    return word


def _data(marks: Marks) -> dict[str, Any]:
    return {
        "students": [_student(marks, one) for one in marks.students],
        "unknown": [row.id for row in marks.collected.unknown],
        "repeated": [row.id for row, _counted in marks.collected.repeated],
        "absent": marks.absent,
        "slips": [{"cause": str(c), "students": s, "answers": a} for c, s, a in marks.slips],
        "remarks": [*map(str, facts(marks))],
    }


def _student(marks: Marks, one: Marked) -> dict[str, Any]:
    key, points, answers = marks.key, marks.points(one), []
    for place, (asked, verdict) in enumerate(zip(key.asked, one.verdicts, strict=True)):
        value, is_class = one.student.expected[place], asked.question.quantity == "class"
        answers.append(
            {
                "question": asked.name,
                "answer": verdict.typed,
                "right": verdict.status == "right",
                "status": verdict.status,
                "expected": key.classes[int(entries_of(value)[0])] if is_class else value,
                "causes": [*map(str, verdict.causes)],
                "points": points[place],
            }
        )
    return {
        "id": one.student.id,
        "answers": answers,
        "points": sum(points),
        "matches": one.matches and one.matches[0],
        "feedback": feedback(marks, one),
    }
