import numpy as np
import pandas as pd
import pytest

from simulator.valuation.classifiers.catalogue import classifier


@pytest.mark.parametrize("name", ["bayes-net", "nbtree", "lwl", "ladtree"])
def test_it_learns_a_dependence_that_naive_bayes_cannot(name):
    table = pd.DataFrame({"bat": list("LLRR") * 50, "bowl": list("LRLR") * 50})
    alike = table["bat"] == table["bowl"]
    table, alike = table[3:], alike[3:]  # a perfectly even table gives a greedy learner no first step
    assert classifier("naive-bayes").fit(table, alike).score(table, alike) < 0.8
    assert classifier(name).fit(table, alike).score(table, alike) == 1


def test_a_network_with_no_arcs_is_naive_bayes_by_hand():
    table = pd.DataFrame({"hand": list("LLLRRR"), "pace": list("yynynn")})
    model = classifier("bayes-net").fit(table, list("AAAABB"))
    a, b = 5 * (4 / 6) * (4 / 6), 3 * (1 / 4) * (1 / 4)
    a_alone, b_alone = 5 * (4 / 6), 3 * (1 / 4)
    asked = pd.DataFrame({"hand": ["L", "L"], "pace": ["y", None]})
    assert model.predict_proba(asked)[:, 0] == pytest.approx([a / (a + b), a_alone / (a_alone + b_alone)])


def test_the_network_joins_only_the_attributes_that_depend_on_each_other():
    chance = np.random.default_rng(0)
    first, other, grade = chance.random((3, 400)) < 0.5
    table = pd.DataFrame({"first": first, "other": other, "echo": first ^ (chance.random(400) < 0.1)})
    assert list(classifier("bayes-net").fit(table, grade).parents_) in ([-1, -1, 0], [2, -1, -1])
