from dataclasses import replace

import pytest

from scenarios.studies.squad import squad
from simulator.league.auction import Team
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction


@pytest.fixture(scope="module")
def chennai():
    return squad("2025", team="Chennai", alternatives=1)


def test_the_squad_is_legal_and_keeps_the_retained(chennai):
    sheet = chennai["squad"]
    assert 18 <= len(sheet) <= 25
    assert sheet["overseas"].sum() <= 8
    assert 5000 < sheet["price_lakh"].sum() <= 5500
    assert sorted(sheet.loc[sheet["price_lakh"] == 0, "name"].str.split().str[-1]) == [
        *("Dhoni", "Dube", "Gaikwad", "Jadeja", "Pathirana")
    ]
    side = chennai["side"]
    assert len(side) == 12
    assert side["overseas"].sum() <= 4
    assert {"keeper", "spinner"} <= set(side["position"])


def test_the_lineup_is_the_side_and_bowls_twenty_overs(chennai):
    lineup, sheet = chennai["lineup"], chennai["squad"]
    assert set(lineup["name"]) == set(chennai["side"]["name"]) == set(sheet.loc[sheet["place"] == "side", "name"])
    assert lineup["bats_at"].tolist() == list(range(1, 13))
    assert lineup.filter(like="overs_").sum().tolist() == [6, 10, 4]


def test_wins_are_against_rivals_with_full_squads(chennai):
    league = chennai["league"]
    assert league["wins"].sum() == pytest.approx(70)
    assert league["wins"].between(4.5, 9.5).all()
    best, other = chennai["plans"]["wins"]
    assert other <= best + 0.01


def test_fewer_wins_cost_less(chennai):
    target = chennai["plans"]["wins"][0] - 0.4
    cheapest, best = squad("2025", team="CSK", wins=target)["plans"].itertuples()
    assert target - 1e-4 <= cheapest.wins < target + 0.1
    assert cheapest.cost_lakh < best.cost_lakh
    with pytest.raises(UserError, match="The best expects"):
        squad("2025", team="CSK", wins=13)


def test_a_longer_horizon_shows_the_first_season_apart_and_cannot_improve_it(chennai):
    seasons = squad("2025", team="CSK", horizon=3, alternatives=0)["seasons"]
    assert seasons["season"].tolist() == [2025, 2026, 2027]
    assert seasons["runs"][0] <= chennai["seasons"]["runs"][0] + 1


def test_a_team_with_nobody_and_no_money_is_told_so():
    auction = open_auction("2025")
    found = squad(replace(auction, teams=(*auction.teams, Team("NEW", 0))), team="NEW")
    assert (len(found["squad"]), len(found["side"])) == (0, 12)
    assert "cannot supply at least 18" in found.answer[-1] + found.answer[-2]


def test_the_command_locks_and_excludes(warroom, chennai):
    dearest = chennai["squad"].nlargest(1, "price_lakh")["name"].item()
    shown = warroom("squad", "2025", "--team", "CSK", "--lock", "David Warner", "--exclude", dearest, "--json")
    names = {row["name"] for row in shown.json["squad"]}
    assert "David Warner" in names
    assert dearest not in names


def test_the_command_names_a_clash(warroom):
    shown = warroom("squad", "2025", "--team", "CSK", "--lock", "Rishabh Pant", "--exclude", "Rishabh Pant")
    assert shown.code == 2
    assert "lock Rishabh Pant; exclude Rishabh Pant" in " ".join(shown.err.split())
