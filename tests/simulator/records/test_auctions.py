import shutil
from dataclasses import replace

import pandas as pd
import pytest

from scenarios.history.record import open_record
from scenarios.source_data import copy_source_tables, rebuild_auctions
from simulator.engine.room import run_auction
from simulator.engine.tally import Tally
from simulator.league.errors import UserError
from simulator.league.rules import Rules
from simulator.records.absences import absences, ruled_out
from simulator.records.auctions import (
    completed_names,
    early_sales,
    open_auction,
    open_folder,
    open_results,
)
from simulator.records.biographies import with_biography
from simulator.records.folders.settings import read_settings
from simulator.records.links.linked import with_ids
from simulator.records.roster import find_player
from simulator.records.shipped import SHIPPED

# Published: players sold, and lakh spent.
TOTALS = {
    "2018": (169, 43170),
    "2019": (60, 10680),
    "2021": (57, 14530),
    "2022": (204, 55170),
    "2023": (80, 16700),
    "2024": (72, 23045),
    "2025": (182, 63915),
    "2026": (77, 21545),
}


def player(year, name):
    auction = open_auction(year)
    return auction.players[find_player(auction, name)]


def test_sales_add_up_to_the_published_totals():
    sales = {year: open_results(year).sales for year in completed_names()}
    assert {year: (len(sold), sum(sale.price_lakh for sale in sold)) for year, sold in sales.items()} == TOTALS
    assert [sum(sale.rtm for sale in sales[year]) for year in ("2018", "2025")] == [19, 8]
    assert early_sales().query("season == 2008")["price"].sum() == 36_780_000


@pytest.mark.parametrize("year", TOTALS)
def test_every_recorded_bid_is_legal_in_the_order_of_sale(year):
    auction, results = open_auction(year), open_results(year)
    lots = {lot.player.key: lot for lot in auction.lots}
    purse = {team.code: team.purse_lakh for team in auction.teams}
    squads = {code: [held.player for held in auction.held if held.team == code] for code in purse}
    lowest, sales = min(lot.base_price_lakh for lot in auction.lots), {sale.player: sale for sale in results.sales}
    assert {bid.player for bid in results.bids} <= sales.keys() <= set(results.order)
    for key in results.order:
        for bid in (bid for bid in results.bids if bid.player == key):
            squad = [*squads[bid.team], lots[key].player]
            assert len(squad) <= 25
            assert sum(member.overseas for member in squad) <= 8
            assert bid.lakh + max(0, 18 - len(squad)) * lowest <= purse[bid.team]
        if sale := sales.get(key):
            assert not sale.rtm or lots[key].rtm_team == sale.team
            assert auction.rules.ladder.legal_bid(sale.price_lakh, lots[key].base_price_lakh) == sale.price_lakh
            purse[sale.team] -= sale.price_lakh
            squads[sale.team].append(lots[key].player)


@pytest.mark.parametrize(("name", "sold", "lakh", "matched"), [("wpl-2023", 87, 5950, 0), ("WPL-2026", 67, 4080, 7)])
def test_the_wpl_auctions_replay_to_their_published_totals(name, sold, lakh, matched):
    record = open_record(name)
    tally = Tally.from_outcome(run_auction(record.replay(), range(1), 0))
    assert (tally.sold.sum(), tally.per_run(tally.price).sum(), tally.matched.sum()) == (sold, lakh, matched)
    assert list(tally.per_run(tally.price)) == list(record.price)
    assert record.auction.name not in completed_names()


def test_a_folder_starts_from_its_leagues_rules(tmp_path):
    def settings(text):
        (tmp_path / "auction.toml").write_text(f"date = 2026-11-27\n{text}")
        return read_settings(tmp_path)

    assert (settings('league = "WPL"').rules.squad_max, settings('league = "wpl"').rules.gender) == (18, "female")
    assert settings('[rules]\ngender = "female"').rules == Rules(gender="female")
    assert settings("").rules == Rules()
    for wrong, cause in (('league = "wlp"', "Unknown league"), ('league = "wpl"\nlike = "2025"', "not an auction of")):
        with pytest.raises(UserError, match=cause):
            settings(wrong)


def test_the_order_of_sale_is_the_real_one_where_that_is_known():
    assert [open_results(year).order_inferred for year in ("2019", "2024", "2025", "2026")] == [
        False,
        True,
        False,
        False,
    ]
    assert open_results("2025").order[:3] == ("arshdeep-singh", "kagiso-rabada", "shreyas-iyer")
    # Conway went unsold in the first set, Hasaranga was sold in the second, and Livingstone only on recall.
    names = ("Cameron Green", "Devon Conway", "Hasaranga", "Kartik Sharma", "Livingstone")
    places = [open_results("2026").order.index(player("2026", name).key) for name in names]
    assert places == sorted(places)
    assert len(open_results("2024").order) == 72 + 62


