"""Fisher's axes and principal components, beside scikit-learn."""

from functools import partial

from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from common import compare, print_header, simulated_classes

from core import project

SHAPES = [(150, 4), (5000, 12), (100_000, 50), (1_000_000, 20), (400, 1000)]


def main() -> None:
    print_header("Task", "BayesLab", "scikit-learn", "Times faster")
    for rows, features in SHAPES:
        X, y = simulated_classes(rows, features, classes=3)
        shape = f"{rows:,} × {features:,}"
        peer = partial(LinearDiscriminantAnalysis().fit, X, y)
        compare(f"Fisher's axes, {shape}", partial(project, X, y), peer)
        compare(
            f"Principal components, {shape}", partial(project, X, kind="pca"), partial(PCA().fit, X)
        )


if __name__ == "__main__":
    main()
