"""The classifiers by name. Nothing heavy is imported until one is asked for."""

from pkgutil import resolve_name
from typing import Any

from simulator.league.errors import unknown_name_error

# Each name's module in this package, and its class.
_HOMES = {
    "c5.0": "quinlan:C50",
    "c4.5": "quinlan:C45",
    "id3": "quinlan:ID3",
    "cart": "gini_trees:Cart",
    "best-first": "gini_trees:BestFirstTree",
    "random-forest": "standard:RandomForest",
    "nbtree": "nbtree:NBTree",
    "ladtree": "ladtree:LADTree",
    "bayes-net": "bayes:BayesNet",
    "naive-bayes": "standard:NaiveBayes",
    "svm": "standard:SupportVectors",
    "knn": "standard:NearestNeighbours",
    "lwl": "bayes:LocallyWeighted",
    "mlp": "standard:Perceptron",
    "k-means": "clusters:KMeansFirst",
}
CLASSIFIERS = tuple(_HOMES)


def classifier(name: str, **settings: Any) -> Any:
    """An unfitted estimator, which gives the same model whenever it is fitted to the same data.

    Trees also have `export_rules()` and `predict_rule(X)`; `k-means` has those and `predict_cluster(X)`.
    """
    if name not in _HOMES:
        raise unknown_name_error("classifier", name, CLASSIFIERS)
    return resolve_name(f"{__package__}.{_HOMES[name]}")(**settings)
