"""One match's deliveries, added up for each player."""

import hashlib
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.records.matches import fixtures
from simulator.records.matches.cricsheet import LONG_FORM, BowlersWicket, Innings, Match, NotOut, Wicket
from simulator.records.matches.win_chance import Play, win_chances

PHASES = ("pp", "mid", "death")
PHASED = ("bat_balls", "bat_runs", "bat_outs", "bowl_balls", "bowl_runs", "bowl_wickets")
COUNTS = (
    *(f"{total}_{phase}" for total in PHASED for phase in PHASES),
    *("innings", "bat_position", "fours", "sixes", "dots_faced", "dots_bowled", "catches", "stumpings", "run_outs"),
    *("bat_wpa", "bowl_wpa"),
)
# One batter against one bowler in a match; the first two are indexes into the match's players. `outs` are the bowler's
# wickets, which include `stumped` and `return_catches`, and `other_outs` are run-outs and the like while he bowled.
# `extras` are the runs from wides and no-balls, and `byes` counts the balls that went for byes or leg byes.
DUEL = (
    *("batter", "bowler", "balls", "runs", "outs", "other_outs"),
    *("no_balls", "extras", "byes", "stumped", "return_catches"),
)
WPA_UNIT = 1000  # win probability added is stored in thousandths of a win

_BAT_BALLS, _BAT_RUNS, _BAT_OUTS, _BOWL_BALLS, _BOWL_RUNS, _BOWL_WICKETS = range(0, 18, len(PHASES))
_INNINGS, _POSITION, _FOURS, _SIXES, _DOTS_FACED, _DOTS_BOWLED, _CATCHES, _STUMPINGS, _RUN_OUTS = range(18, 27)
_BAT_WPA, _BOWL_WPA = 27, 28
_BALLS, _RUNS, _OUTS, _OTHER_OUTS, _NO_BALLS, _EXTRAS, _BYES, _STUMPED, _RETURN_CATCHES = range(2, len(DUEL))

_BOWLERS_WICKETS = set(get_args(BowlersWicket))
_NOT_OUT = set(get_args(NotOut))
_FIELDING = {"caught": _CATCHES, "stumped": _STUMPINGS, "run out": _RUN_OUTS}
_FIRST_DEATH_OVER = 16
_MOST_OVERS = 50


@dataclass(frozen=True)
class Scorecard:
    """One match's totals. `counts` is (players, COUNTS), in the order of `players` (ids) and `names`.

    `facts` describe the match, and `duels` is (pairs, DUEL). A Test or one-day match has no duels, phases or win
    probability: all its play is counted under the first phase.
    """

    facts: dict[str, Any]
    players: list[str]
    names: list[str]
    counts: Ints
    duels: Ints


