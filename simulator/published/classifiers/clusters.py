"""k-means clustering followed by C5.0, which gets each row's cluster as one more attribute."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.utils.validation import check_is_fitted

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.c50 import C50
from simulator.valuation.classifiers.estimator import Classifier, Coordinates

_TRAITS_NAMED = 3


class KMeansFirst(Classifier):
    """`clusters_` describes each type by the attributes in which it stands out most."""

    def __init__(self, n_clusters: int = 6, min_samples_leaf: int | None = None, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        self.coordinates_ = Coordinates(x, self.attributes_)
        points = self.coordinates_.of(x)
        clusters = min(self.n_clusters, len(np.unique(points, axis=0)))
        self.means_ = KMeans(clusters, n_init=4, random_state=self.random_state).fit(points)
        offsets = self.means_.cluster_centers_ - points.mean(axis=0)
        self.clusters_ = [f"type {number}: {self._traits(offset)}" for number, offset in enumerate(offsets, 1)]
        self.tree_ = C50(self.min_samples_leaf).fit(self._with_type(x), self.classes_[y])

    def _traits(self, offset: Floats) -> str:
        traits = []
        # A level is worth naming only where it is commoner than usual.
        for column in np.argsort(-np.where(self.coordinates_.level < 0, abs(offset), offset))[:_TRAITS_NAMED]:
            attribute, level = self.attributes_[self.coordinates_.source[column]], self.coordinates_.level[column]
            if level < 0:
                traits.append(f"{'high' if offset[column] > 0 else 'low'} {attribute.name}")
            elif offset[column] > 0:
                traits.append(f"{attribute.name} {attribute.levels[level]}")
        return ", ".join(traits)

    def _types(self, x: Floats) -> Ints:
        return np.asarray(self.means_.predict(self.coordinates_.of(x)))

    def _with_type(self, x: Floats) -> pd.DataFrame:
        columns = {
            attribute.name: pd.Series(values).map(dict(enumerate(attribute.levels))) if attribute.levels else values
            for attribute, values in zip(self.attributes_, x.T, strict=True)
        }
        return pd.DataFrame({**columns, "k-means type": (self._types(x) + 1).astype(str)})

    def _probabilities(self, x: Floats) -> Floats:
        return self.tree_.predict_proba(self._with_type(x))

    def predict_cluster(self, X: Any) -> list[str]:
        """Each row's type, in words."""
        return [self.clusters_[cluster] for cluster in self._types(self._read(X))]

    def export_rules(self) -> list[str]:
        check_is_fitted(self)
        return self.tree_.export_rules()

    def predict_rule(self, X: Any) -> list[str]:
        return self.tree_.predict_rule(self._with_type(self._read(X)))
