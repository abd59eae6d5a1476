from dataclasses import replace

import pytest

from simulator.league.auction import Lot
from simulator.league.players import Bowling, Player, Position, Role
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player
from simulator.valuation.usage import usage

AUCTION = open_auction("2025")
PAST = before(AUCTION.date)


def test_well_known_players_have_the_positions_that_they_had_in_2024():
    known = {
        "Virat Kohli": Position.OPENER,
        "Rinku Singh": Position.MIDDLE,
        "Shivam Dube": Position.MIDDLE,  # listed as an all-rounder, but no longer bowls
        "Hardik Pandya": Position.ALLROUNDER,
        "Trent Boult": Position.NEW_BALL,
        "Matheesha Pathirana": Position.DEATH,
        "Sunil Narine": Position.SPIN,  # opens, but bowls his quota
        "Rashid Khan": Position.SPIN,
    }
    positions = usage(AUCTION, PAST)["position"]
    assert {name: positions[find_player(AUCTION, name)] for name in known} == known
    assert [p is Position.KEEPER for p in positions] == [p.role is Role.KEEPER for p in AUCTION.players]


@pytest.mark.parametrize(
    ("role", "style", "set_code", "position"),
    [
        (Role.BATTER, Bowling.PACE, "UBA1", Position.MIDDLE),
        (Role.ALLROUNDER, None, "", Position.ALLROUNDER),
        (Role.BOWLER, Bowling.WRIST_SPIN, "", Position.SPIN),
        (Role.BOWLER, None, "USP2", Position.SPIN),
        (Role.BOWLER, None, "", Position.NEW_BALL),
    ],
)
def test_with_no_record_the_list_decides(role, style, set_code, position):
    lot = Lot(1, 1, set_code, Player("new", "New", role, bowling=style), 30)
    assert usage(replace(AUCTION, lots=(lot,), held=()), PAST)["position"][0] is position
