import numpy as np
import pytest

from simulator.records.matches.cricsheet import decode
from simulator.records.matches.scorecard import COUNTS, score
from simulator.records.matches.win_chance import Play, shipped_weights, win_chances
from tests.made_up_matches import AWAY, HOME, ball, innings, match


def card(**keywords):
    return score("1", decode(match(**keywords)), shipped_weights())


def totals(*played, **info):
    """Each player's counts, without the noughts, his innings and his win probability added."""
    scored = card(played=list(played), **info)
    return {
        name: {
            count: n for count, n in zip(COUNTS, row, strict=True) if n and count != "innings" and "wpa" not in count
        }
        for name, row in zip(scored.names, scored.counts.tolist(), strict=True)
    }


def test_wides_and_no_balls_are_the_bowlers_and_byes_are_not():
    over = [
        ball("h1", "a5", wides=5),
        ball("h1", "a5", 6, noballs=1),
        ball("h1", "a5", byes=4),
        ball("h1", "a5", legbyes=1),
        ball("h1", "a5", 4),
        ball("h1", "a5", 4, non_boundary=True),
    ]
    counted = totals(innings(HOME, {0: over}))
    batting = {"bat_balls_pp": 5, "bat_runs_pp": 14, "bat_position": 1, "fours": 1, "sixes": 1, "dots_faced": 2}
    assert counted["h1"] == batting
    assert counted["a5"] == {"bowl_balls_pp": 4, "bowl_runs_pp": 20, "dots_bowled": 2}
    assert (counted["h2"], counted["h3"]) == ({"bat_position": 2}, {})


def test_each_kind_of_wicket_goes_to_those_who_earned_it():
    over = [
        ball("h1", "a5", out="retired hurt"),
        ball("h3", "a5", out="run out", who="h2", by=["a2", "a1"]),
        ball("h3", "a5", partner="h4", out="stumped", by=["a1"], wides=1),
        ball("h5", "a5", partner="h4", out="caught and bowled"),
        ball("h4", "a5", partner="h1", out="caught", by=[None]),
    ]
    counted = totals(innings(HOME, {7: over}))
    assert [counted[f"h{n}"].get("bat_outs_mid", 0) for n in range(1, 6)] == [0, 1, 1, 1, 1]
    assert [counted[f"h{n}"]["bat_position"] for n in range(1, 6)] == [1, 2, 3, 4, 5]
    assert (counted["a5"]["bowl_wickets_mid"], counted["a5"]["catches"]) == (3, 1)
    assert (counted["a1"], counted["a2"]) == ({"stumpings": 1, "run_outs": 1}, {"run_outs": 1})


@pytest.mark.parametrize(("balls_per_over", "phases"), [(6, [6, 10, 4]), (5, [5, 11, 4])])
def test_the_hundreds_powerplay_is_five_sets(balls_per_over, phases):
    overs = {number: [ball("h1", "a5", 1)] for number in range(20)}
    batter = totals(innings(HOME, overs), balls_per_over=balls_per_over)["h1"]
    assert [batter[f"bat_runs_{phase}"] for phase in ("pp", "mid", "death")] == phases


def test_a_super_over_adds_to_no_players_totals():
    tied = [innings(HOME, {0: [ball("h1", "a5", 1)]}), innings(AWAY, {0: [ball("a1", "h5", 1)]})]
    decider = innings(AWAY, {0: [ball("a1", "h5", 6)]}, super_over=True)
    assert totals(*tied, decider) == totals(*tied)


@pytest.mark.parametrize(
    ("info", "facts"),
    [
        ({}, {"competition": "ipl", "first": "DC", "second": "PBKS", "winner": 1, "venue": "Arun Jaitley Stadium"}),
        ({"dates": ["2008-04-18", "2008-04-19"], "season": "2007/08"}, {"season": 2008}),
        ({"event": {"name": "Big Bash League"}, "season": "2029/30"}, {"competition": "bbl", "season": 2029}),
        ({"event": {"name": "NatWest T20 Blast", "stage": "Semi Final"}}, {"competition": "ntb", "playoff": True}),
        ({"event": {"name": "Women’s\xa0Premier League"}}, {"competition": "wpl", "playoff": False}),
        ({"event": {"name": "Moon Cup"}}, {"competition": "moon-cup", "first": HOME}),
        ({"event": {}, "team_type": "international"}, {"competition": "t20i", "international": True}),
        ({"venue": "M.Chinnaswamy Stadium, Bengaluru"}, {"venue": "M Chinnaswamy Stadium"}),
        ({"venue": "County Ground", "city": "Derby"}, {"venue": "County Ground, Derby"}),
        ({"outcome": {"result": "tie", "eliminator": AWAY}}, {"winner": 2}),
        ({"outcome": {"result": "tie", "bowl_out": HOME}}, {"winner": 1}),
        ({"outcome": {"result": "tie"}}, {"winner": 0}),
    ],
)
def test_a_match_is_described_from_its_own_contents(info, facts):
    assert card(**info).facts.items() >= facts.items()


def test_a_chase_adds_up_to_the_distance_from_its_opening_chance_to_the_result():
    chase = innings(AWAY, {0: [ball("a1", "h5", runs) for runs in (0, 1, 6, 4)]}, target={"runs": 11, "overs": 1})
    scored = card(played=[innings(HOME, {0: [ball("h1", "a5", 4), ball("h1", "a5", 6)]}), chase])
    opening = win_chances(Play(True, np.array([-11]), np.array([6]), np.array([0])), shipped_weights())[0]
    counts = dict(zip(scored.names, scored.counts, strict=True))
    assert (
        counts["a1"][COUNTS.index("bat_wpa")] == -counts["h5"][COUNTS.index("bowl_wpa")] == round(1000 * (1 - opening))
    )


@pytest.mark.parametrize(("chasing", "lead"), [(False, 80), (True, -80)])
def test_runs_and_balls_in_hand_raise_the_chance_of_winning_and_a_wicket_lowers_it(chasing, lead):
    states = Play(chasing, lead + np.array([0, 6, 0, 0]), np.array([60, 60, 66, 60]), np.array([3, 3, 3, 4]))
    level, more_runs, more_balls, one_more_down = win_chances(states, shipped_weights())
    assert one_more_down < level < min(more_runs, more_balls)
