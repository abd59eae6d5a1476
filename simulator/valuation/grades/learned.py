"""Graders that learn, from earlier seasons, the grade that a player goes on to earn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.grades.lessons import facts, lessons, listing
from simulator.valuation.grades.scale import CHANCES, GRADES
from simulator.valuation.grades.season import LITTLE_PLAY, present_kinds

PLAYS = "plays"
# A season is mostly luck, so a tree's leaf needs this many players. Chosen on the auctions to 2023.
LEAF_PLAYERS = 40
# This share of each chance is spread evenly, since no grade is impossible.
_DOUBT = 0.04
# With fewer examples than this, as in a new league, every outcome is given an equal chance.
_FEWEST_EXAMPLES = 30


@dataclass(frozen=True)
class ClassifierGrader:
    """`estimator` is a name in the catalogue of classifiers, or any scikit-learn classifier.

    It is fitted twice: for the grade of those who played enough, and for who played too little.
    """

    estimator: Any = "c5.0"
    # Whether a named classifier's fit is kept on disk. The backtest times a fresh one.
    keep_fit: bool = True
    # The class that each grade is learnt as. A class's chance is split equally among its grades.
    classes: ClassVar[Mapping[str, str]] = dict(zip(GRADES, GRADES, strict=True))

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        by_grade, by_play = self.fitted(past)
        ids = [player.cricsheet_id for player in auction.players]
        known = facts(past, ids, [auction.date] * len(ids))
        classes = list(self.classes.values())
        chances = _chances(by_grade, known, classes) / [classes.count(name) for name in classes]
        little_play = _chances(by_play, known.join(listing(auction)), [LITTLE_PLAY, PLAYS])[:, 0]
        graded = pd.DataFrame(dict(zip(CHANCES, chances.T, strict=True))).assign(
            p_little_play=little_play,
            grade=np.array(GRADES)[chances.argmax(axis=1)],
            grade_kind=present_kinds(auction, past),
            grade_rule=by_grade.predict_rule(known)
            if _has_rules(by_grade)
            else "the likeliest; the model has no rules",
        )
        if hasattr(by_grade, "predict_cluster"):
            graded["player_type"] = by_grade.predict_cluster(known)
        return graded

    def rules(self, past: Past) -> dict[str, list[str]]:
        """The rules for the `grade` and for `too little play`; none if the classifier is not a tree."""
        models = zip(("grade", LITTLE_PLAY), self.fitted(past), strict=True)
        return {outcome: model.export_rules() for outcome, model in models if _has_rules(model)}

    def fitted(self, past: Past) -> tuple[Any, Any]:
        def fit() -> tuple[Any, Any]:
            taught = lessons(past)
            play = taught.little_play.map({True: LITTLE_PLAY, False: PLAYS})
            return self._fit(taught.graded, taught.grades.map(self.classes)), self._fit(taught.available, play)

        return cached(("grader", self, past.key), fit) if self.keep_fit and isinstance(self.estimator, str) else fit()

    def _fit(self, known: pd.DataFrame, outcomes: pd.Series) -> Any:
        if len(outcomes) < _FEWEST_EXAMPLES or outcomes.nunique() < 2:
            return DummyClassifier().fit([[0]], ["unknown"])
        if isinstance(self.estimator, str):
            model = classifier(self.estimator)
            model.set_params(**{name: LEAF_PLAYERS for name in model.get_params() if name.endswith("min_samples_leaf")})
        else:
            model = clone(self.estimator)
        return model.fit(known, outcomes.to_numpy(dtype=str))


@dataclass(frozen=True)
class PerformerGrader(ClassifierGrader):
    """The network of Iyer and Sharda (2009): performer (our A), moderate (B or C) or failure (D), in `outlook`."""

    estimator: Any = "mlp"
    classes: ClassVar[Mapping[str, str]] = {"A": "performer", "B": "moderate", "C": "moderate", "D": "failure"}

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        graded = super().grade(auction, past)
        moderate = np.where(graded["p_a"] >= graded["p_d"], "B", "C")
        likeliest = np.argmax([graded["p_a"], graded["p_b"] + graded["p_c"], graded["p_d"]], axis=0)
        graded["grade"] = np.choose(likeliest, ["A", moderate, "D"])
        outlook = graded["grade"].map(self.classes)
        return graded.assign(outlook=outlook, grade_rule="the network's likeliest outlook is " + outlook)


def _has_rules(model: Any) -> bool:
    return hasattr(model, "predict_rule") and hasattr(model, "export_rules")


def _chances(model: Any, known: pd.DataFrame, classes: Sequence[str]) -> Floats:
    """(players, classes). Alike rows are asked about once, as most of a long list has no record."""
    known = known[list(getattr(model, "feature_names_in_", known.columns))]
    distinct = known.drop_duplicates()
    if hasattr(model, "predict_proba"):
        given = pd.DataFrame(model.predict_proba(distinct), columns=model.classes_)
    else:
        given = pd.get_dummies(model.predict(distinct), dtype=float)
    different = list(dict.fromkeys(classes))
    chances = given.reindex(columns=different, fill_value=0.0) + _DOUBT / len(different)
    chances = chances.div(chances.sum(axis=1), axis=0)[list(classes)]
    return np.asarray(chances.to_numpy()[known.groupby(list(known.columns), sort=False).ngroup().to_numpy()])
