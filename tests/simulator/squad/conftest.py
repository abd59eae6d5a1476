from datetime import date

import numpy as np
import pytest

from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.players import Player, Role
from simulator.league.rules import Rules
from simulator.squad.constraints import Situation
from simulator.squad.strength import SideStrength

ROLES = [Role.BATTER, Role.BATTER, Role.KEEPER, Role.ALLROUNDER, Role.BOWLER, Role.BOWLER, Role.BOWLER]


@pytest.fixture
def made_up():
    """A random market, as team A finds it. Lot n is called Pn."""

    def make(seed, lots=120, held=3, purse=4000, kinds=7, **rules):
        rng = np.random.default_rng(seed)
        count = lots + held
        positions = np.concatenate([rng.choice(rng.permutation(7)[:kinds], lots), (np.arange(held) + 2) % 7])
        overseas, impact = rng.random(count) < 0.35, rng.normal(25, 25, count).round()
        players = [
            Player(f"p{n}", f"P{n}", ROLES[positions[n]], bool(overseas[n]), left_handed=n % 3 == 0)
            for n in range(count)
        ]
        auction = Auction(
            "made up",
            date(2024, 11, 24),
            2025,
            Rules(**rules),
            tuple(Team(code, purse) for code in "ABCD"),
            tuple(Lot(n + 1, 1, "M1", players[n], 30) for n in range(lots)),
            tuple(Held("A", player) for player in players[lots:]),
        )
        prices = 30 + 10 * (np.maximum(impact[:lots], 0) * rng.lognormal(0, 0.6, lots)).round()
        return SideStrength(impact, positions, overseas, auction.rules), Situation.on_the_eve(auction, "A", prices)

    return make
