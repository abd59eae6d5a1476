"""The base class of every classifier: a scikit-learn estimator that accepts nominal columns and missing values."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from simulator.league.arrays import Floats, Ints
from simulator.valuation.regression import Standardiser


@dataclass(frozen=True)
class Attribute:
    """A column. A nominal one has `levels`, and its values are indices into them."""

    name: str
    levels: tuple[str, ...] = ()


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """In a DataFrame, text, category and yes/no columns are nominal. A level not seen in fitting counts as missing.

    A subclass sees `x` as (rows, attributes) floats with NaN for missing, and `y` as indices into `classes_`.
    """

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _probabilities(self, x: Floats) -> Floats:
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
        names = X.columns if isinstance(X, pd.DataFrame) else [f"x{index}" for index in range(x.shape[1])]
        self.attributes_ = [Attribute(str(name), self.levels_.get(name, ())) for name in names]
        self.classes_, indices = np.unique(y, return_inverse=True)
        self._fit_encoded(x, indices)
        return self

    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(self._read(X))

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
            indices = pd.Index(self.levels_[name]).get_indexer(pd.Index(X[name].astype(str)))
            coded[name] = np.where(indices < 0, np.nan, indices)
        return coded

    def _one_hot(self, y: Ints) -> Floats:
        """(rows, classes) the one-hot encoding of `y`."""
        return np.asarray(np.eye(len(self.classes_))[y])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Coordinates:
    """Encodes rows as points: numbers are standardised, levels are one-hot, and missing values are 0.

    Coordinate `c` comes from attribute `source[c]`, and stands for its level `level[c]`, or -1 for a number.
    """

    def __init__(self, x: Floats, attributes: list[Attribute]) -> None:
        pairs = [(index, level) for index, a in enumerate(attributes) for level in range(len(a.levels)) or [-1]]
        self.source, self.level = np.array(pairs).T
        scale = Standardiser.fit(x[:, self.source])
        self.centre, self.spread = scale.mean, np.where(np.isfinite(scale.spread), scale.spread, 1)

    def of(self, x: Floats) -> Floats:
        values = x[:, self.source]
        standard = np.nan_to_num((values - self.centre) / self.spread)
        return np.asarray(np.where(self.level < 0, standard, values == self.level))
