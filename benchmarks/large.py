"""The longest analyses on large tables, and the longest time for which each cannot be stopped."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from common import duration, print_header, print_row, simulated_classes

from core import all_curves, check_normality, classify, compare, open_study, overview
from core.analysis.ranking import rank
from core.base.progress import listening
from core.tables.formats.file import File
from core.work.study import Study


def study_of(rows: int, features: int) -> Study:
    X, y = simulated_classes(rows, features)
    frame = pd.DataFrame(X.round(3)).add_prefix("m").assign(label=np.array(["a", "b"])[y])
    study = open_study(File("large.csv", frame.to_csv(index=False).encode()), features="all")
    len(study.dataset.values)
    return study


def run(what: str, job: Callable[[], object]) -> None:
    moments = [time.perf_counter()]
    with listening(lambda _share: moments.append(time.perf_counter())):
        job()
    moments.append(time.perf_counter())
    print_row([what, duration(moments[-1] - moments[0]), duration(np.diff(moments).max())])


def evaluate(study: Study) -> object:
    return overview(classify(study))


def main() -> None:
    print_header("Job", "Time", "Longest step")
    wide, tall = study_of(10_000, 100), study_of(1_000_000, 5)
    run("Error rates, 10,000 × 100", partial(evaluate, wide))
    run("The same with shrinkage", partial(evaluate, wide.changed(shrinkage=0.1)))
    run("The same on 200 × 999", partial(evaluate, study_of(200, 999).changed(shrinkage=0.1)))
    run("Error rates, 1,000,000 × 5", partial(evaluate, tall))
    run("Normality, 1,000,000 × 5", lambda: check_normality(tall))
    run("Training size, 1,000,000 × 5", lambda: all_curves(classify(tall)))
    risky = tall.changed(rule="risk", losses={("a", "b"): 3.0})
    run("The same under minimum risk", lambda: all_curves(classify(risky)))
    run("Best features, 1,000,000 × 5", partial(rank, tall))
    run("Compare, 20,000 × 5", partial(compare, study_of(20_000, 5)))


if __name__ == "__main__":
    main()
