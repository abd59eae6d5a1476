from dataclasses import replace

import pytest

from simulator.engine.room import run_auction
from simulator.engine.setup import StartingState
from simulator.league.auction import Held, Team
from simulator.league.errors import UserError
from simulator.league.results import Progress, Sale
from tests.made_up_auctions import Answers, auction_of, player, sales_by_run

AUCTION = auction_of(
    [30] * 6,
    [500, 500],
    holders={0: "A", 1: "A", 2: "B", 3: "B"},
    cards=1,
    held=[Held("B", player(9, overseas=True, capped=True))],
    abroad=[5],
    capped=[2],
    squad_min=2,
    squad_max=3,
    overseas_max=1,
    right_to_match="match",
    keep_max=(("capped", 1),),
)


@pytest.mark.parametrize(
    ("sales", "reason"),
    [
        ([("p9", "A", 30)], "he is held by a team"),
        ([("p0", "B", 30), ("p0", "A", 40)], "he is already sold to B"),
        ([("p0", "A", 25)], "his base price is 0.30 cr"),
        ([("p0", "B", 30), ("p1", "B", 30), ("p2", "B", 30)], "its squad is full at 3"),
        ([("p5", "B", 30)], "it already has 1 overseas"),
        ([("p0", "A", 505)], "it has only 5.00 cr left"),
        ([("p0", "A", 475)], "it must keep enough to reach 2 players, so can bid 4.70 cr"),
        ([("p4", "A", 30, True)], "it has no right to match for him"),
        ([("p0", "A", 30, True), ("p1", "A", 30, True)], "it has no right-to-match card left"),
        ([("p2", "B", 30, True)], r"it already keeps the most that it may \(1 capped\)"),
    ],
)
def test_an_illegal_sale_is_refused_with_the_reason(sales, reason):
    with pytest.raises(UserError, match=f"cannot buy P. for .* cr: {reason}"):
        _ = StartingState(AUCTION, Progress(tuple(Sale(*sale) for sale in sales))).state


@pytest.mark.parametrize("key", ["p0", "p9"])
def test_a_player_who_has_a_team_cannot_be_put_on_the_block(key):
    with pytest.raises(UserError, match="cannot be called"):
        _ = StartingState(AUCTION, Progress((Sale("p0", "A", 30),), on_block=key)).state


def test_the_day_goes_on_from_the_lot_on_the_block_and_skips_those_gone():
    start = StartingState(AUCTION, Progress((Sale("p0", "A", 440),), passed=("p1",), on_block="p4"))
    found = sales_by_run(run_auction(Answers.fixed([[100, 80]] * 6).auction_setup(AUCTION, start), range(1), 0))[0]
    # A has 60 left, so B takes the next two for 65, and A is then alone.
    assert found == [(0, 0, 440, 0), (4, 1, 65, 0), (2, 1, 65, 0), (3, 0, 30, 0), (5, 0, 30, 0)]


@pytest.mark.parametrize(
    ("auction", "message"),
    [
        (replace(AUCTION, teams=tuple(Team(f"T{n}", 500) for n in range(128))), "1 to 127 teams"),
        (auction_of([30], []), "1 to 127 teams"),
        (auction_of([30], [100], squad_max=10**9), "up to 32,767 players"),
        (auction_of([30], [2**24]), "purse of A"),
        (auction_of([2**31], [100]), "base price of P0"),
        (auction_of([30], [100], increments_lakh=((0, 2**31),)), "increments_lakh"),
    ],
)
def test_an_auction_too_large_for_the_arrays_is_refused(auction, message):
    with pytest.raises(UserError, match=message):
        _ = StartingState(auction).state
