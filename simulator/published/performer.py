"""The three-class neural network grader of Iyer and Sharda (2009)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.grades.learned import ClassifierGrader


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
