from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.league.players import Position
from simulator.league.rules import Rules
from simulator.records.roster import find_player
from simulator.squad.brief import Brief
from simulator.squad.lineup import pick_lineup, side_of
from simulator.squad.lineup.gaps import find_gaps
from simulator.squad.lineup.programme import LineupMilp, batting_costs
from simulator.squad.lineup.records import PlayerRecord
from simulator.squad.strength import SideStrength
from simulator.valuation.scouting import Report, apply_scouting

OPENER, MIDDLE, KEEPER, ALLROUNDER, NEW_BALL, DEATH, SPIN = Position
# Position, batting slot and overs by phase. The overs add up to 6, 10 and 4.
BALANCED = [
    (OPENER, 1, (0, 0, 0)),
    (OPENER, 2, (0, 0, 0)),
    (MIDDLE, 3, (0, 0, 0)),
    (KEEPER, 4, (0, 0, 0)),
    (MIDDLE, 5, (0, 0, 0)),
    (ALLROUNDER, 6, (0, 1, 0)),
    (SPIN, 7, (0, 3, 0)),
    (NEW_BALL, 8, (3, 1, 0)),
    (DEATH, 9, (1, 1, 2)),
    (SPIN, 10, (0, 4, 0)),
    (DEATH, 11, (2, 0, 2)),
]


def made_up(rows=BALANCED, **changes):
    """Player n is called Pn, and `p3={...}` changes player 3."""
    records = []
    for n, (position, slot, overs) in enumerate(rows):
        facts = (n, f"P{n}", position, False, n == 0, position is KEEPER)
        record = PlayerRecord(*facts, float(slot <= 2), slot, overs, 20, 0, 0.6)
        records.append(replace(record, **changes.get(f"p{n}", {})))
    return records


def solved(records, brief=None, **rules):
    lineup = LineupMilp(records, Rules(**rules), brief or Brief()).solve()
    return replace(lineup, gaps=find_gaps(lineup, records, Rules(**rules)))


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


def indices(board, names):
    return [find_player(board.auction, name) for name in names.split(", ")]


@pytest.fixture(scope="module")
def mumbai(board):
    bought = "Trent Boult, Deepak Chahar, Will Jacks, Ryan Rickelton, Naman Dhir, Mitchell Santner, Karn Sharma, "
    return [*board.auction.squad("MI"), *indices(board, bought + "Reece Topley, Robin Minz, Ashwani Kumar")]


def test_a_balanced_eleven_bat_and_bowl_where_they_always_have():
    lineup = solved(made_up())
    assert lineup.players[2:] == tuple(range(2, 11))
    assert [selection.overs for selection in lineup.selections] == [overs for *_, overs in BALANCED]
    assert (lineup.keeper, lineup.bowling_substitute, lineup.gaps) == (3, None, ())


def test_the_batting_order_is_the_best_of_every_order():
    rng = np.random.default_rng(0)
    records = [replace(record, opens=rng.random() ** 3, lower_slot=rng.uniform(3, 8)) for record in made_up()[:4]]
    costs = np.array([batting_costs(record) for record in records])
    best = min(costs[range(4), slots].sum() for slots in permutations(range(11), 4))
    assert sum(costs[one.player, one.bats_at - 1] for one in solved(records).selections) == pytest.approx(
        best, abs=0.05
    )


def test_a_twelfth_player_lets_a_batter_make_way_for_a_bowler():
    records = made_up([*BALANCED, (MIDDLE, 5, (0, 0, 0))], p11={"p_regular": 0.3})
    lineup = solved(records, impact_player=True)
    assert (lineup.batting_substitute, lineup.bowling_substitute) == (11, 10)
    assert 11 not in solved(records).players
    led = solved(records, Brief(captain=(11,)), impact_player=True)
    assert led.captain == 11 != led.batting_substitute


def test_the_better_of_two_like_bowlers_has_the_spare_over():
    alike = {"phase_overs": (0, 3.5, 0)}
    for better in (6, 9):
        records = made_up(**{"p6": alike, "p9": alike, f"p{better}": alike | {"bowling_runs": 2}})
        assert [one.overs for one in solved(records).selections if one.player == better] == [(0, 4, 0)]


@pytest.mark.parametrize(
    ("changes", "gap"),
    [
        ({"p0": {"left_handed": False}}, "no left-hander in the top six"),
        ({"p7": {"lower_slot": 8.6}}, "eight, nine and ten cannot bat"),
        ({"p8": {"matches": 2}, "p10": {"matches": 2}}, "nobody proven for overs 17 to 20"),
        ({"p8": {"matches": 2}}, "only P10 proven for overs 17 to 20"),
        ({"p7": {"position": ALLROUNDER}}, "only two specialist quicks"),
        ({"p5": {"phase_overs": (0, 0, 0)}}, "no regular sixth bowler"),
        ({"p3": {"keeps": False}}, "no wicketkeeper, so P3 would stand in"),
        ({"p1": {"opens": 0, "lower_slot": 2.8}}, "P1 would open, having seldom done so"),
        ({"p4": {"matches": 0}}, "no record of P4"),
        ({f"p{n}": {"overseas": True} for n in range(5)}, "one short of an eleven within the overseas limit"),
    ],
)
def test_gaps_are_named(changes, gap):
    assert gap in solved(made_up(**changes)).gaps


