import numpy as np
import pandas as pd
import pytest
from c50py import C5Classifier
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from benchmarks.classifiers import read_arff
from simulator.published.classifiers.information import best_cuts, discretise, gain
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.classifiers.estimator import Attribute
from simulator.valuation.classifiers.tree import Split, describe


@pytest.mark.parametrize(("name", "settings"), [("id3", {"significance": 1}), ("c4.5", {})])
def test_the_weather_gives_quinlans_tree(shared_data, name, settings):
    model = classifier(name, **settings).fit(*read_arff(shared_data / "uci" / "weather.nominal.arff"))
    assert set(model.export_rules()) == {
        "outlook is overcast => yes (4 of 4)",
        "outlook is rainy AND windy is FALSE => yes (3 of 3)",
        "outlook is rainy AND windy is TRUE => no (2 of 2)",
        "outlook is sunny AND humidity is high => no (3 of 3)",
        "outlook is sunny AND humidity is normal => yes (2 of 2)",
    }


def test_gain_ratio_resists_the_many_valued_attribute_that_gain_prefers():
    # `shirt` gains 1 bit over 3 of split information; `hand` gains 0.55 over 0.95; `noise` lowers the average gain.
    table = pd.DataFrame({"shirt": list("abcdefgh"), "hand": list("LLLRRRRR"), "noise": list("xyxyxyxy")})
    table, grades = pd.concat([table] * 5), list("AAAABBBB") * 5
    assert classifier("id3").fit(table, grades).export_rules()[0].startswith("shirt")
    assert classifier("c4.5").fit(table, grades).export_rules()[0].startswith("hand")


def test_c45_prunes_as_in_quinlans_example():
    # Leaves of 6, 9 and 1 with no errors are expected to make 3.27 errors, and one leaf of 16 with one error 2.5.
    table = pd.DataFrame({"spending": ["n"] * 6 + ["y"] * 9 + ["u"]})
    party = ["democrat"] * 15 + ["republican"]
    assert classifier("c4.5").fit(table, party).export_rules() == ["always => democrat (15 of 16)"]
    assert len(classifier("c4.5", cf=0.9).fit(table, party).export_rules()) == 3


def test_a_row_with_a_missing_value_is_shared_between_the_branches():
    model = classifier("c4.5").fit(pd.DataFrame({"age": [20.0] * 30 + [40.0] * 10}), ["A"] * 30 + ["B"] * 10)
    asked = pd.DataFrame({"age": [20, 40, np.nan]})
    young, old = (30 + 0.75) / 31, 0.75 / 11
    assert model.predict_proba(asked)[:, 0] == pytest.approx([young, old, 0.75 * young + 0.25 * old])
    assert model.predict_rule(asked) == ["age <= 30", "age > 30", "age is unknown"]


def test_c50_answers_as_the_library_that_grew_it():
    x, y = make_classification(300, 6, n_informative=4, n_classes=3, random_state=0)
    table = pd.DataFrame(x).add_prefix("x").assign(x0=pd.qcut(x[:, 0], 4, labels=list("cadb")).astype(str))
    theirs = C5Classifier().fit(table, y)
    ours = classifier("c5.0").fit(table, y)
    assert any("x0 i" in rule for rule in ours.export_rules())
    clear = np.diff(np.sort(theirs.predict_proba(table))[:, -2:]).ravel() > 0
    assert list(ours.predict(table)[clear]) == list(theirs.predict(table)[clear])


def test_the_best_first_tree_answers_as_scikit_learns_of_that_size():
    x, y = make_classification(300, 6, n_informative=4, random_state=0)
    x = x * 40 + 100
    ours = classifier("best-first").fit(x, y)
    theirs = DecisionTreeClassifier(max_leaf_nodes=len(ours.export_rules()), min_samples_leaf=2, random_state=0)
    clear = theirs.fit(x, y).predict_proba(x)[:, 0] != 0.5
    assert list(ours.predict(x)[clear]) == list(theirs.predict(x)[clear])


def test_the_best_cut_is_the_best_of_all_tried_one_by_one():
    chance = np.random.default_rng(0)
    x = np.where(chance.random((60, 4)) < 0.1, np.nan, chance.integers(0, 12, (60, 4)))
    class_weights = np.eye(3)[chance.integers(0, 3, 60)] * chance.random((60, 1))
    _, tallies, _ = best_cuts(x, class_weights, 0)
    for column, tally in zip(x.T, tallies, strict=True):
        each = [
            np.array([class_weights[column <= cut].sum(axis=0), class_weights[column > cut].sum(axis=0)])
            for cut in range(11)
        ]
        assert gain(tally) == pytest.approx(max(map(gain, each)))


def test_gain_is_quinlans_quarter_of_a_bit_for_outlook():
    assert gain(np.array([[2.0, 3], [4, 0], [3, 2]])) / 14 == pytest.approx(0.247, abs=0.001)


def test_numbers_are_cut_where_the_class_changes_and_noise_is_not_cut():
    x = np.column_stack([np.arange(90.0), np.arange(90.0) % 30])
    splits = discretise(x, np.eye(3)[np.arange(90) // 30], [Attribute("signal"), Attribute("noise")])
    assert [split.cuts for split in splits] == [(29.5, 59.5), ()]


def test_repeated_questions_read_as_one_condition():
    attributes = [Attribute("age"), Attribute("role", ("batter", "bowler", "keeper"))]
    path = ((Split(0, (35,)), 0), (Split(1, groups=(0, 1, 0)), 0), (Split(0, (22.5,)), 1), (Split(0, (30,)), 0))
    assert describe(path, attributes) == "22.5 < age <= 30 AND role in {batter, keeper}"


def test_ladtrees_first_round_is_one_step_of_logitboost():
    # At even chances the working response is ±2, and two classes halve it.
    model = classifier("ladtree", rounds=1).fit(pd.DataFrame({"age": [1, 2, 3, 4]}), list("AABB"))
    assert model.export_rules()[1:] == ["age <= 2.5 => A +1.00, B -1.00", "age > 2.5 => A -1.00, B +1.00"]