def test_a_biography_fills_only_what_no_list_gave():
    kohli = player("2025", "Virat Kohli")
    assert (str(kohli.born), kohli.left_handed, kohli.bowling) == ("1988-11-05", False, "pace")
    assert with_biography(replace(kohli, left_handed=True, born=None)) == replace(kohli, left_handed=True)
    assert all(held.player.born for year in ("2022", "2025", "2026") for held in open_auction(year).held)


def test_only_an_absence_known_before_the_auction_is_a_fact_of_its_eve():
    def names(auction):
        return [entry.name for entry, is_out in zip(auction.players, ruled_out(auction), strict=True) if is_out]

    auction = open_auction("2022")
    assert names(auction) == ["Jofra Archer"]
    assert names(replace(auction, date=auction.date.replace(month=1))) == names(open_auction("2023")) == []
    gaikwad = next(absence for absence in absences() if absence.name == "Ruturaj Gaikwad")
    assert gaikwad.replacement_id == player("2026", "Ayush Mhatre").cricsheet_id


def test_a_key_follows_the_player_and_not_his_name():
    assert player("2019", "Varun Chakaravarthy").key == player("2021", "Varun Chakravarthy").key
    assert player("2021", "#164").name == player("2022", "Rohit Sharma").name
    assert player("2021", "#164").key != player("2022", "Rohit Sharma").key
    ids = {}
    for entry in (entry for year in TOTALS for entry in open_auction(year).players if entry.cricsheet_id):
        assert ids.setdefault(entry.key, entry.cricsheet_id) == entry.cricsheet_id
    assert len(set(ids.values())) == len(ids)


def test_slabs_charge_more_than_fees_and_the_charge_carries_over():
    for year, fees, charges in (("2025", 5700, 6900), ("2026", 5470, 12500 - 6430)):
        squad = [held for held in open_auction(year).held if held.team == "KKR"]
        assert (sum(held.fee_lakh for held in squad), sum(held.charge_lakh for held in squad)) == (fees, charges)


def test_what_a_list_did_not_give_is_marked():
    assert {lot.inferred for lot in open_auction("2019").lots} == {("set_no", "set_code", "list_no")}
    assert [lot.set_code for lot in open_auction("2019").lots[6:8]] == ["BA1", "AL1"]
    assert {lot.inferred for lot in open_auction("2025").lots} == {()}


def test_a_wrong_year_gets_the_choices():
    with pytest.raises(UserError, match=r"Unknown auction '2020'.*2021"):
        open_auction("2020")


def tidy_copy(shared_data, year, folder, without=()):
    copy_source_tables(shared_data, year, folder)
    for name, dropped in (("lots.csv", without), ("squads.csv", without[:1])):
        table = pd.read_csv(folder / name, dtype=str, keep_default_na=False)
        table.drop(columns=list(dropped)).to_csv(folder / name, index=False)
    (folder / "auction.toml").write_text(f'date = {open_auction(year).date}\nlike = "{year}"\n')
    return folder


@pytest.mark.parametrize("year", TOTALS)
def test_a_folder_of_the_source_tables_is_the_shipped_auction(shared_data, tmp_path, year):
    shipped, folder = open_auction(year), tidy_copy(shared_data, year, tmp_path / year)
    assert (open_auction(folder), open_results(folder)) == (shipped, open_results(year))
    bare = ("cricsheet_id", "status", "team", "price_lakh", "rtm", "sale_order")
    folder = tidy_copy(shared_data, year, tmp_path / "bare", bare)
    as_written = open_folder(year).auction
    assert replace(open_folder(folder).auction, name=year) == with_ids(as_written, dict.fromkeys(shipped.index_of))
    assert open_results(folder) is None


def test_the_shipped_tables_are_what_a_rebuild_gives(shared_data, tmp_path):
    rebuild_auctions(shared_data, tmp_path)
    built = {path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.rglob("*.csv")}
    assert built == {path.relative_to(SHIPPED): path.read_bytes() for path in SHIPPED.rglob("*.csv")}


def test_2027_has_real_squads_and_purses_a_marked_list_and_no_results():
    auction = open_auction("2027")
    assert (len(auction.held), sum(team.purse_lakh for team in auction.teams)) == (184, 29560)
    known = [lot for lot in auction.lots if "listed" not in lot.inferred]
    assert (len(known), min(lot.base_price_lakh for lot in known)) == (76, 75)
    assert all(lot.base_price_lakh < 75 for lot in auction.lots if lot not in known)
    assert (open_results("2027"), completed_names()[-1]) == (None, "2026")


def test_a_users_own_auction_takes_the_place_only_of_a_shipped_one_without_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for year in ("2026", "2027"):
        shutil.copytree(SHIPPED / "2019", year)
    assert [open_auction(year).season for year in ("2026", "2027")] == [2026, 2019]
