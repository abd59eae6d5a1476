import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from simulator.league.errors import UserError
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.registry import CLASSIFIERS

BY_HAND = ("c4.5", "id3", "nbtree", "ladtree", "bayes-net", "lwl")
WITH_RULES = ("c5.0", "c4.5", "id3", "cart", "best-first", "nbtree", "ladtree", "k-means")


def players(rows, seed):
    """Batters are graded by strike rate and everyone else is a C. A few values are missing."""
    chance = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "role": chance.choice(["batter", "batter", "bowler", "keeper"], rows),
            "strike rate": chance.choice([110, 160], rows) + chance.normal(0, 6, rows),
            "overseas": chance.random(rows) < 0.3,
            "caps": pd.array(chance.integers(0, 9, rows), dtype="Int64"),
            "unrecorded": np.nan,
        }
    )
    grades = np.where(table["role"] != "batter", "C", np.where(table["strike rate"] > 135, "A", "B"))
    return table.mask(chance.random(table.shape) < 0.02), grades


@pytest.mark.parametrize("name", CLASSIFIERS.entries)
def test_each_learns_from_nominal_and_missing_values(name):
    model = classifier(name).fit(*players(200, seed=1))
    table, grades = players(200, seed=2)
    table.loc[0, "role"] = "a role never seen"
    probabilities = model.predict_proba(table)
    assert list(model.classes_) == ["A", "B", "C"]
    assert probabilities.min() >= 0
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.score(table, grades) > 0.9


@pytest.mark.parametrize("name", CLASSIFIERS.entries)
def test_a_class_seen_once_is_kept(name):
    table, grades = players(40, seed=3)
    grades[0] = "D"
    assert classifier(name).fit(table, grades).predict_proba(table).shape == (40, 4)


@pytest.mark.parametrize("name", CLASSIFIERS.entries)
def test_three_rows_that_say_nothing_still_give_chances(name):
    table = pd.DataFrame({"age": [30, 30, 30], "role": "batter"})
    assert classifier(name).fit(table, list("AAB")).predict_proba(table).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", [*BY_HAND, "c5.0", "naive-bayes", "knn"])
def test_it_is_a_scikit_learn_estimator(name):
    results = check_estimator(classifier(name), on_fail=None, on_skip=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("name", WITH_RULES)
def test_the_rule_given_for_a_row_is_one_of_the_printed_rules(name):
    table, grades = players(200, seed=1)
    model = classifier(name).fit(table, grades)
    printed = {rule.split(" => ")[0] for rule in model.export_rules()}
    given = set(model.predict_rule(table.dropna(subset=["role", "strike rate", "overseas", "caps"])))
    assert len(given) > 1
    assert given <= printed


def test_k_means_names_its_types_by_what_stands_out():
    table = pd.DataFrame({"runs": [500, 510, 490, 10, 20, 15], "wickets": [0, 1, 0, 20, 21, 19]})
    first, *_, last = classifier("k-means", n_clusters=2).fit(table, list("AABABB")).predict_cluster(table)
    assert set(first.split(": ")[1].split(", ")) == {"high runs", "low wickets"}
    assert set(last.split(": ")[1].split(", ")) == {"low runs", "high wickets"}


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(UserError, match="Nearest: random-forest"):
        classifier("randomforest")


def test_the_names_cost_no_import_of_scikit_learn():
    code = "import sys, simulator.valuation.classifiers.catalogue; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
