"""How each player has been used in recent matches, and the playing position that follows from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats
from simulator.league.auction import Auction
from simulator.league.players import Bowling, Position, Role
from simulator.valuation.form import auction_form

if TYPE_CHECKING:
    from simulator.records.past import Past

# Judged, so that a change of role shows within a season, and an IPL role outweighs one at a lower level.
HALF_LIFE_YEARS = 1.0
HOME_LEAGUE_WEIGHT = 3.0

# The prior for each listed role: (overs a match, batting position, balls faced a match). It counts as one match.
_LISTED = {
    Role.BATTER: (0.0, 4.0, 17.0),
    Role.KEEPER: (0.0, 4.5, 15.0),
    Role.ALLROUNDER: (2.0, 6.5, 9.0),
    Role.BOWLER: (3.4, 9.5, 2.0),
}
# Shares of a bowler's balls in the powerplay and at the death, rounded from listed bowlers' records.
_PACE_PHASES, _SPIN_PHASES = (0.42, 0.25), (0.15, 0.07)
_SPINNERS_MIDDLE_SHARE = 0.6

# The overs a match that make a front-line bowler and an all-rounder, and the batting position where the tail starts.
FRONT_LINE_OVERS, ALLROUNDER_OVERS, TAIL_SLOT = 3.0, 1.0, 8.0
DEATH_SHARE = 0.27


def usage(auction: Auction, past: Past) -> pd.DataFrame:
    """Returns a row for each player: time-decayed means over all competitions, shrunk toward his listed role.

    `position`; `overs` and `balls_faced` a match; `bat_slot`; `spin`; `keeps` (listed so, or has lately made a
    stumping); the shares of his innings in which he opened (`opens`) and of his bowling in the powerplay and at the
    death (`pp_share`, `death_share`); `recent_matches`, decayed with age; and `t20_matches`, all on record.
    """
    form = auction_form(auction, past)
    decay = form.decay(HALF_LIFE_YEARS)
    weight = decay * np.where(form.played_in(auction.league.competition), HOME_LEAGUE_WEIGHT, 1.0)

    def mean(values: Floats | Flags, per: Floats | Flags | float, listed: Floats | Flags | float) -> Floats:
        return (form.total(weight * values) + listed) / (form.total(weight * per) + 1)

    roles = np.array([player.role for player in auction.players], dtype=str)
    overs, slot, faced = np.array([_LISTED[player.role] for player in auction.players]).reshape(-1, 3).T
    batted, spells = form["bat_position"] > 0, form["bowl_balls"] / 24
    spin = _spinners(auction, mean(form["bowl_balls_mid"] / 24, spells, 0.5))
    pp_share, death_share = np.where(spin[:, None], _SPIN_PHASES, _PACE_PHASES).T
    used = pd.DataFrame(
        {
            "overs": mean(form["bowl_balls"] / 6, 1.0, overs),
            "balls_faced": mean(form["bat_balls"], 1.0, faced),
            "bat_slot": mean(form["bat_position"], batted, slot),
            "opens": mean(batted & (form["bat_position"] <= 2), batted, 0.0),
            "keeps": (roles == Role.KEEPER) | (form.total(decay * form["stumpings"]) >= 0.5),
            "spin": spin,
            "pp_share": mean(form["bowl_balls_pp"] / 24, spells, pp_share),
            "death_share": mean(form["bowl_balls_death"] / 24, spells, death_share),
            "recent_matches": form.total(decay),
            "t20_matches": form.matches,
        }
    )
    used.insert(0, "position", _positions(used, roles == Role.KEEPER, roles == Role.BOWLER))
    return used


def _spinners(auction: Auction, middle_share: Floats) -> Flags:
    """(players,) who bowls spin: by listed style, else by set code (SP2, UFA1), else by share of middle overs."""
    spin = middle_share > _SPINNERS_MIDDLE_SHARE
    for index, lot in enumerate(auction.lots):
        group = lot.set_code.upper().removeprefix("U")[:2]
        if group in ("SP", "FA"):
            spin[index] = group == "SP"
    for index, player in enumerate(auction.players):
        if player.bowling is not None:
            spin[index] = player.bowling is not Bowling.PACE
    return spin


def _positions(used: pd.DataFrame, keeper: Flags, listed_bowler: Flags) -> pd.Series:
    bowls = used["overs"] >= ALLROUNDER_OVERS
    front_line = (used["overs"] >= FRONT_LINE_OVERS) | (bowls & (listed_bowler | (used["bat_slot"] >= TAIL_SLOT)))
    first_that_holds = {
        Position.KEEPER: keeper,
        Position.SPIN: front_line & used["spin"],
        Position.DEATH: front_line & (used["death_share"] >= DEATH_SHARE),
        Position.NEW_BALL: front_line,
        Position.ALLROUNDER: bowls,
        Position.OPENER: used["opens"] >= 0.5,
        Position.MIDDLE: np.ones(len(used), dtype=bool),
    }
    positions = list(first_that_holds)
    return pd.Series([positions[i] for i in np.array(list(first_that_holds.values())).argmax(axis=0)], dtype=object)
