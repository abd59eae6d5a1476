"""The `retain` study: keep-lists and each player's options, ranked by simulated wins until the next mega auction."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from scenarios.reports.findings import Findings
from scenarios.studies.opening import DEFAULT_MODELS, Models, open_board
from scenarios.studies.retention.problem import (
    BIDDERS,
    KeepList,
    RetentionChoice,
    RetentionProblem,
    last_squad,
    rivals_are_full,
)
from scenarios.studies.retention.search import Trials, search
from scenarios.studies.retention.summary import CURRENT, retention_findings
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
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.files.problems import Problems
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.records.roster import Roster
from simulator.squad.horizon import SEASON_COLUMNS
from simulator.valuation.board import Board
from simulator.valuation.releases import release_chances
from simulator.valuation.scouting import Report, apply_scouting
from strategies.catalogue import DEFAULT_FIELD, reads_classifier, strategy_from
from strategies.strategy import Strategy

RUNS = 250
# Buying back and a card are simulated for this many of the dearest players. For the rest they hardly differ.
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
    win_price: int | str | None = None,
    field: str | Strategy = DEFAULT_FIELD,
    effort: Effort = Effort(runs=RUNS),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Rank the lists of players that `team` could keep.

    `asks` are the fees that players want, and `expected` what they would fetch at auction, if not the forecast.

    The `refusals` will not stay, and those in `keep` stay whatever happens. `lists` of the user's own are ranked too.
    Money that is left unspent counts at `win_price` for each win a season: by default, what franchises have paid.
    """
    opened = open_auction(auction)
    code, problems = find_team(opened, team), Problems()
    rivals, drawn = strategy_from(field), with_releases_drawn(_with_release_chances(opened, code), code)
    board = open_board(drawn, models, classified=reads_classifier(rivals, *BIDDERS.values()))
    find = _finder(board.auction, code, problems)
    fees, prices = (_amounts(given or {}, find, what, problems) for given, what in ((asks, "ask"), (expected, "price")))
    refused, required, *own = (frozenset(filter(None, map(find, given))) for given in (refusals, keep, *lists))
    problems.stop_if_any()
    listed = [
        Report(key, price_lakh=lakh)
        for key, lakh in prices.items()
        if board.auction.index_of[key] < len(board.auction.lots)
    ]
    board = apply_scouting(board, listed) if listed else board
    lakh = None if win_price is None else _lakh(win_price)
    if lakh == 0:
        raise UserError("The price of a win must be more than 0.")
    problem = RetentionProblem(board, code, horizon or _seasons_left(board), rivals, fees, prices, lakh)
    current = _current_list(problem, refused)
    for kept, what in [(required, "Those who must stay"), *((kept, f"Your list {n}") for n, kept in enumerate(own, 1))]:
        for reason in [
            *problem.breaks(kept),
            *(f"{problem.contracts[k].player.name} refuses." for k in sorted(kept & refused)),
        ]:
            problems.add(what, reason)
    problems.stop_if_any()

    free = [key for key in problem.contracts if key not in refused | required]
    expected_choices = 3 * len(free) + 2 * _CHASED
    tick = _ticker(effort, expected_choices)
    trials = Trials(problem, replace(effort, report=None), tick, expected_choices * len(BIDDERS))
    found = search(trials, current, required, free, own)
    spend = problem.pool.prices.p_sold * problem.pool.prices.mean
    may_go = [key for key in problem.contracts if key not in found.advised or found.neighbours.get(key) is not None]
    may_go.sort(key=lambda key: -spend[problem.pool.auction.index_of[key]])
    options = options_of(problem, found, may_go[:_CHASED])
    trials.play(choice for choices in options.values() for choice in choices.values())

    ranked = sorted(
        found.lists,
        key=lambda kept: (kept != found.advised, not required <= kept, -trials.net_wins(RetentionChoice(kept))),
    )
    labels = {kept: f"your list {n}" for n, kept in enumerate(own, 1)}
    labels[current] = ", ".join(filter(None, [CURRENT, labels.get(current)]))
    ranked = [kept for index, kept in enumerate(ranked) if index < _LISTS or kept in labels]
    by_option = option_table(trials, options)
    fixed = dict.fromkeys(refused, "refuses") | dict.fromkeys(required, "must stay")
    tables = {
        "lists": list_table(trials, ranked, current, labels),
        "players": player_table(problem, by_option, found.advised, fixed),
        "ways_back": ways_back(by_option),
        "options": by_option.drop(columns="key"),
        "contracts": contract_table(problem),
    }
    typed = "AUCTION" if isinstance(auction, Auction) else str(auction)
    return retention_findings(problem, tables, current, found.advised, effort, typed)


def _with_release_chances(auction: Auction, team: str) -> Auction:
    """Guesses the releases if the rivals have made none. Otherwise anyone could be bought back at his base price."""
    last = earlier_auctions(auction)[-1:]
    if last and not auction.rules.mega and not auction.release_chances and rivals_are_full(auction, team):
        with suppress(UserError):  # no earlier mini auction shows whom teams release
            chances = release_chances(replace(last[0], season=auction.season - 1), auction.held, auction.date)
            return replace(auction, release_chances=tuple(chances.items()))
    return auction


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
            ours = [index for index in roster.matches(name) if index in squad]
            player = auction.players[index := ours[0] if len(ours) == 1 else roster.find(name)]
            if index not in squad:
                raise UserError(f"{player.name} was not in {team}'s squad, and a side may retain only its own players.")
            return player.key
        return None

    return find


def _lakh(typed: int | str) -> int:
    return int(money(crore(typed) if isinstance(typed, int) else typed))


def _amounts(given: Amounts, find: Callable[[str], str | None], what: str, problems: Problems) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for name, typed in given.items():
        with problems.at(f"The {what} of {name}"):
            if (key := find(name)) in amounts:
                raise UserError("is given twice, under two names.")
            if key:
                amounts[key] = _lakh(typed)
    return amounts


def _seasons_left(board: Board) -> int:
    """The seasons until the next mega auction, which comes every third year."""
    auction, cycle = board.auction, len(SEASON_COLUMNS)
    megas = [other.season for other in (*earlier_auctions(auction), auction) if other.rules.mega]
    known = megas and all(name in board.players for name in SEASON_COLUMNS)
    return max(1, cycle - (auction.season - megas[-1])) if known else 1


def _current_list(problem: RetentionProblem, refused: KeepList) -> KeepList:
    """The list as it stands: held players who will stay. If the purse is too small, the largest rises go first."""
    kept = sorted(
        (held for held in problem.held if held.player.key not in refused),
        key=lambda held: problem.contracts[held.player.key].fee_lakh - held.fee_lakh,
    )
    while kept and problem.team_after(frozenset(held.player.key for held in kept)).purse_lakh < 0:
        kept.pop()
    return frozenset(held.player.key for held in kept)


def _ticker(effort: Effort, expected: int) -> Callable[[], None]:
    ticks = count(1)

    def tick() -> None:
        if effort.report:
            effort.report(done := next(ticks), max(expected, done + 1))

    return tick