class PlayerTotals:
    """Adds up one match's deliveries by player. `plays` has each innings' state after every delivery."""

    def __init__(self, match: Match) -> None:
        info, played = match.info, match.played
        self.long_form = info.match_type in LONG_FORM
        most_innings = max(Counter(innings.team for innings in played).values(), default=0)
        if most_innings > (2 if info.match_type == "Test" else 1):
            raise ValueError(f"a side bats {'twice' if most_innings == 2 else 'too often'}, outside a super over")
        if not self.long_form and any(len(innings.overs) > _MOST_OVERS for innings in played):
            raise ValueError(f"an innings of a T20 has over {_MOST_OVERS} overs")
        if {*info.players, *(innings.team for innings in played)} != set(info.teams) or len(info.players) != 2:
            raise ValueError("the teams, the lists of players and the innings do not name the same two sides")
        self.match = match
        self.sides = info.teams[::-1] if played and played[0].team == info.teams[1] else info.teams
        self.names = [name for team in self.sides for name in info.players[team]]
        self.rows = [[0] * len(COUNTS) for _ in self.names]
        self.duels: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * len(DUEL))
        self.plays: list[Play] = []
        self._charged: list[tuple[Ints, Ints]] = []
        indexes = iter(range(len(self.names)))
        first, second = ({name: next(indexes) for name in info.players[team]} for team in self.sides)
        for number, side in enumerate((first, second), start=1):
            for index in side.values():
                self.rows[index][_INNINGS] = number
        for innings in played:
            batting, fielding = (first, second) if innings.team == self.sides[0] else (second, first)
            try:
                self._score(innings, batting, fielding)
            except KeyError as name:
                raise ValueError(f"{name} plays in the innings of {innings.team} but is not in his side") from None

    def _score(self, innings: Innings, batting: dict[str, int], fielding: dict[str, int]) -> None:
        rows, duels = self.rows, self.duels
        # The Hundred's powerplay is five sets of five balls; its last four sets are the same fifth as overs 17 to 20.
        powerplay = 5 if self.match.info.balls_per_over == 5 else 6
        order: dict[str, None] = {}
        deliveries = [0] * 5
        for over in innings.overs:
            phase = 0 if self.long_form else bisect((powerplay, _FIRST_DEATH_OVER), over.over)
            for ball in over.deliveries:
                order[ball.batter] = order[ball.non_striker] = None
                striker, bowler = batting[ball.batter], fielding[ball.bowler]
                bat, bowl, duel = rows[striker], rows[bowler], duels[striker, bowler]
                runs = ball.runs.batter
                wides, noballs = (ball.extras.wides, ball.extras.noballs) if ball.extras else (0, 0)
                legal = not (wides or noballs)
                if not wides:
                    bat[_BAT_BALLS + phase] += 1
                    duel[_BALLS] += 1
                    if not runs:
                        bat[_DOTS_FACED] += 1
                        bowl[_DOTS_BOWLED] += legal
                    elif runs in (4, 6) and not ball.runs.non_boundary:
                        bat[_FOURS if runs == 4 else _SIXES] += 1
                bat[_BAT_RUNS + phase] += runs
                duel[_RUNS] += runs
                if ball.extras:
                    duel[_NO_BALLS] += not (wides or legal)
                    duel[_EXTRAS] += wides + noballs
                    duel[_BYES] += ball.runs.total > runs + wides + noballs
                bowl[_BOWL_BALLS + phase] += legal
                bowl[_BOWL_RUNS + phase] += runs + wides + noballs
                fallen, charged = 0, striker
                for wicket in ball.wickets:
                    order[wicket.player_out] = None
                    if wicket.kind not in _NOT_OUT:
                        fallen, charged = fallen + 1, batting[wicket.player_out]
                        rows[charged][_BAT_OUTS + phase] += 1
                        duels[charged, bowler][_OUTS if wicket.kind in _BOWLERS_WICKETS else _OTHER_OUTS] += 1
                        duel[_STUMPED] += wicket.kind == "stumped"
                        duel[_RETURN_CATCHES] += wicket.kind == "caught and bowled"
                        self._credit(wicket, bowl, fielding, phase)
                deliveries += (ball.runs.total, legal, fallen, charged, bowler)
        for position, name in enumerate(order, start=1):
            rows[batting[name]][_POSITION] = position
        if self.long_form:
            return
        # Every entry fits a byte, and bytes become an array far sooner than a list does.
        self._add_play(innings, np.frombuffer(bytes(deliveries), np.uint8).astype(np.int64).reshape(-1, 5))

    def _credit(self, wicket: Wicket, bowler: list[int], fielding: dict[str, int], phase: int) -> None:
        bowler[_BOWL_WICKETS + phase] += wicket.kind in _BOWLERS_WICKETS
        bowler[_CATCHES] += wicket.kind == "caught and bowled"
        for fielder in wicket.fielders:
            if wicket.kind in _FIELDING and fielder.name in fielding:  # a substitute has no row
                self.rows[fielding[fielder.name]][_FIELDING[wicket.kind]] += 1

    def _add_play(self, innings: Innings, deliveries: Ints) -> None:
        """`deliveries`: a row of zeros, then for each delivery its runs, legal balls, wickets, batter and bowler."""
        runs, balls, down = deliveries[:, :3].cumsum(axis=0).T
        per_over = self.match.info.balls_per_over
        if self.plays:
            overs, part = divmod(round((innings.target.overs or 20) * 10), 10)
            length = min(overs, 20) * per_over + part
            runs = runs - (innings.target.runs or self.plays[0].lead[-1] + 1)
        else:
            # A first innings that ended with wickets in hand was as long as the weather let it be.
            length = 20 * per_over if down[-1] >= 10 else balls[-1]
        self.plays.append(Play(bool(self.plays), runs, np.maximum(length - balls, 0), down))
        self._charged.append((deliveries[1:, 3], deliveries[1:, 4]))

    def counts(self, weights: Floats) -> Ints:
        """The totals, (players, COUNTS), with win probability added.

        Each delivery's change in the chance of winning is added to the batter and subtracted from the bowler.
        """
        counts = np.array(self.rows, dtype=np.int64).reshape(-1, len(COUNTS))
        if self.match.info.outcome.result != "no result":
            for play, (batters, bowlers) in zip(self.plays, self._charged, strict=True):
                swings = np.diff(win_chances(play, weights)) * WPA_UNIT
                counts[:, _BAT_WPA] += np.rint(np.bincount(batters, swings, len(counts))).astype(np.int64)
                counts[:, _BOWL_WPA] -= np.rint(np.bincount(bowlers, swings, len(counts))).astype(np.int64)
        return counts


def score(match_id: str, match: Match, weights: Floats) -> Scorecard:
    """Adds up a match, or raises a `ValueError` if it contradicts itself. `weights` are those of the win logit."""
    info, totals = match.info, PlayerTotals(match)
    if missing := [name for name in totals.names if name not in info.registry.people]:
        raise ValueError(f"{missing[0]!r} has no id in the file's registry")
    winner = info.outcome.winner or info.outcome.eliminator or info.outcome.bowl_out
    if winner not in (*info.teams, None):
        raise ValueError(f"the winner, {winner!r}, is neither of the teams")
    players = [info.registry.people[name] for name in totals.names]
    counts = totals.counts(weights)
    facts = {
        "date": max(info.dates),
        "gender": info.gender,
        "competition": fixtures.competition(info),
        "season": fixtures.season(info),
        "venue": fixtures.venue(info),
        "first": fixtures.side(info, totals.sides[0]),
        "second": fixtures.side(info, totals.sides[1]),
        "winner": (None, *totals.sides).index(winner),
        "international": info.team_type == "international",
        "playoff": fixtures.is_playoff(info),
    }
    met = [] if totals.long_form else sorted(totals.duels.items())
    duels = np.array([[*pair, *duel[2:]] for pair, duel in met], dtype=np.int64).reshape(-1, len(DUEL))
    # Of the totals and not of the file, so that a match saved another way is the same match.
    content = repr((facts, players, totals.names)).encode() + np.append(counts, duels).astype("<i4").tobytes()
    facts |= {
        "match_id": match_id,
        "fixture": fixtures.fixture(info),
        "revision": match.meta.revision,
        "digest": hashlib.blake2b(content, digest_size=8).hexdigest(),
    }
    return Scorecard(facts, players, totals.names, counts, duels)
