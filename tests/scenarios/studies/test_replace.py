from datetime import date

import pytest

from scenarios.api import UserError, player, replace
from scenarios.history.entries import EffectiveEntries, Sold
from scenarios.history.journal import Setup, append, write_setup
from simulator.records.auctions import open_auction, open_results


def names(findings):
    return set(findings["candidates"]["name"])


def test_only_the_unsold_are_offered_and_the_real_signing_is_among_them():
    auction, found = open_auction("2026"), replace("2026", "Sam Curran")
    sold = {auction.lot(sale.player).list_no for sale in open_results("2026").sales}
    assert sold.isdisjoint(found["candidates"]["list_no"])
    assert "Dasun Shanaka" in names(found)
    assert found["candidates"]["wins_gain"].round(4).is_monotonic_decreasing
    assert "Sam Curran" not in set(found["lineup"]["name"])


def test_nobody_costs_more_than_his_fee_and_a_full_overseas_quota_bars_imports():
    # RR paid Vignesh Puthur 30 lakh, and ended with eight overseas players.
    candidates = replace("2026", "Vignesh Puthur")["candidates"]
    assert set(candidates["base_price_lakh"]) == {30}
    assert not replace("2026", "Jaiswal")["candidates"]["overseas"].any()


def test_a_player_who_has_been_signed_or_excluded_is_not_offered():
    # RR signed Shanaka in March.
    assert "Dasun Shanaka" in names(replace("2026", "Archer", on=date(2026, 1, 1)))
    assert "Dasun Shanaka" not in names(replace("2026", "Archer", on=date(2026, 5, 1)))
    assert "Dasun Shanaka" not in names(replace("2026", "Archer", on=date(2026, 1, 1), exclude=["Shanaka"]))


def test_a_held_players_card_gives_the_same_replacements():
    first_ten = replace("2026", "Sam Curran")["candidates"]["name"].head(10)
    assert player("2026", "Sam Curran")["fallbacks"]["name"].tolist() == first_ten.tolist()


def test_a_journal_gives_the_squads_and_the_unsold(tmp_path):
    auction, path = open_auction("2027"), tmp_path / "day.db"
    key = {lot.player.name: lot.player.key for lot in auction.lots}
    write_setup(path, Setup(auction, "CSK"))
    sales = [Sold(key["Avesh Khan"], "CSK", 500, False), Sold(key["Trent Boult"], "DC", 200, False)]
    append(path, EffectiveEntries().after(sales).rows)
    found = replace(path, "Avesh Khan")
    assert "for CSK" in found.title
    assert {"Trent Boult", "Deepak Chahar"} & names(found) == {"Deepak Chahar"}


def test_without_results_it_says_what_it_assumes():
    found = replace("2027", "Bumrah")
    assert "Shimron Hetmyer" not in names(found)
    assert any("no results" in note for note in found.notes)


@pytest.mark.parametrize(
    ("auction", "name", "why"), [("2026", "Mulder", "nobody bought"), ("2027", "Hetmyer", "no results")]
)
def test_a_player_in_no_squad_is_refused(auction, name, why):
    with pytest.raises(UserError, match=why):
        replace(auction, name)
