from dataclasses import replace

import numpy as np
import pytest

from scenarios.studies.opening import DEFAULT_MODELS
from scenarios.studies.whatifs.changes import changed
from scenarios.studies.whatifs.contracts import last_contracts
from scenarios.studies.whatifs.moves import with_contracts
from scenarios.studies.whatifs.reading import Source, read_whatif
from scenarios.studies.whatifs.start import starting_scenario
from simulator.league.errors import UserError
from simulator.league.players import Role
from simulator.records.auctions import open_auction
from simulator.records.roster import find_player
from simulator.squad.brief import Brief


def arms(auction="2025", **keys):
    question = read_whatif([Source({"auction": auction, **keys}, "x.toml")])
    base, _ = starting_scenario(question, DEFAULT_MODELS, None)
    return base, changed(base, question.variants[0].changes, "x.toml")


def side(scenario, code):
    team = scenario.auction.teams[scenario.auction.codes.index(code)]
    return team.purse_lakh, team.rtm_cards


def lot(scenario, name):
    return scenario.auction.lots[find_player(scenario.auction, name)]


def test_a_signed_purse_is_added_and_an_unsigned_one_replaces():
    _, scenario = arms(purse={"CSK": "+10 cr", "Mumbai": "60 crore", "all": "-75L"})
    assert [side(scenario, code)[0] for code in ("CSK", "MI", "RR")] == [5500 + 1000 - 75, 6000, 4100 - 75]


def test_a_release_frees_the_slab_and_not_the_fee():
    # KKR's four capped players take slabs of 61 crore, and three take 43. Russell's fee is 12.
    _, scenario = arms(release=["Andre Russell"])
    assert side(scenario, "KKR") == (5100 + 1800, 1)
    assert lot(scenario, "Russell").rtm_team == lot(scenario, "Shreyas Iyer").rtm_team == "KKR"
    assert "KKR pay 45.00 cr in fees and are charged 51.00 cr" in " ".join(scenario.descriptions)


@pytest.mark.parametrize(("fee", "cost"), [({}, 1800), ({"fee": "30 cr"}, 2675)])
def test_a_retention_costs_the_slab_or_the_fees_whichever_is_more(fee, cost):
    # DC pay three capped players 39.75 crore and are charged 43. Four take slabs of 61.
    _, scenario = arms(retain=[{"player": "Pant", **fee}])
    assert side(scenario, "DC") == (7300 - cost, 1)


def test_before_a_mini_auction_a_player_is_kept_on_last_seasons_contract():
    _, scenario = arms("2026", retain=["Venkatesh Iyer"], withdraw=["Rinku Singh"])
    assert side(scenario, "KKR") == (6430 - 2375 + 1800, 0)


def test_kkrs_releases_give_its_purse_of_2026():
    real = open_auction("2026")
    squad = [held for held in last_contracts(real).values() if held.team == "KKR"]
    # The 2025 auction left KKR 5 lakh, and the limit then rose by 5 crore.
    teams = tuple(replace(team, purse_lakh=5 + 500) if team.code == "KKR" else team for team in real.teams)
    whole = replace(real, teams=teams, held=tuple(squad))
    names = ("Venkatesh", "Russell", "Nortje", "Kock", "Johnson", "Gurbaz", "Moeen", "Markande", "Sisodia")
    gone = {held.player.key for held in squad if any(name in held.player.name for name in names)}
    assert (len(squad), len(gone)) == (21, 9)
    assert with_contracts(whole, [], gone).teams[real.codes.index("KKR")].purse_lakh == 6430


def test_a_swap_is_judged_by_where_it_ends():
    # MI have 2.75 crore, so could not take Rahul (14) before they lose Boult (12.5).
    trades = [{"player": "KL Rahul", "to": "MI"}, {"player": "Boult", "to": "DC"}]
    _, scenario = arms("2026", trade=trades)
    assert (side(scenario, "MI")[0], side(scenario, "DC")[0]) == (275 - 150, 2180 + 150)


def test_a_released_star_is_a_marquee_lot_and_other_forecasts_stay():
    base, scenario = arms(release=["Bumrah", "Harshit Rana"])
    bumrah = lot(scenario, "Bumrah")
    assert (bumrah.set_code[0], bumrah.base_price_lakh, lot(scenario, "Harshit Rana").set_code) == ("M", 200, "UFA1")
    assert scenario.board.prices.at(0.5)[find_player(scenario.auction, "Bumrah")] >= 1800
    places = [scenario.auction.index_of[old.player.key] for old in base.auction.lots]
    assert np.array_equal(scenario.board.prices.quantiles[places], base.board.prices.quantiles)
    assert scenario.auction.lots_called_in_full == base.auction.lots_called_in_full + 2


