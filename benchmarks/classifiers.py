"""Each classifier's accuracy beside Weka's, over repeated ten-fold cross-validation, and its time on a large table.

    python benchmarks/classifiers.py FOLDER [NAME]... [--repeats N]

FOLDER holds Weka's example ARFF files and `weka_reference.csv`. Exits with 1 if any is over 3 points under Weka.
"""

import argparse
import sys
import time
from pathlib import Path

import pandas as pd
from scipy.io import arff
from sklearn.datasets import make_classification
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.registry import CLASSIFIERS

DATA_SETS = ("breast-cancer", "diabetes", "iris.2D")
ALLOWED_SHORTFALL = 3
# Weka has no C5.0, so that is held to the score of its forerunner.
IN_WEKA = {
    "c5.0": "J48",
    "c4.5": "J48",
    "cart": "SimpleCart",
    "best-first": "BFTree",
    "random-forest": "RandomForest",
    "nbtree": "NBTree",
    "ladtree": "LADTree",
    "bayes-net": "BayesNet",
    "naive-bayes": "NaiveBayes",
    "svm": "SMO",
    "knn": "IBk",
    "lwl": "LWL",
    "mlp": "MultilayerPerceptron",
}


def read_arff(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.DataFrame(arff.loadarff(path)[0])
    for name in table.select_dtypes(object):
        table[name] = table[name].str.decode("ascii").replace("?", None)
    return table.iloc[:, :-1], table.iloc[:, -1]


def fit_seconds(name: str) -> float:
    """CPU time on 3,000 rows of 20 numbers in five noisy classes, about the size of the graders' training table."""
    x, y = make_classification(3000, 20, n_informative=8, n_classes=5, flip_y=0.3, random_state=0)
    model = classifier(name).fit(x[:50], y[:50])  # imports are not timed
    start = time.process_time()
    model.fit(x, y)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(CLASSIFIERS.entries))
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    weka = pd.read_csv(asked.folder / "weka_reference.csv", index_col=["dataset", "classifier"])["accuracy_pct"]
    tables = {data: read_arff(asked.folder / f"{data}.arff") for data in DATA_SETS}
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=asked.repeats, random_state=1)
    print(f"| classifier | {' | '.join(f'{data} (Weka)' for data in DATA_SETS)} | fit, CPU s |\n{'|---' * 5}|")
    missed = False
    for name in asked.names:
        cells = []
        for data, (x, y) in tables.items():
            ours = 100 * cross_val_score(classifier(name), x, y, cv=folds, error_score="raise").mean()
            theirs = weka.get((data, IN_WEKA.get(name, "")))
            short = theirs is not None and ours < theirs - ALLOWED_SHORTFALL
            missed |= short
            cells.append(f"{ours:.1f}" + (f" ({theirs:.1f})" if theirs else "") + " short" * bool(short))
        print(f"| {name} | {' | '.join(cells)} | {fit_seconds(name):.2f} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
