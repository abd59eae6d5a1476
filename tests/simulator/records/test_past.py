from datetime import date

import pandas as pd
import pytest

from simulator.records.freshness import match_data_notes
from simulator.records.matches.importing import import_files
from simulator.records.matches.record import whole_record
from simulator.records.matches.store import SHIPPED_MATCHES
from simulator.records.past import before
from tests.made_up_matches import saved


@pytest.mark.parametrize(
    ("name", "season", "total", "expected"),
    [
        ("V Kohli", 2016, "bat_runs", 973),
        ("JC Buttler", 2022, "bat_runs", 863),
        ("HV Patel", 2021, "bowl_wickets", 32),
        ("B Sai Sudharsan", 2025, "bat_runs", 759),
    ],
)
def test_the_shipped_totals_give_the_known_ipl_records(name, season, total, expected):
    rows = whole_record().appearances
    assert (
        rows[(rows["name"] == name) & (rows["competition"] == "ipl") & (rows["season"] == season)][total].sum()
        == expected
    )


def test_the_shipped_wins_count_super_overs_as_the_league_table_did():
    rows = whole_record().appearances
    league = rows[(rows["competition"] == "ipl") & (rows["season"] == 2020) & ~rows["playoff"]]
    wins = league.groupby(["team", "match_id"])["won"].first().groupby("team").sum()
    assert wins.to_dict() == {"MI": 9, "DC": 8, "SRH": 7, "RCB": 7, "KKR": 7, "PBKS": 6, "CSK": 6, "RR": 6}


def test_a_seasons_duels_add_up_to_the_same_record_and_leave_out_the_match_of_the_day():
    duels = before(date(2016, 5, 30)).duels
    assert duels[(duels["batter"] == "ba607b88") & (duels["season"] == 2016)]["runs"].sum() == 973
    eve = before(date(2016, 5, 29)).duels  # he made 54 in the final
    assert eve[(eve["batter"] == "ba607b88") & (eve["season"] == 2016)]["runs"].sum() == 973 - 54


def test_tests_and_one_day_matches_give_the_known_records_and_are_no_t20s():
    past = before(date(2023, 11, 20))
    tests, odis = (past.long_form[past.long_form["competition"] == form] for form in ("test", "odi"))
    assert tests[(tests["name"] == "JE Root") & (tests["season"] == 2021)]["bat_runs"].sum() == 1708
    assert odis[odis["name"] == "RG Sharma"]["bat_runs"].max() == 264
    assert odis[(odis["name"] == "Mohammed Shami") & (odis["date"] >= "2023-10-05")]["bowl_wickets"].sum() == 24
    assert past.long_form["date"].max().date() == date(2023, 11, 19)
    assert not set(past.long_form["match_id"]) & set(past.appearances["match_id"])


def test_the_shipped_totals_stay_under_ten_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_MATCHES.parent.iterdir()) < 10**7


def test_a_match_is_seen_only_from_the_day_after_it():
    final = date(2016, 5, 29)
    assert before(final).appearances["date"].max().date() == before(final).matches_to < final
    assert before(date(2016, 5, 30)).matches_to == final
    assert before(final).before(date(2020, 1, 1)).key == before(final).key


def test_before_the_first_match_there_is_nothing():
    past = before(date(2001, 1, 1))
    assert (past.matches_to, len(past.appearances), past.auctions, len(past.early_sales)) == (None, 0, (), 0)


def test_an_auction_is_not_in_its_own_past_and_women_see_the_mens():
    for gender, latest in (("male", ["2023", "2024"]), ("female", ["wpl-2023"])):
        assert [auction.name for auction, _ in before(date(2024, 11, 24), gender).auctions][-2:] == latest


def test_only_an_earlier_match_of_the_same_gender_changes_a_past(tmp_path, monkeypatch):
    day = date(2024, 11, 24)
    shipped = before(day)
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path))
    later, women = (
        saved(tmp_path / "9000001.json", "2024-11-24"),
        saved(tmp_path / "w.json", "2020-01-01", gender="female"),
    )
    import_files([later, women])
    assert before(day).key == shipped.key
    pd.testing.assert_frame_equal(before(day).appearances, shipped.appearances)
    pd.testing.assert_frame_equal(before(day).duels, shipped.duels)
    import_files([saved(tmp_path / "9000002.json", "2024-11-23")])
    assert before(day).key != shipped.key
    assert len(before(day).duels) == len(shipped.duels) + 2


def test_results_date_their_match_data_and_warn_when_it_is_stale(tmp_path, monkeypatch):
    assert match_data_notes(date(2024, 11, 24)) == ["Match data to 2024-11-23, from Cricsheet (ODC-By 1.0)."]
    assert "stale" in match_data_notes(date(2040, 12, 1))[1]
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path))
    import_files([saved(tmp_path / "a.json", "2040-11-30", team_type="international")])
    assert "IPL match data is stale" in match_data_notes(date(2040, 12, 1))[1]
    import_files([saved(tmp_path / "b.json", "2040-05-30")])
    assert len(match_data_notes(date(2040, 12, 1))) == 1
