import re
from dataclasses import replace
from datetime import date

import pytest
from sklearn.linear_model import RidgeClassifier

from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player
from simulator.valuation.grades.learned import ClassifierGrader
from simulator.valuation.grades.training_set import grade_training_set
from simulator.valuation.registry import GRADERS

AUCTION = open_auction("2025")
PAST = before(AUCTION.date)
CHANCES = ["p_a", "p_b", "p_c", "p_d"]


@pytest.fixture(scope="module")
def graded():
    return GRADERS.create("C5.0").grade(AUCTION, PAST)


def test_everyone_has_a_chance_of_each_grade_and_gets_the_likeliest(graded):
    assert (graded[CHANCES] > 0).all(axis=None)
    assert graded[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert (graded[CHANCES].idxmax(axis=1) == "p_" + graded["grade"].str.lower()).all()


def test_a_star_is_an_a_who_will_play_and_an_unknown_is_neither(graded):
    star = graded.loc[find_player(AUCTION, "Bumrah")]
    unknown = graded[[player.cricsheet_id is None and not player.capped for player in AUCTION.players]]
    assert (star["grade"], star["grade_kind"]) == ("A", "bowler")
    assert star["p_little_play"] < 0.2 < 0.8 < unknown["p_little_play"].min()
    assert unknown["p_a"].max() < star["p_a"] / 2


def test_each_players_rule_is_true_of_him_and_is_printed_with_his_grade(graded):
    features, _ = grade_training_set(PAST).features_for(AUCTION, PAST)
    printed = dict(rule.split(" => ") for rule in GRADERS.create("c5.0").rules(PAST))
    for rule, group in graded.groupby("grade_rule"):
        query = re.sub("|".join(features.columns), lambda name: f"`{name[0]}`", rule).replace("AND", "and")
        assert features.query(query).index.equals(group.index)
        assert set(group["grade"]) == {printed[rule][0]}


def test_any_scikit_learn_classifier_will_do_even_one_without_chances():
    graded = ClassifierGrader(RidgeClassifier()).grade(AUCTION, PAST)
    assert graded.loc[find_player(AUCTION, "Bumrah"), "grade"] == "A"
    assert graded[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)


def test_the_network_sorts_performers_from_failures():
    graded = GRADERS.create("performer").grade(AUCTION, PAST)
    assert graded.loc[find_player(AUCTION, "Bumrah"), "outlook"] == "performer"
    assert set(graded.loc[graded["outlook"] == "moderate", "grade"]) == {"B", "C"}
    assert graded[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)


def test_with_no_season_to_learn_from_the_published_rules_stand_in():
    early = replace(AUCTION, date=date(2009, 2, 6), season=2009)
    assert GRADERS.create("c5.0").grade(early, before(early.date))["grade_rule"].str.contains("PB").all()


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(UserError, match="Nearest: random-forest"):
        GRADERS.create("randomforest")


def test_the_default_keeps_the_trees_rule_and_averages_three_classifiers_chances():
    blend, tree, *others = (
        GRADERS.create(name).grade(AUCTION, PAST) for name in ("c5.0-blend", "c5.0", "mlp", "naive-bayes")
    )
    assert blend[["grade", "grade_rule"]].equals(tree[["grade", "grade_rule"]])
    assert list(blend["p_a"]) == pytest.approx(list((tree["p_a"] + others[0]["p_a"] + others[1]["p_a"]) / 3))
