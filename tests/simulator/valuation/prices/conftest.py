from datetime import date

import pytest

from simulator.league.auction import Auction, Lot, Team
from simulator.league.players import Player, Role
from simulator.league.rules import Rules


@pytest.fixture
def game():
    """A game among friends: names, roles and base prices, and nothing else."""

    def build(lots=60, teams=4, purse=5000, squad=11, bases=(20, 50, 100, 200), on=date(2023, 12, 19)):
        listed = (
            Lot(n + 1, 1, "S1", Player(f"p{n}", f"P{n}", list(Role)[n % 4]), bases[n // 4 % len(bases)])
            for n in range(lots)
        )
        sides = tuple(Team(f"T{n}", purse) for n in range(teams))
        return Auction("game", on, on.year + 1, Rules(squad_min=0, squad_max=squad), sides, tuple(listed))

    return build
