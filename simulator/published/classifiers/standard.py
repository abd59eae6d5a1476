"""Wrappers of scikit-learn's random forest, support vector machine and nearest neighbours."""

from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from simulator.league.arrays import Ints
from simulator.valuation.classifiers.standard import ScikitClassifier


class RandomForest(ScikitClassifier):
    """A hundred trees. Leaves of three cases or more give steadier chances than leaves of one."""

    def _model(self, y: Ints) -> Any:
        return RandomForestClassifier(min_samples_leaf=3, random_state=self.random_state)


class SupportVectors(ScikitClassifier):
    """A support vector machine with a radial kernel, and Platt scaling for probabilities."""

    def _model(self, y: Ints) -> Any:
        rows = np.arange(len(y))
        # The sigmoid is fitted on held-out thirds, unless a class is too rare to be in each.
        folds = 3 if np.bincount(y).min() >= 3 else [(rows, rows)]
        return CalibratedClassifierCV(SVC(), cv=folds, ensemble=False)


class NearestNeighbours(ScikitClassifier):
    """The vote of the nearest k, where k is the square root of the number of cases: the usual rule of thumb."""

    def _model(self, y: Ints) -> Any:
        return KNeighborsClassifier(round(len(y) ** 0.5))