def test_a_player_from_an_earlier_list_is_added_by_name_with_his_record():
    _, scenario = arms("2026", add=["Andre Russell"])
    russell = lot(scenario, "Russell")
    assert (russell.player.role, russell.player.overseas, russell.previous_team) == (Role.ALLROUNDER, True, "KKR")
    assert scenario.board.players["t20_matches"].iloc[find_player(scenario.auction, "Russell")] > 100


def test_rules_move_purses_and_cards():
    _, scenario = arms(rules={"purse_limit_lakh": "130 cr", "uncapped_slab_lakh": 600, "keep_max": {"total": 7}})
    assert side(scenario, "KKR") == (5100 + 1000 - 2 * 200, 1)
    _, scenario = arms("2026", rules={"right_to_match": "match"}, cards={"KKR": 2})
    assert (side(scenario, "KKR")[1], lot(scenario, "Venkatesh Iyer").rtm_team) == (2, "KKR")


def test_sets_are_reordered_and_the_same_lots_are_called_in_full():
    base, scenario = arms(sets={"first": ["fa1", "SP1"], "last": "M1"})
    called = [entry.set_code for entry in scenario.auction.lots[: scenario.auction.lots_called_in_full]]
    assert (list(dict.fromkeys(called))[:3], called[-1]) == (["FA1", "SP1", "M2"], "M1")
    assert len(called) == base.auction.lots_called_in_full


def test_a_rating_leaves_the_price_alone_and_the_baseline_untouched():
    base, scenario = arms(rating=[{"player": "KL Rahul", "impact": 200, "matches_missed": 7}])
    place = find_player(base.auction, "KL Rahul")
    assert (scenario.board.column("impact")[place], base.board.column("impact")[place] < 150) == (100, True)
    assert np.array_equal(scenario.board.prices.quantiles, base.board.prices.quantiles)


def test_in_the_middle_of_a_day_a_purse_is_what_is_left():
    _, scenario = arms(start_at="KL Rahul", purse={"PBKS": "20 cr"})
    assert scenario.briefing.start.state.purse[0, scenario.auction.codes.index("PBKS")] == 2000


def test_a_brief_follows_its_players_when_the_list_changes():
    base, scenario = arms(withdraw=["Jos Buttler"])
    locks = Brief(lock=tuple(find_player(base.auction, name) for name in ("Jos Buttler", "KL Rahul")))
    moved = replace(base, briefing=replace(base.briefing, briefs={"CSK": locks})).on(scenario.board)
    assert [scenario.auction.players[place].name for place in moved.briefing.briefs["CSK"].lock] == ["KL Rahul"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"withdraw": ["Rishab Pnat"]}, "x.toml, withdraw: Unknown player 'Rishab Pnat'. Nearest: Rishabh Pant"),
        ({"purse": {"CKS": "+1 cr"}}, "Unknown team 'CKS'. Nearest first: CSK"),
        ({"rules": {"overseas_mx": 7}}, "Nearest: overseas_max"),
        ({"rules": {"season_matches": 16}}, "sets the scale"),
        ({"rules": {"overseas_max": 2}}, "SRH would hold 3 overseas players, and overseas_max allows 2"),
        ({"retain": ["Shreyas Iyer"]}, "KKR would hold 7 players, and retain_max allows 6"),
        ({"retain": ["Ishan Kishan"]}, "MI would hold 6 capped players, and keep_max.capped allows 5"),
        ({"retain": [{"player": "Pant", "team": "CSK"}]}, "only its own players, and Rishabh Pant was with DC"),
        ({"release": ["Pant"]}, "no team holds him"),
        ({"withdraw": ["Pant"], "retain": ["Pant"]}, "also under withdraw"),
        ({"add": ["Nobody Known"]}, "needs a role"),
        ({"add": [{"player": "KL Rahul", "role": "keeper"}]}, "already in this auction"),
        ({"purse": {"CSK": "-60 cr"}}, "CSK would be 5.00 cr over its purse"),
        ({"purse": {"CSK": "1 cr"}}, "needs 3.90 cr to buy the 13 players that bring it to squad_min"),
        ({"sale": {"player": "Pant", "team": "CSK", "price": "54 cr"}}, "must keep enough to reach 18 players"),
        ({"sale": {"player": "Pant", "team": "CSK", "price": "9 cr", "rtm": True}}, "no right to match for him"),
        ({"fixation": {"player": "Pant", "team": "MI", "up_to": "1 cr"}}, "his base price is 2.00 cr"),
        ({"rating": {"player": "Pant", "matches_missed": 15}}, "cannot miss 15 matches of 14"),
        ({"strategy": {"CSK": {"name": "optimizer", "boldnes": 1}}}, "boldness"),
        ({"sets": {"first": "FA99"}}, "Unknown set 'FA99'"),
        ({"start_at": "KL Rahul", "withdraw": "Pant"}, "already sold to LSG"),
        ({"start_at": "KL Rahul", "release": "Dube"}, "squads are closed"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(keys, words):
    with pytest.raises(UserError) as refused:
        arms(**keys)
    assert words in str(refused.value)
