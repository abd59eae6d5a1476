"""Decoding and checking Cricsheet's JSON (https://cricsheet.org/format/json/), as far as the totals need it."""

from collections import Counter
from datetime import date
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

# Far above anything in cricket, and low enough that no total overflows its column.
Runs = Annotated[int, Meta(ge=0, le=50)]
Score = Annotated[int, Meta(ge=0, le=2000)]

BowlersWicket = Literal["bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket"]
OtherDismissal = Literal[
    "run out", "retired out", "obstructing the field", "handled the ball", "hit the ball twice", "timed out"
]
NotOut = Literal["retired hurt", "retired not out"]
# Cricsheet's own files differ from their stated margins by up to five runs, and the winning hit can add six.
_TOLERANCE_RUNS = 12

TWENTY20 = ("T20", "IT20")
# The competition under which each longer format is stored, by Cricsheet's `match_type`.
LONG_FORM = {"Test": "test", "ODI": "odi"}


class BallRuns(Struct, gc=False):
    batter: Runs
    total: Runs
    non_boundary: bool = False


class Extras(Struct, gc=False):
    wides: Runs = 0
    noballs: Runs = 0


class Fielder(Struct, gc=False):
    name: str | None = None


class Wicket(Struct, gc=False):
    kind: BowlersWicket | OtherDismissal | NotOut
    player_out: str
    fielders: tuple[Fielder, ...] = ()


class Delivery(Struct, gc=False):
    batter: str
    bowler: str
    non_striker: str
    runs: BallRuns
    extras: Extras | None = None
    wickets: tuple[Wicket, ...] = ()


class Over(Struct, gc=False):
    over: Annotated[int, Meta(ge=0)]
    deliveries: Annotated[list[Delivery], Meta(max_length=100)]


class ChaseTarget(Struct):
    runs: Score | None = None
    overs: Annotated[float, Meta(ge=0, le=50)] | None = None


class PenaltyRuns(Struct, frozen=True):
    pre: int = 0
    post: int = 0


class Innings(Struct):
    team: str
    overs: Annotated[list[Over], Meta(max_length=500)] = []
    target: ChaseTarget = msgspec.field(default_factory=ChaseTarget)
    penalty_runs: PenaltyRuns = PenaltyRuns()
    super_over: bool = False


class Event(Struct):
    name: str = ""
    stage: str = ""
    match_number: int | str | None = None


class Margin(Struct, frozen=True):
    runs: int = 0
    wickets: int = 0


class MatchResult(Struct):
    """After a tie there is no `winner`: `eliminator` names the side that won the super over, or `bowl_out`."""

    winner: str | None = None
    result: str | None = None
    method: str | None = None
    by: Margin = Margin()
    eliminator: str | None = None
    bowl_out: str | None = None


class Registry(Struct):
    people: dict[str, str]


class Info(Struct):
    dates: Annotated[list[date], Meta(min_length=1)]
    gender: Literal["male", "female"]
    match_type: str
    team_type: Literal["club", "international"]
    teams: tuple[str, str]
    players: dict[str, Annotated[list[str], Meta(max_length=30)]]
    registry: Registry
    outcome: MatchResult
    season: int | str = ""
    balls_per_over: Annotated[int, Meta(ge=4, le=10)] = 6
    event: Event = msgspec.field(default_factory=Event)
    match_type_number: int | None = None
    venue: str = ""
    city: str = ""


class FileMeta(Struct):
    revision: Annotated[int, Meta(ge=0, le=10_000)] = 1


class Match(Struct):
    info: Info
    innings: list[Innings]
    meta: FileMeta = msgspec.field(default_factory=FileMeta)

    @property
    def played(self) -> list[Innings]:
        """The innings that count: a super over adds to no player's totals."""
        return [innings for innings in self.innings if not innings.super_over]


class _Layout(Struct):
    """The innings stay unparsed until the match is known to be of a format that is kept."""

    info: Info
    innings: msgspec.Raw
    meta: FileMeta = msgspec.field(default_factory=FileMeta)


class OtherFormat(Exception):
    """A valid match that is no T20, Test or one-day international. The argument is its format, such as MDM."""


def decode(content: bytes) -> Match:
    """Raises `OtherFormat`, or a `ValueError` that says what is wrong with the file."""
    layout = msgspec.json.decode(content.decode("utf-8-sig"), type=_Layout)
    if layout.info.match_type not in (*TWENTY20, *LONG_FORM):
        raise OtherFormat(layout.info.match_type)
    return Match(layout.info, msgspec.json.decode(layout.innings, type=list[Innings]), layout.meta)


def check_complete(match: Match) -> None:
    """Raises a `ValueError` if deliveries are missing. An abandoned or awarded match may have any number."""
    outcome, margin = match.info.outcome, match.info.outcome.by
    tied = outcome.result == "tie"
    if not (outcome.winner or tied) or (outcome.method or "").lower() == "awarded":
        return
    result = "it was a tie" if tied else f"{outcome.winner} won"
    if margin.runs or margin.wickets:
        result += f" by {margin.runs} runs" if margin.runs else f" by {margin.wickets} wickets"
    by_side = Counter[str]()
    for innings in match.played:
        if any(over.deliveries for over in innings.overs):
            by_side[innings.team] += _total(innings)
    totals = list(by_side.values())
    if match.info.match_type == "Test":  # either side can win by runs, whichever batted first
        totals = [by_side[team] for team in sorted(by_side, key=lambda team: team != outcome.winner)]
    if not totals:
        raise ValueError(f"{result}, but the file has no deliveries")
    if not (tied or margin.runs or margin.wickets):
        return
    if len(totals) == 1:
        raise ValueError(f"{result}, but the file has deliveries for only one innings")
    # Under a rain rule the margin is counted from a revised target, not from the first innings.
    if not outcome.method and abs(totals[0] - totals[1] - margin.runs) > _TOLERANCE_RUNS:
        raise ValueError(f"{result}, but the innings add up to {totals[0]} and {totals[1]}, so deliveries are missing")


def _total(innings: Innings) -> int:
    scored = sum(ball.runs.total for over in innings.overs for ball in over.deliveries)
    return scored + innings.penalty_runs.pre + innings.penalty_runs.post
