import re

import pytest

from simulator.league.errors import UserError
from simulator.league.names import find_player
from simulator.records.auctions import open_auction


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
