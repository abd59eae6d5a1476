"""What every classifier shares: scikit-learn's conventions, and columns of any type read as numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from simulator.league.arrays import Floats, Ints


@dataclass(frozen=True)
class Attribute:
    """A column. A nominal one has `levels`, and its values are places among them."""

    name: str
    levels: tuple[str, ...] = ()


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """In a DataFrame, text, category and yes/no columns are nominal. A level not seen in fitting counts as missing.

    A subclass sees `x` as (rows, attributes) floats with NaN for missing, and `y` as places in `classes_`.
    """

    def _learn(self, x: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _chances(self, x: Floats) -> Floats:
        """(rows, classes)."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        columns = X.items() if isinstance(X, pd.DataFrame) else ()
        self.levels_ = {
            name: tuple(sorted(column.dropna().astype(str).unique()))
            for name, column in columns
            if column.infer_objects().dtype.kind not in "iuf"
        }
        x, y = validate_data(self, self._coded(X), y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        names = X.columns if isinstance(X, pd.DataFrame) else [f"x{place}" for place in range(x.shape[1])]
        self.attributes_ = [Attribute(str(name), self.levels_.get(name, ())) for name in names]
        self.classes_, places = np.unique(y, return_inverse=True)
        self._learn(x, places)
        return self

    def predict_proba(self, X: Any) -> Floats:
        return self._chances(self._read(X))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _read(self, X: Any) -> Floats:
        check_is_fitted(self)
        x: Floats = validate_data(self, self._coded(X), reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        return x

    def _coded(self, X: Any) -> Any:
        if not isinstance(X, pd.DataFrame):
            return X
        coded = X.copy()
        for name in self.levels_.keys() & set(X.columns):
            places = pd.Index(self.levels_[name]).get_indexer(pd.Index(X[name].astype(str)))
            coded[name] = np.where(places < 0, np.nan, places)
        return coded

    def _votes(self, y: Ints) -> Floats:
        """(rows, classes): 1 for each row's own class."""
        return np.asarray(np.eye(len(self.classes_))[y])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Coordinates:
    """Rows as points: a number in standard deviations, a 0 or 1 for each level, and 0 for whatever is missing.

    Coordinate `c` comes from attribute `source[c]`, and stands for its level `level[c]`, or -1 for a number.
    """

    def __init__(self, x: Floats, attributes: list[Attribute]) -> None:
        pairs = [(place, level) for place, a in enumerate(attributes) for level in range(len(a.levels)) or [-1]]
        self.source, self.level = np.array(pairs).T
        known = np.ma.masked_invalid(x[:, self.source])
        self.centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        self.spread = np.where(spread > 1e-12, spread, 1)

    def of(self, x: Floats) -> Floats:
        values = x[:, self.source]
        standard = np.nan_to_num((values - self.centre) / self.spread)
        return np.asarray(np.where(self.level < 0, standard, values == self.level))
