"""The documented way to get a classifier by name."""

from typing import Any

from simulator.valuation.registry import CLASSIFIERS


def classifier(name: str, **settings: Any) -> Any:
    """Returns an unfitted scikit-learn estimator, whose fit is deterministic.

    Trees also have `export_rules()` and `predict_rule(X)`; `k-means` has those and `predict_cluster(X)`.
    """
    return CLASSIFIERS.create(name, **settings)
