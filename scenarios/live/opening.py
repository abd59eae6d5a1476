"""Begins or resumes an auction day, with all kernels compiled before the first lot."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from scenarios.history.journal import Journal, Setup, StoredSheet, is_begun, read_journal, write_setup
from scenarios.history.record import open_record
from scenarios.live.day import Day
from scenarios.live.practice import Practice
from scenarios.studies.planning.advice import LIVE_EFFORT, Adviser
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.files.problems import warn
from simulator.squad.brief import read_brief
from simulator.valuation.registry import GRADER, PRICES, RATING, SCOUTING_WEIGHT
from simulator.valuation.scouting import read_scouting, weighted
from strategies.bid_sheet_file import read_bid_sheet

_WARM_UP_EFFORT = Effort(runs=4, jobs=1)


def open_day(
    auction: str | Path | Auction,
    team: str,
    journal: str | Path,
    *,
    brief: str | Path | None = None,
    horizon: int | None = None,
    scouting: str | Path | None = None,
    scouting_weight: float | None = None,
    sheet: str | Path | None = None,
    practice: Literal["market", "history"] | None = None,
    seed: int = 0,
    rating: str = RATING,
    grader: str = GRADER,
    prices: str = PRICES,
    effort: Effort = LIVE_EFFORT,
) -> Day:
    """Begin a day in a new journal, or resume the one in `journal`.

    A resumed day keeps its auction, models and seed, and takes any new brief, horizon, scouting, weight or sheet.
    """
    path = Path(journal).expanduser()
    if is_begun(path):
        setup = stored = _stored_setup(path, auction, team, practice)
    else:
        stored = None
        opened = open_auction(auction)
        results = open_record(str(auction)).results if practice == "history" else None
        code = find_team(opened, team)
        setup = Setup(
            opened, code, rating=rating, grader=grader, prices=prices, practice=practice, results=results, seed=seed
        )
    if scouting_weight is None:
        kept = (report.own_rating.weight for report in setup.scouting if report.own_rating)
        scouting_weight = next(kept, SCOUTING_WEIGHT)
    reports = read_scouting(scouting, setup.auction, scouting_weight) if scouting else setup.scouting
    setup = replace(
        setup,
        brief=read_brief(brief, setup.auction) if brief else setup.brief,
        horizon=horizon or setup.horizon,
        scouting=weighted(reports, scouting_weight),
    )
    if sheet:
        read = read_bid_sheet(Path(sheet))
        whole = StoredSheet(read.lines, read.fill, read.others_lakh, read.orders)
        setup = replace(setup, sheet=read.limits(setup.auction), whole_sheet=whole)
    if stored and stored.practice and replace(setup, sheet=stored.sheet, whole_sheet=stored.whole_sheet) != stored:
        raise UserError(f"{path}: a practice keeps the brief, horizon and scouting it began with. Name a new journal.")
    _warm_up(setup)
    if setup != stored:
        write_setup(path, setup)
    day = (Practice if setup.practice else Day)(path, effort)
    day.roster.matches("nobody at all")  # the first unknown name loads every other spelling
    day.settle(timeout=10)
    return day


def _stored_setup(path: Path, auction: str | Path | Auction, team: str, practice: str | None) -> Setup:
    setup, given = read_journal(path).setup, None
    with suppress(UserError):  # the folder may be on another laptop, and the journal does not need it
        given = open_auction(auction)
    stored = setup.auction
    if given and given.lots == stored.lots:  # a folder may have been renamed
        given = replace(given, name=stored.name)
    if (given and (given.name, given.season) != (stored.name, stored.season)) or find_team(stored, team) != setup.team:
        raise UserError(f"{path}: is the journal of {setup.team} at {stored.name}. Name a new one for another day.")
    if practice != setup.practice:
        how = f"a practice. Add --practice {setup.practice}" if setup.practice else "a real day. Leave out --practice"
        raise UserError(f"{path}: is the journal of {how} to resume it, or name a new one.")
    if given != stored:
        change = "has changed since" if given else "cannot be opened"
        warn(f"The auction {change}; the day goes on with the copy of {stored.name} that is in {path.name}.")
    return setup


def _warm_up(setup: Setup) -> None:
    """Run each kind of advice once. This also finds a bad brief, horizon or model before a journal is made."""
    if not setup.auction.lots:
        raise UserError(f"{setup.auction.name} has no players on its list.")
    adviser = Adviser(Journal(setup).briefing(), setup.team, effort=_WARM_UP_EFFORT)
    lot = int(adviser.limits.argmax())
    _ = adviser.room.outlook
    adviser.played(lot, _WARM_UP_EFFORT)
    adviser.fallbacks(lot)
    adviser.seat.strength.side(adviser.seat.squad)
