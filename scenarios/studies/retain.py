"""Whom to keep: keep-lists and each player's options, ranked by simulated wins over the cycle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from scenarios.reports.findings import Findings
from scenarios.studies.opening import DEFAULT_MODELS, Models, open_board
from scenarios.studies.retention.problem import WAYS, KeepList, RetentionChoice, RetentionProblem, last_squad
from scenarios.studies.retention.search import Trials, search
from scenarios.studies.retention.summary import STANDING, retention_findings
from scenarios.studies.retention.tables import (
    contract_table,
    list_table,
    option_table,
    options_of,
    player_table,
    ways_back,
)
from scenarios.studies.whatifs.contracts import earlier_auctions
from scenarios.studies.whatifs.schema import money
from simulator.engine.batches import Effort, worth_processes
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from simulator.records.files.problems import Problems
from simulator.records.roster import Roster
from simulator.squad.horizon import SEASON_COLUMNS
from simulator.valuation.board import Board
from simulator.valuation.scouting import Report, apply_scouting
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.strategy import Strategy

RUNS = 250
# Buying back and a card are played out for this many, those who would fetch most. For the cheap they are all one.
_CHASED = 8
_MOST_CANDIDATES, _LISTS = 60, 12

# Lakh, or money as typed, by player.
Amounts = Mapping[str, int | str]


def retain(
    auction: str | Path | Auction,
    *,
    team: str,
    asks: Amounts | None = None,
    refusals: Sequence[str] = (),
    keep: Sequence[str] = (),
    lists: Sequence[Sequence[str]] = (),
    expected: Amounts | None = None,
    horizon: int | None = None,
    field: str | Strategy = DEFAULT_FIELD,
    effort: Effort = Effort(runs=RUNS),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """`asks` are the fees that players want, and `expected` what they would fetch at auction, if not the forecast.

    The `refusals` will not stay, and those in `keep` stay whatever happens. `lists` of the user's own are ranked too.
    """
    board = open_board(auction, models)
    code, problems = find_team(board.auction, team), Problems()
    find = _finder(board.auction, code, problems)
    fees, prices = (_amounts(given or {}, find, what, problems) for given, what in ((asks, "ask"), (expected, "price")))
    refused, musts, *own = (frozenset(filter(None, map(find, given))) for given in (refusals, keep, *lists))
    problems.stop_if_any()
    listed = [
        Report(key, price_lakh=lakh)
        for key, lakh in prices.items()
        if board.auction.index_of[key] < len(board.auction.lots)
    ]
    board = apply_scouting(board, listed) if listed else board
    keeper = RetentionProblem(board, code, horizon or _seasons_left(board), strategy_from(field), fees, prices)
    standing = _standing(keeper, refused)
    for kept, what in [(musts, "Those who must stay"), *((kept, f"Your list {n}") for n, kept in enumerate(own, 1))]:
        for reason in [
            *keeper.breaks(kept),
            *(f"{keeper.contracts[k].player.name} refuses." for k in sorted(kept & refused)),
        ]:
            problems.add(what, reason)
    problems.stop_if_any()

    free = [key for key in keeper.contracts if key not in refused | musts]
    expected_choices = 3 * len(free) + 2 * _CHASED
    processes = worth_processes(board.auction, expected_choices * len(WAYS), effort.runs)
    trials = Trials(keeper, replace(effort, report=None), _ticker(effort, expected_choices), processes)
    found = search(trials, standing, musts, free, own)
    spend = keeper.pool.prices.p_sold * keeper.pool.prices.mean
    may_go = [key for key in keeper.contracts if key not in found.centre or found.turned.get(key) is not None]
    options = options_of(
        keeper, found, sorted(may_go, key=lambda key: -spend[keeper.pool.auction.index_of[key]])[:_CHASED]
    )
    trials.play(choice for choices in options.values() for choice in choices.values())

    ranked = sorted(
        found.lists, key=lambda kept: (kept != found.centre, not musts <= kept, -trials.wins(RetentionChoice(kept)))
    )
    labels = {kept: f"your list {n}" for n, kept in enumerate(own, 1)}
    labels[standing] = ", ".join(filter(None, [STANDING, labels.get(standing)]))
    ranked = [kept for place, kept in enumerate(ranked) if place < _LISTS or kept in labels]
    by_option = option_table(trials, options)
    fixed = dict.fromkeys(refused, "refuses") | dict.fromkeys(musts, "must stay")
    tables = {
        "lists": list_table(trials, ranked, standing, labels),
        "players": player_table(keeper, by_option, found.centre, fixed),
        "ways_back": ways_back(by_option),
        "options": by_option.drop(columns="key"),
        "contracts": contract_table(keeper),
    }
    return retention_findings(
        keeper, tables, standing, effort, "AUCTION" if isinstance(auction, Auction) else str(auction)
    )


def _finder(auction: Auction, team: str, problems: Problems) -> Callable[[str], str | None]:
    """From a name to the key of one of last season's squad. Part of a name need only be clear within it."""
    squad, roster = last_squad(auction, team), Roster(auction)
    if not 0 < len(squad) <= _MOST_CANDIDATES:
        raise UserError(
            f"{team} has {len(squad)} players to decide on, counting those it holds and those listed with it as their "
            f"previous team. There must be from 1 to {_MOST_CANDIDATES}."
        )

    def find(name: str) -> str | None:
        with problems.at():
            ours = [place for place in roster.matches(name) if place in squad]
            player = auction.players[place := ours[0] if len(ours) == 1 else roster.find(name)]
            if place not in squad:
                raise UserError(f"{player.name} was not in {team}'s squad, and a side may retain only its own players.")
            return player.key
        return None

    return find


def _amounts(given: Amounts, find: Callable[[str], str | None], what: str, problems: Problems) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for name, typed in given.items():
        with problems.at(f"The {what} of {name}"):
            if (key := find(name)) in amounts:
                raise UserError("is given twice, under two names.")
            if key:
                amounts[key] = money(f"{typed} lakh" if isinstance(typed, int) else typed)
    return amounts


def _seasons_left(board: Board) -> int:
    """Until the next mega auction, which comes every third year."""
    auction, cycle = board.auction, len(SEASON_COLUMNS)
    megas = [other.season for other in (*earlier_auctions(auction), auction) if other.rules.mega]
    known = megas and all(name in board.players for name in SEASON_COLUMNS)
    return max(1, cycle - (auction.season - megas[-1])) if known else 1


def _standing(keeper: RetentionProblem, refused: KeepList) -> KeepList:
    """Those held who will stay. If their asking prices break the purse, the steepest go first."""
    kept = sorted(
        (held for held in keeper.held if held.player.key not in refused),
        key=lambda held: keeper.contracts[held.player.key].fee_lakh - held.fee_lakh,
    )
    while kept and keeper.side(frozenset(held.player.key for held in kept)).purse_lakh < 0:
        kept.pop()
    return frozenset(held.player.key for held in kept)


def _ticker(effort: Effort, expected: int) -> Callable[[], None]:
    ticks = count(1)

    def tick() -> None:
        if effort.report:
            effort.report(done := next(ticks), max(expected, done + 1))

    return tick
