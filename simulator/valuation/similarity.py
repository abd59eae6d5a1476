"""Each player's yes/no traits, the similarity of two players, and the fallbacks for a lost target."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import unknown_name_error
from simulator.league.players import Bowling, Position
from simulator.valuation.form import auction_form, ratio
from simulator.valuation.usage import ALLROUNDER_OVERS, DEATH_SHARE, HALF_LIFE_YEARS, TAIL_SLOT

if TYPE_CHECKING:
    from simulator.records.past import Past
    from simulator.valuation.board import Board

# Trait n is bit n.
TRAITS = (
    *("bats", "opens", "top order", "middle order", "finishes", "keeps", "left-hander"),
    *("high strike rate", "hits sixes", "long innings"),
    *("bowls", "front-line bowler", "pace", "spin", "wrist spin", "left-arm"),
    *("bowls in the powerplay", "bowls the middle overs", "bowls at the death", "economical", "takes wickets"),
    *("overseas", "capped", "league regular"),
)
MEASURES = ("jaccard", "matching")
# The traits that each position is bought for. A fallback must share one of those that the target has.
_BOUGHT_FOR = {
    Position.OPENER: ("opens",),
    Position.MIDDLE: ("middle order", "finishes"),
    Position.ALLROUNDER: ("pace", "spin"),
    Position.NEW_BALL: ("bowls in the powerplay",),
    Position.DEATH: ("bowls at the death",),
}

# Judged: a rate is shrunk toward the league's by a prior of this many balls, so that one short innings earns no trait.
_LEAGUE_BALLS = 120


def traits(auction: Auction, past: Past, used: pd.DataFrame) -> Ints:
    """(players,) a bit for each of `TRAITS`. `used` is from `usage`."""
    form, players, league = auction_form(auction, past), auction.players, auction.league.competition
    decay = form.decay(HALF_LIFE_YEARS)
    recent = past.league_appearances.tail(3000)  # about two seasons

    def against_league(top: str, balls: str) -> Floats:
        par = _LEAGUE_BALLS * recent[top].sum() / max(recent[balls].sum(), 1)
        rate = (form.total(decay * form[top]) + par) / (form.total(decay * form[balls]) + _LEAGUE_BALLS)
        return ratio(rate * _LEAGUE_BALLS, np.full(form.size, par))

    keeper = used["position"] == Position.KEEPER
    front_line = used["position"].isin([Position.NEW_BALL, Position.DEATH, Position.SPIN])
    bats, bowls = ~front_line | (used["bat_slot"] < TAIL_SLOT), (used["overs"] >= ALLROUNDER_OVERS) & ~keeper
    # The cuts are judged; each of the five on a rate is passed by roughly a third of the league's regulars.
    batting = {
        "bats": True,
        "opens": used["opens"] >= 0.4,
        "top order": used["bat_slot"] < 3.6,
        "middle order": used["bat_slot"].between(3, 5.5),
        "finishes": used["bat_slot"] > 5,
        "keeps": used["keeps"],
        "left-hander": np.array([bool(player.left_handed) for player in players], dtype=bool),
        "high strike rate": against_league("bat_runs", "bat_balls") > 1.0,
        "hits sixes": against_league("sixes", "bat_balls") > 1.1,
        "long innings": used["balls_faced"] > 18,
    }
    bowling = {
        "bowls": True,
        "front-line bowler": front_line,
        "pace": ~used["spin"],
        "spin": used["spin"],
        "wrist spin": np.array([player.bowling is Bowling.WRIST_SPIN for player in players], dtype=bool),
        "left-arm": np.array([bool(player.left_arm) for player in players], dtype=bool),
        "bowls in the powerplay": used["pp_share"] >= 0.3,
        "bowls the middle overs": used["pp_share"] + used["death_share"] < 0.6,
        "bowls at the death": used["death_share"] >= DEATH_SHARE,
        "economical": against_league("bowl_runs", "bowl_balls") < 0.92,
        "takes wickets": against_league("bowl_wickets", "bowl_balls") > 1.1,
    }
    has = {
        **{name: bats & np.asarray(flag) for name, flag in batting.items()},
        **{name: bowls & np.asarray(flag) for name, flag in bowling.items()},
        "overseas": [player.overseas for player in players],
        "capped": [player.capped for player in players],
        "league regular": form.total(decay * form.played_in(league)) >= 7,
    }
    return np.asarray(np.array([has[name] for name in TRAITS]).T @ (1 << np.arange(len(TRAITS))), np.int64)


def trait_names(bits: int) -> list[str]:
    return [name for bit, name in enumerate(TRAITS) if bits >> bit & 1]


def similarity(first: Ints | int, second: Ints | int, measure: str = "jaccard") -> Floats:
    """Returns the Jaccard or simple matching coefficient of trait bits, from 0 to 1, with broadcasting."""
    if measure not in MEASURES:
        raise unknown_name_error("similarity measure", measure, MEASURES)
    counted = np.bitwise_count(first | second) if measure == "jaccard" else len(TRAITS)
    return np.asarray(1 - np.bitwise_count(first ^ second) / np.maximum(counted, 1))


def fallbacks(board: Board, target: int, among: Flags | None = None, measure: str = "jaccard") -> tuple[Ints, Floats]:
    """Returns the indices of the players who could replace a target, best first, and each one's similarity to him.

    `among` (lots,) says who is still to come, legal and affordable; by default every lot is.
    """
    candidates = np.arange(len(board.auction.lots)) if among is None else np.flatnonzero(among)
    merit = fallback_merit(board, np.array([target]), candidates, measure)[0]
    candidates = candidates[np.argsort(-merit, kind="stable")[: np.isfinite(merit).sum()]]
    bits = board.players["traits"].to_numpy()
    return candidates, similarity(bits[target], bits[candidates], measure)


def fallback_merit(board: Board, targets: Ints, others: Ints, measure: str = "jaccard") -> Floats:
    """(targets, others) higher for a better fallback, and minus infinity for one who cannot fill the role.

    Similarity counts for up to half less in a much weaker player, or a star's first fallback would be a similar
    reserve. Impact breaks ties.
    """
    bits, impact, targets = board.players["traits"].to_numpy(), board.column("impact"), targets[:, None]
    impact_share = np.where(impact[targets] > 0, np.clip(impact[others] / np.maximum(impact[targets], 1e-9), 0, 1), 1)
    merit = similarity(bits[targets], bits[others], measure) * (1 + impact_share) + 1e-9 * impact[others]
    masks = np.array(
        [sum(1 << TRAITS.index(trait) for trait in _BOUGHT_FOR.get(position, ())) for position in Position]
    )
    needed = bits[targets] & masks[board.positions[targets]]
    stands_in = (board.position_groups[targets] == board.position_groups[others]) & (
        (needed == 0) | (needed & bits[others] != 0)
    )
    return np.where(stands_in & (targets != others), merit, -np.inf)