def test_two_quicks_are_no_gap_in_a_womens_side():
    assert solved(made_up(p7={"position": SPIN}), gender="female").gaps == ()


def test_an_unknown_hand_is_not_taken_for_a_right_hander():
    assert solved(made_up(p0={"left_handed": None})).gaps == ()


def test_part_timers_bowl_in_a_full_side_but_not_in_one_with_places_to_fill():
    batters = made_up([*BALANCED[:5], *[(MIDDLE, 6, (0, 0, 0))] * 4, *BALANCED[-2:]])
    assert any(gap.startswith("part-timers bowl 12 of the 20 overs") for gap in solved(batters).gaps)
    assert "nobody to bowl 12 of the 20 overs" in solved(batters[1:]).gaps


@pytest.mark.parametrize(
    "brief", [Brief(plays=(11,)), Brief(captain=(11,)), Brief(side={SPIN: 3}), Brief(left_handers=2)], ids=range(4)
)
def test_the_brief_brings_in_one_who_would_not_play(brief):
    extra = (SPIN, 10, (0, 4, 0)) if brief.side else (MIDDLE, 5, (0, 0, 0))
    records = made_up([*BALANCED, extra], p11={"p_regular": 0.01, "left_handed": True})
    assert 11 not in solved(records).players
    assert 11 in solved(records, brief).players


@pytest.mark.parametrize("seed", range(40))
def test_any_squad_has_a_legal_lineup(board, seed):
    rng = np.random.default_rng(seed)
    rules = Rules(impact_player=seed % 3 > 0, side_overseas_max=int(rng.choice([0, 4, 4, 5])))
    board = replace(board, auction=replace(board.auction, rules=rules))
    pool = np.flatnonzero(np.isin(board.positions, rng.permutation(7)[: rng.choice([1, 3, 7])]))
    squad = rng.permutation(pool)[: seed % 27]
    lineup, strength = pick_lineup(board, squad), SideStrength.of(board)
    players, abroad = list(lineup.players), strength.overseas
    eligible = (~abroad[squad]).sum() + min(abroad[squad].sum(), rules.side_overseas_max)
    assert len(set(players) & set(squad)) == len(players) == min(eligible, rules.side_size)
    assert abroad[players].sum() <= rules.side_overseas_max
    overs = {one.player: one.overs for one in lineup.selections}
    assert all(sum(own) <= 4 and own[0] <= 3 and own[2] <= 2 for own in overs.values())
    assert not any(any(overs.get(player, ())) for player in (lineup.keeper, lineup.batting_substitute))
    if len(players) >= 11:
        assert [one.bats_at for one in lineup.selections] == list(range(1, len(players) + 1))
        assert np.sum(list(overs.values()), axis=0).tolist() == [6, 10, 4]
        assert lineup.keeper in set(players) - {lineup.batting_substitute, lineup.bowling_substitute}
    assert (lineup.bowling_substitute is not None) == (len(players) == 12)
    side = side_of(lineup, strength, squad)
    assert (sorted(side.players), len(side.holes)) == (sorted(players), rules.side_size - len(players))
    assert pick_lineup(board, [*squad[::-1], -1]) == lineup


def test_mumbai_line_up_as_they_did_in_2025(board, mumbai):
    lineup = pick_lineup(board, mumbai)
    by_name = {board.auction.players[one.player].name: one for one in lineup.selections}
    assert by_name["Rohit Sharma"].bats_at <= 2
    assert 5 <= by_name["Hardik Pandya"].bats_at <= 7
    assert by_name["Trent Boult"].overs[0] >= 2
    assert sum(by_name["Jasprit Bumrah"].overs) == 4
    assert lineup.keeper == by_name["Ryan Rickelton"].player


def test_scouting_and_prices_paid_change_who_plays(board, mumbai):
    rohit, minz, rickelton = indices(board, "Rohit Sharma, Robin Minz, Ryan Rickelton")
    injured = Report(board.auction.players[rohit].key, matches_missed=14)
    assert rohit not in pick_lineup(apply_scouting(board, [injured]), mumbai).players
    assert minz not in pick_lineup(board, mumbai).players
    assert (
        minz in pick_lineup(apply_scouting(board, [Report(board.auction.players[minz].key, impact=90)]), mumbai).players
    )
    assert pick_lineup(board, mumbai, paid_lakh={minz: 2000, rickelton: 30}).keeper == minz


def test_a_league_with_no_fees_and_a_bare_rating_still_plays_its_best(board, mumbai):
    bare = replace(board, players=board.players.drop(columns=["p_picked", "availability", "impact_bowling"]))
    lineup = pick_lineup(bare, mumbai, paid_lakh=dict.fromkeys(mumbai, 0))
    assert set(indices(board, "Jasprit Bumrah, Suryakumar Yadav")) <= set(lineup.players)


def test_a_star_on_a_cheap_old_contract_is_not_dropped_for_dearer_overseas_bowlers():
    board = open_board("2026")
    bought = indices(board, "Cameron Green, Venkatesh Iyer, Ravi Bishnoi, Wanindu Hasaranga, Matt Henry")
    paid = dict(zip(bought, (1700, 1000, 900, 300, 400), strict=True))
    lineup = pick_lineup(board, [*board.auction.squad("CSK"), *bought], paid_lakh=paid)
    # Brevis came as a replacement on 2.2 crore, and is their fourth best player by rating.
    assert find_player(board.auction, "Dewald Brevis") in lineup.players
