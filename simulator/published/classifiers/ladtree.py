"""The LADTree of Holmes and others: an alternating decision tree for many classes, grown by LogitBoost."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.utils.validation import check_is_fitted

from simulator.league.arrays import Flags, Floats, Ints
from simulator.valuation.classifiers.estimator import Classifier
from simulator.valuation.classifiers.tree import Path, Split, describe

# Cuts are tried at this many quantiles of a number, so that one product of matrices scores them all.
_CUTS = 32
# Friedman, Hastie and Tibshirani's bound on the working response, which keeps a confident mistake from dominating.
_LARGEST_RESPONSE = 4


class LADTree(Classifier):
    """Sums the scores of every node whose conditions a row meets. Each boosting round adds one split under any node."""

    def __init__(self, rounds: int = 10) -> None:
        self.rounds = rounds

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        class_weights, classes = self._one_hot(y), len(self.classes_)
        self.paths_: list[Path] = [()]
        self.scores_ = np.log(class_weights.mean(axis=0, keepdims=True))  # (nodes, classes)
        splits = self._candidates(x)
        if not splits:
            return
        branches = np.column_stack([split.branch(x[:, split.attribute]) for split in splits])
        sides = np.hstack([branches == 0, branches == 1]).astype(float)
        for _ in range(self.rounds):
            reached = self._reached(x)
            probabilities = softmax(reached @ self.scores_, axis=1)
            residual = class_weights - probabilities
            weight = np.maximum(probabilities * (1 - probabilities), np.abs(residual) / _LARGEST_RESPONSE)
            under_each = (reached[:, :, None] * np.hstack([residual, weight])[:, None, :]).reshape(len(x), -1)
            sums = (under_each.T @ sides).reshape(len(self.paths_), 2, classes, 2, len(splits))
            residuals, weights = sums[:, 0], sums[:, 1]  # (nodes, classes, sides, splits)
            means = residuals / (weights + 1e-9)
            squares_saved = (residuals * means).sum(axis=(1, 2)) * weights.any(axis=1).all(axis=1)
            node, best = np.unravel_index(squares_saved.argmax(), squares_saved.shape)
            if squares_saved[node, best] < 1e-9:
                break
            step = means[node, :, :, best].T
            self.scores_ = np.vstack([self.scores_, (step - step.mean(axis=1, keepdims=True)) * (1 - 1 / classes)])
            self.paths_ += [(*self.paths_[node], (splits[best], side)) for side in (0, 1)]

    def _candidates(self, x: Floats) -> list[Split]:
        splits = []
        for index, attribute in enumerate(self.attributes_):
            known = x[~np.isnan(x[:, index]), index]
            values = np.unique(known)
            if attribute.levels:
                splits += [Split.by_subset(index, attribute, [level]) for level in values]
                continue
            cuts = (values[:-1] + values[1:]) / 2
            if len(cuts) > _CUTS:
                indices = np.searchsorted(cuts, np.quantile(known, np.linspace(0, 1, _CUTS + 2)[1:-1]))
                cuts = cuts[np.unique(np.minimum(indices, len(cuts) - 1))]
            splits += [Split(index, (cut,)) for cut in cuts.tolist()]
        return splits

    def _reached(self, x: Floats) -> Flags:
        """(rows, nodes). A row whose value is missing goes down neither side."""
        reached = np.ones((len(x), len(self.paths_)), dtype=bool)
        for node, path in enumerate(self.paths_):
            for split, side in path:
                reached[:, node] &= split.branch(x[:, split.attribute]) == side
        return reached

    def _probabilities(self, x: Floats) -> Floats:
        return np.asarray(softmax(self._reached(x) @ self.scores_, axis=1))

    def export_rules(self) -> list[str]:
        """A line for each node: `conditions => what it adds to the score of each class`."""
        check_is_fitted(self)
        return [
            f"{describe(path, self.attributes_)} => "
            + ", ".join(f"{name} {score:+.2f}" for name, score in zip(self.classes_, scores, strict=True))
            for path, scores in zip(self.paths_, self.scores_, strict=True)
        ]

    def predict_rule(self, X: Any) -> list[str]:
        """Of the rules that each row meets, the one that does most for its likeliest class."""
        x = self._read(X)
        support = np.where(self._reached(x), self.scores_.T[self._probabilities(x).argmax(axis=1)], -np.inf)
        rules = [describe(path, self.attributes_) for path in self.paths_]
        return [rules[node] for node in support.argmax(axis=1)]
