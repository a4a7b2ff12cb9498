"""Setting a lab for 300 students with 10 questions, and marking it with a third wrong."""

import time

import numpy as np

from common import print_header

from core import Plan, assign, lab_files, mark
from core.tables.export import as_csv
from core.tables.formats.file import File
from core.teach.files import as_zip
from core.teach.results import feedback_zip, marks_workbook
from core.work.examples import EXAMPLES

STUDENTS = [f"2027{number:04}" for number in range(300)]
QUESTIONS = (
    *(f"{kind}:{name}:肺活量" for kind in ("mean", "variance") for name in "男女"),
    "bayesian-mean:男:肺活量",
    "posterior:男:168,58",
    "posterior:男:172,52",
    "error:training",
    "error:leave-one-out",
    "auc:training",
)


def main() -> None:
    print_header("Method", "Rows a student", "Set, with all files", "Marked, with all files")
    for method, rows in (("gaussian", 60), ("gaussian", 300), ("knn", 100)):
        study = EXAMPLES["survey"].open().changed(method=method)
        start = time.perf_counter()
        key = assign(study, STUDENTS, Plan(QUESTIONS, rows))
        as_zip(lab_files(key))
        setting = time.perf_counter() - start
        values = np.array([student.expected for student in key.students])
        is_wrong = np.random.default_rng(0).random(values.shape) < 1 / 3
        typed = np.where(is_wrong, 0.9 * values + 0.013, values).tolist()
        lines = [[name, *row] for name, row in zip(STUDENTS, typed, strict=True)]
        sheet = File("answers.csv", as_csv([["id", *QUESTIONS], *lines]))
        start = time.perf_counter()
        marks = mark(key, sheet)
        marks_workbook(marks)
        feedback_zip(marks)
        print(f"| {method} | {rows} | {setting:.1f} s | {time.perf_counter() - start:.1f} s |")


if __name__ == "__main__":
    main()
