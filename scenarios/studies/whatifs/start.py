"""Where a what-if starts: before an auction, part of the way through a real one, or at the end of a live journal."""

from dataclasses import replace
from pathlib import Path

from scenarios.compare.scenario import Scenario
from scenarios.history.journal import read_journal
from scenarios.history.record import open_record
from scenarios.studies.opening import Models, open_board
from scenarios.studies.whatifs.migration import stored_strategy
from scenarios.studies.whatifs.reading import WhatIf
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction, open_results
from simulator.records.files.problems import Problems, errors_from
from simulator.records.folders.settings import locate
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.records.roster import find_player
from simulator.squad.brief import read_brief
from simulator.valuation.appraisal import reappraise
from simulator.valuation.scouting import apply_scouting, read_scouting, weighted
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.strategy import Briefing


def starting_scenario(what_if: WhatIf, models: Models, start: Briefing | None) -> tuple[Scenario, str | None]:
    """The scenario before any change, and the code of the user's own team if it is known."""
    settings, origins, problems = what_if.settings, what_if.origins, Problems()

    def path(key: str) -> Path:
        return origins[key].folder / Path(settings[key]).expanduser()

    def where(key: str) -> str:
        return f"{origins[key].where}, {key}" if key in origins else ""

    if start is None and "auction" not in settings and "journal" not in settings:
        raise UserError(f'{what_if.where}: needs a line such as auction = "2025", or a journal.')
    if "start_at" in settings and (start or "journal" in settings):
        raise UserError(f"{where('start_at')}: a journal starts from its last entry, so this cannot be set.")
    models = replace(models, scouting_weight=settings.get("scouting_weight", models.scouting_weight))
    if start is None and "journal" in settings:
        journal = read_journal(path("journal"))
        if "scouting_weight" in settings:
            reports = weighted(journal.setup.scouting, models.scouting_weight)
            journal = replace(journal, setup=replace(journal.setup, scouting=reports))
        start = journal.briefing()
    if start is None:
        start = _auction_briefing(what_if, models)

    team, field = next(iter(start.briefs), None), strategy_from(DEFAULT_FIELD)
    if "scouting" in settings:
        reports = read_scouting(path("scouting"), start.board.auction, models.scouting_weight)
        start = replace(start, board=apply_scouting(start.board, reports))
    with problems.at(where("team")):
        team = find_team(start.board.auction, settings["team"]) if "team" in settings else team
    if "field" in settings:
        with problems.at(where("field")):
            field = stored_strategy(settings["field"], {}, origins["field"].folder)
    problems.stop_if_any()
    if "brief" in settings:
        if team is None:
            raise UserError(f'{where("brief")}: needs the team whose brief it is, as in team = "CSK".')
        start = replace(start, briefs={**start.briefs, team: read_brief(path("brief"), start.board.auction)})
    return Scenario(start, dict.fromkeys(start.board.auction.codes, field)), team


def _auction_briefing(what_if: WhatIf, models: Models) -> Briefing:
    """The named auction at its start, or as it really stood just before the `start_at` lot."""
    settings, origins = what_if.settings, what_if.origins
    auction = settings["auction"]
    with errors_from(f"{origins['auction'].where}, auction"):
        if not isinstance(auction, Auction):
            auction = locate(auction, origins["auction"].folder)
        # Players are valued as in `simulate`, with all who may be released on the list, and then put back as written.
        written = open_auction(auction)
        board = open_board(with_releases_drawn(written), models)
        briefing = Briefing(reappraise(board, written) if written.release_chances else board)
    if "start_at" not in settings:
        return briefing
    with errors_from(f"{origins['start_at'].where}, start_at"):
        opened = briefing.board.auction
        if isinstance(auction, Auction) or open_results(auction) is None:
            raise UserError(f"{opened.name} has no results to start from. Use a journal, or force each sale.")
        return replace(briefing, progress=open_record(auction).before(find_player(opened, settings["start_at"])))
