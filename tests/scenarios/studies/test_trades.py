from collections import Counter

import pandas as pd
import pytest

from scenarios.api import Effort, UserError, trades
from scenarios.studies.opening import open_board
from scenarios.studies.trading.captains import CAPTAINS_FILE
from scenarios.studies.trading.typed import read_deal
from scenarios.studies.trading.window import contract_seasons
from simulator.league.retention import squads_after
from simulator.records.auctions import open_auction, open_results
from simulator.squad.brief import Brief

FEW = Effort(20, jobs=1)


def read(line, team="CSK"):
    auction = open_auction("2027")
    return read_deal(auction, team, line).line(auction)


@pytest.mark.parametrize(
    "line",
    [
        "Samson at 15cr for Klaasen + 2cr",
        "Klaasen and 2 crore cash for samson @ ₹15 crore",
        "swap Sanju Samson (15cr) <-> Klaasen, plus 200L",
        "give Samson 15 cr, get Heinrich Klaasen & Rs 2cr in cash",
        "Samson at 15cr to Sunrisers Hyderabad in exchange for Klaasen + 2cr",
        "Sanju Samson at 15.00 cr for Heinrich Klaasen + 2.00 cr cash",
    ],
)
def test_a_swap_is_read_however_it_is_typed(line):
    assert read(line) == "Sanju Samson at 15.00 cr for Heinrich Klaasen + 2.00 cr cash"


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Dube to GT for 8cr", "Shivam Dube at 8.00 cr for nothing to GT"),
        ("sell Dube to Gujarat for 3cr cash", "Shivam Dube for 3.00 cr cash to GT"),
        ("Dube for cash to GT", "Shivam Dube for nothing to GT"),
        ("buy Rabada from GT at 9cr for 1cr cash", "1.00 cr cash for Kagiso Rabada at 9.00 cr"),
    ],
)
def test_a_lone_amount_is_a_fee_unless_it_is_called_cash(line, meant):
    assert read(line) == read(meant) == meant


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no player is named"),
        ("Samsonn for Klaasen", "Sanju Samson"),
        ("Samson at 15 for Klaasen", "Give the unit"),
        ("Samson for Hetmyer", "on the auction list"),
        ("Samson for Dube", "Name a player of another team"),
        ("Kohli for Klaasen", "CSK and one other team"),
        ("Samson for Samson", "twice"),
        ("Samson at 1L for Klaasen", "lowest base price"),
        ("Dube to RCB at 20cr", "RCB would be 5.85 cr over its purse"),
        ("Dube for Klaasen + Cummins + Ellis", "9 overseas players"),
    ],
)
def test_a_mistake_or_an_illegal_deal_is_named(line, message):
    with pytest.raises(UserError, match=message):
        trades("2027", team="CSK", deal=line, effort=FEW)


def test_contracts_run_to_the_next_mega_auction():
    assert [contract_seasons(open_board(year)) for year in ("2025", "2026", "2027")] == [3, 2, 1]


def test_purses_take_the_new_fee_and_cash_only_moves_the_gain():
    lines = ["Samson at 15cr for Klaasen", "Samson at 15cr + 5cr for Klaasen"]
    plain, with_cash = trades("2027", team="CSK", deal=lines, effort=FEW)["trades"].to_dict("records")
    assert (plain["our_purse_change_lakh"], plain["their_purse_change_lakh"]) == (1800 - 2300, 2300 - 1500)
    assert with_cash["our_purse_change_lakh"] == plain["our_purse_change_lakh"]
    assert plain["our_gain"] - with_cash["our_gain"] == pytest.approx(with_cash["their_gain"] - plain["their_gain"])
    assert plain["our_gain"] > with_cash["our_gain"]


def test_at_its_break_even_fee_a_team_gains_almost_nothing():
    first = trades("2027", team="KKR", deal="Mayank Yadav at 1cr", effort=FEW)["trades"].iloc[0]
    again = trades("2027", team="KKR", deal=f"Mayank Yadav at {first['our_break_even_lakh']}L", effort=FEW)["trades"]
    assert abs(again["our_gain"][0]) < first["our_gain"] / 4


def test_a_search_gives_varied_deals_that_score_the_same_when_typed():
    found = trades("2027", team="RCB", keep="Salt", effort=FEW)
    deals, moves = found["trades"], found["moves"]
    assert len(deals) >= 3
    assert (deals[["our_gain", "their_gain"]] > 0).all(axis=None)
    assert max(Counter(moves["name"]).values()) <= 2
    assert {"Phil Salt", "Sunil Narine", "Virat Kohli"}.isdisjoint(moves["name"])
    typed = trades("2027", team="RCB", deal=deals["line"][0], effort=FEW)["trades"]
    assert typed["our_gain"][0] == pytest.approx(deals["our_gain"][0])


def test_every_captain_on_file_was_in_that_squad_that_season():
    wrong = []
    for (league, season), rows in pd.read_csv(CAPTAINS_FILE).groupby(["league", "season"]):
        name = str(season) if league == "ipl" else f"{league}-{season}"
        if season != 2020:  # that auction is not shipped
            squads = {(held.team, held.player.key) for held in squads_after(open_auction(name), open_results(name))}
            wrong += [(name, *row) for row in zip(rows["team"], rows["key"], strict=True) if row not in squads]
    assert not wrong


def test_a_search_keeps_the_captain_and_those_whom_the_brief_wants(tmp_path):
    def staying(**options):
        notes = trades("2027", team="SRH", partners="GT", effort=Effort(2, jobs=1), **options).notes
        return next(note for note in notes if "Not on offer" in note)

    assert "Pat Cummins" in staying()
    (tmp_path / "brief.toml").write_text('captain = ["Ishan Kishan"]\nplays = ["Klaasen"]\n')
    briefed = staying(brief=tmp_path / "brief.toml")
    assert [name in briefed for name in ("Cummins", "Kishan", "Klaasen")] == [False, True, True]


def test_the_briefs_price_for_a_win_counts_our_cash_and_not_theirs(tmp_path):
    (tmp_path / "brief.toml").write_text('win_price = "10cr"\nplays = ["Samson"]\n')
    lines = ["Samson for Klaasen", "Samson + 5cr for Klaasen"]
    found = trades("2027", team="CSK", deal=lines, brief=tmp_path / "brief.toml", effort=FEW)["trades"]
    assert found["our_gain"].diff()[1] == pytest.approx(-0.5)
    assert found["their_gain"].diff()[1] == pytest.approx(500 / Brief().lakh_per_win(open_auction("2027")))
