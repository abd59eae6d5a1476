import re
from dataclasses import replace

import pytest

from simulator.league.errors import UserError
from simulator.league.names import compacted
from simulator.records.auctions import open_auction, shipped_names
from simulator.records.matches.record import whole_record
from simulator.records.names.identity import latest_entry
from simulator.records.roster import Roster, find_player


@pytest.mark.parametrize(
    "typed",
    ["Jos Buttler", " jos  BUTTLER ", "Buttler", "J Buttler", "JC Buttler", "Buttler, Jos", "99b75528", "#1", "Jös"],
)
def test_a_player_is_found_by_any_unambiguous_name(typed):
    auction = open_auction("2025")
    assert auction.players[find_player(auction, typed)].name == "Jos Buttler"


def test_a_full_name_finds_one_listed_by_initials():
    auction = open_auction("2025")
    assert auction.players[find_player(auction, "Mahendra Singh Dhoni")].name == "MS Dhoni"


@pytest.mark.parametrize(("year", "name"), [("2024", "Shashank Singh"), ("2021", "Rohit Sharma")])
def test_namesakes_are_listed_each_with_a_way_to_pick_him(year, name):
    auction = open_auction(year)
    with pytest.raises(UserError, match="could be 2 players") as error:
        find_player(auction, name)
    picked = {find_player(auction, handle) for handle in re.findall(r"'([#@][^']+)'", str(error.value))}
    assert [auction.players[index].name for index in picked] == [name, name]


@pytest.mark.parametrize("typed", ["Jos Butler", "Jim Buttler", "Jos Buttler #2"])
def test_a_wrong_name_gets_the_nearest_and_is_never_guessed(typed):
    with pytest.raises(UserError, match="Nearest: Jos Buttler"):
        find_player(open_auction("2025"), typed)


def test_the_usual_spelling_finds_one_whom_this_list_misspells():
    auction = open_auction("2025")
    assert auction.players[find_player(auction, "Ravichandran Ashwin")].name == "Ravichandaran Ashwin"


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("Mohammed Siraj", "Mohammad Siraj"),
        ("Lungi Ngidi", "Lungisani Ngidi"),
        ("Varun Chakravarthy", "Varun Chakaravarthy"),
        ("Mayank Agarwal", "Mayank Agarawal"),
        ("Khaleel Ahmed", "Syed Khaleel Ahmed"),
        ("CV Varun", "Varun Chakaravarthy"),
        ("Rasikh Salam", "Rasikh Dar"),
    ],
)
def test_a_name_from_another_list_or_a_scorecard_finds_him(typed, listed):
    auction = open_auction("2025")
    assert auction.players[find_player(auction, typed)].name == listed


def test_a_name_that_two_people_have_had_finds_neither_under_another():
    auction = open_auction("2024")
    one, other = (auction.lots[place] for place in Roster(auction).matches("Shashank Singh"))
    for lot in (one, other):
        renamed = replace(lot, player=replace(lot.player, name="Someone Else"))
        assert Roster(replace(auction, lots=(renamed,), held=())).matches("Shashank Singh") == []


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("RG Sharma", "Rohit Sharma"),
        ("SA Yadav", "Suryakumar Yadav"),
        ("M Shahrukh Khan", "Shahrukh Khan"),
        ("R Sanjay Yadav", "Sanjay Yadav"),
        ("Pat Cummins (c)", "Pat Cummins"),
        ("MS Dhoni (wk)", "MS Dhoni"),
        ("V Kohli (IND)", "Virat Kohli"),
        ("Kohli, Virat (c/wk)†", "Virat Kohli"),
        ("Yash Dhull (Delhi)", "Yash Dhull"),
        ("S Gill", "Shubman Gill"),
        ("Mohd Shami", "Mohammad Shami"),
        ("yb jaiswal", "Yashasvi Jaiswal"),
    ],
)
def test_scorecard_spellings_initials_and_tagged_names_find_their_player(typed, listed):
    auction = open_auction("2025")
    assert auction.players[find_player(auction, typed)].name == listed


@pytest.mark.parametrize(
    ("year", "typed"),
    [
        ("2026", "Kuldeep Singh"),
        ("2026", "Mohit Kumar"),
        ("2026", "Kartar Singh"),
        ("2025", "FA Allen"),
        ("2025", "JX Buttler"),
        ("2025", "Virat Kumar Kohli"),
        ("2025", "G Gambhir"),
        ("2025", "Rahul Ashwin"),
    ],
)
def test_a_name_with_a_part_that_does_not_fit_or_that_is_anothers_finds_nobody(year, typed):
    with pytest.raises(UserError, match=r"Unknown player.*Nearest"):
        find_player(open_auction(year), typed)


@pytest.mark.parametrize("year", shipped_names())
def test_each_ipl_name_on_a_scorecard_finds_its_player_and_nobody_else(year):
    appearances, auction = whole_record("male").appearances, open_auction(year)
    roster, ids = Roster(auction), {player.cricsheet_id for player in auction.players}
    bearers = appearances[appearances["competition"] == "ipl"].groupby("name")["player"].agg(set)
    assert len(bearers) > 700
    for name, people in bearers.items():
        found = [auction.players[place] for place in roster.matches(name)]
        # A player's own name on the list must find him, even if a namesake has played.
        assert all(player.cricsheet_id in people or compacted(player.name) == compacted(name) for player in found), name
        assert people & ids <= {player.cricsheet_id for player in found}, name


def test_the_nearest_name_is_alike_as_a_whole_and_not_only_in_a_common_surname():
    with pytest.raises(UserError, match="Nearest: Kuldeep Sen"):
        find_player(open_auction("2026"), "Kuldeep Singh")


def test_a_former_player_is_taken_from_the_last_auction_that_had_him():
    lists = [open_auction(name) for name in ("2018", "2021", "2022", "2025")]
    assert latest_entry("suresh  RAINA", lists) is lists[2].player("suresh-raina")
    assert latest_entry("Raina", lists) is None
