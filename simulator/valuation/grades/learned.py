"""Graders that train a classifier on earlier seasons to predict the grade that a player will earn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.grades.scale import CHANCES, GRADES
from simulator.valuation.grades.season import present_kinds
from simulator.valuation.grades.training_set import GradeTrainingSet, grade_training_set
from simulator.valuation.registry import GRADERS

# A season's grade is noisy, so a tree's leaf needs this many players. Chosen on the auctions to 2023.
LEAF_PLAYERS = 80
# Smoothing: this much probability is spread evenly over the classes, since no grade is impossible.
_SMOOTHING = 0.04


@dataclass(frozen=True)
class ClassifierGrader:
    """Grades players with `estimator`, which is a registered classifier's name or any scikit-learn classifier."""

    estimator: Any = "c5.0"
    # Whether a named classifier's fit is kept on disk. The backtest times a fresh one.
    keep_fit: bool = True
    # The class that each grade is learnt as. A class's chance is split equally among its grades.
    classes: ClassVar[Mapping[str, str]] = dict(zip(GRADES, GRADES, strict=True))

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        """Falls back on the published grades if there is no earlier season to train on."""
        past = past.known_to(auction)
        if (training := grade_training_set(past)) is None:
            return GRADERS.create("published").grade(auction, past)
        model, (features, little_play, kinds) = self._fitted(training, past), _inputs(auction, past)
        classes = list(self.classes.values())
        chances = _chances(model, features, classes) / [classes.count(name) for name in classes]
        graded = pd.DataFrame(dict(zip(CHANCES, chances.T, strict=True))).assign(
            p_little_play=little_play,
            grade=np.array(GRADES)[chances.argmax(axis=1)],
            grade_kind=kinds,
            grade_rule=model.predict_rule(features) if _has_rules(model) else "the likeliest; the model has no rules",
        )
        if hasattr(model, "predict_cluster"):
            graded["player_type"] = model.predict_cluster(features)
        return graded

    def rules(self, past: Past) -> list[str]:
        """Returns a rule for each leaf, or none if the classifier is not a tree."""
        if (training := grade_training_set(past)) is None:
            return []
        model = self._fitted(training, past)
        return list(model.export_rules()) if _has_rules(model) else []

    def _fitted(self, training: GradeTrainingSet, past: Past) -> Any:
        classes = training.grades.map(self.classes).to_numpy(dtype=str)
        if not isinstance(self.estimator, str):
            return clone(self.estimator).fit(training.features, classes)

        def fit() -> Any:
            model = classifier(self.estimator)
            if "min_samples_leaf" in model.get_params():
                model.set_params(min_samples_leaf=LEAF_PLAYERS)
            return model.fit(training.features, classes)

        # A subclass can change `classes`, which its repr does not show.
        return cached(("grader", self.estimator, dict(self.classes), past.mens.key), fit) if self.keep_fit else fit()


@dataclass(frozen=True)
class BlendedGrader(ClassifierGrader):
    """The default grader: C5.0's grade and rule, with probabilities averaged over C5.0 and the `others`."""

    # The two with the largest ROC area on the auctions to 2023.
    others: tuple[str, ...] = ("mlp", "naive-bayes")

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        graded = [ClassifierGrader(name, self.keep_fit).grade(auction, past) for name in (self.estimator, *self.others)]
        return graded[0].assign(**{chance: np.mean([each[chance] for each in graded], axis=0) for chance in CHANCES})


@lru_cache(maxsize=1)
def _inputs(auction: Auction, past: Past) -> tuple[pd.DataFrame, Floats, Any]:
    """The players' features, chances of too little play and kinds, which the classifiers of a blend share."""
    training = grade_training_set(past)
    assert training is not None
    return *training.features_for(auction, past), present_kinds(auction, past)


def _has_rules(model: Any) -> bool:
    return hasattr(model, "predict_rule") and hasattr(model, "export_rules")


def _chances(model: Any, features: pd.DataFrame, classes: Sequence[str]) -> Floats:
    """(players, classes) smoothed probabilities. Equal rows are predicted once, as many players have no record."""
    distinct = features.drop_duplicates()
    if hasattr(model, "predict_proba"):
        given = pd.DataFrame(model.predict_proba(distinct), columns=model.classes_)
    else:
        given = pd.get_dummies(model.predict(distinct), dtype=float)
    different = list(dict.fromkeys(classes))
    chances = given.reindex(columns=different, fill_value=0.0) + _SMOOTHING / len(different)
    chances = chances.div(chances.sum(axis=1), axis=0)[list(classes)]
    return np.asarray(chances.to_numpy()[features.groupby(list(features.columns), sort=False).ngroup().to_numpy()])
