"""Wrappers of scikit-learn's multilayer perceptron and naive Bayes."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neural_network import MLPClassifier

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Classifier, Coordinates


class ScikitClassifier(Classifier):
    """Fits a scikit-learn model, which a subclass supplies, on the rows' `Coordinates`."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _model(self, y: Ints) -> Any:
        raise NotImplementedError

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        self.coordinates_ = Coordinates(x, self.attributes_)
        self.model_ = self._model(y).fit(self.coordinates_.of(x), y)

    def _probabilities(self, x: Floats) -> Floats:
        return np.asarray(self.model_.predict_proba(self.coordinates_.of(x)))


class Perceptron(ScikitClassifier):
    """One hidden layer of sixteen units, with weight decay."""

    def _model(self, y: Ints) -> Any:
        return MLPClassifier(
            (16,), alpha=1.0, learning_rate_init=0.02, tol=1e-3, max_iter=1000, random_state=self.random_state
        )


class NaiveBayes(Classifier):
    """Gaussian naive Bayes for numbers and categorical for nominal attributes, where missing is one more level."""

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        self.coordinates_ = Coordinates(x, self.attributes_)
        self.log_prior_ = np.log(np.bincount(y) / len(y))
        self.varying_ = (self.coordinates_.level < 0) & (self.coordinates_.of(x).std(axis=0) > 1e-6)
        levels = [len(attribute.levels) + 1 for attribute in self.attributes_ if attribute.levels]
        # A floor under the variances keeps a number that one class never varies from deciding everything.
        models = GaussianNB(var_smoothing=0.01), CategoricalNB(min_categories=levels)
        self.models_ = [m.fit(part, y) if part.size else None for m, part in zip(models, self._parts(x), strict=True)]

    def _parts(self, x: Floats) -> tuple[Floats, Floats]:
        nominal = [bool(attribute.levels) for attribute in self.attributes_]
        return self.coordinates_.of(x)[:, self.varying_], np.nan_to_num(x[:, nominal] + 1)

    def _probabilities(self, x: Floats) -> Floats:
        log_posterior = np.tile(self.log_prior_, (len(x), 1))
        for model, part in zip(self.models_, self._parts(x), strict=True):
            if model is not None:
                log_posterior += model.predict_joint_log_proba(part) - self.log_prior_
        return np.asarray(softmax(log_posterior, axis=1))
