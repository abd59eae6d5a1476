"""Saves a decision, such as a keep-list or a trade, as a new auction for which the team can then plan."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from scenarios.web.session import Session
from scenarios.web.uploads import origin_file, unused_name
from scenarios.web.views.view import Decision
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.records.files.header import columns_file
from simulator.records.files.problems import writing_to
from simulator.squad.brief import read_brief
from simulator.valuation.scouting import read_scouting

# Only the folder that the what-if writes is wanted, and not its figures.
_RUNS = 10


def save_decision(session: Session, files: TeamFiles, decision: Decision) -> TeamFiles:
    """The team's files at the changed auction, which begin as copies of its present ones."""
    with writing_to(files.folder), TemporaryDirectory(prefix=".", dir=files.folder) as scratch:
        draft, what = Path(scratch) / "auction", {"auction": files.opened.source, **decision.keys}
        saved = session.ask(Question("whatif", {"what": what, "folder": draft}, runs=_RUNS)).result()
        if saved.mistake:
            raise UserError(saved.mistake)
        _check_opinions(files, draft)
        folder = draft.rename(unused_name(files.folder, f"{files.opened.name}-{decision.ending}", ""))
        new = session.workspace.team_files(folder.name, files.team)
        scouting = new.scouting.with_suffix(files.scouting.suffix)
        copies = {
            files.brief: new.brief,
            files.scouting: scouting,
            columns_file(files.scouting): columns_file(scouting),
            origin_file(files): origin_file(new),
        }
        for source, copy in copies.items():
            if source.exists() and not copy.exists():
                shutil.copyfile(source, copy)
    return new


def _check_opinions(files: TeamFiles, folder: Path) -> None:
    """The app cannot edit a file that it cannot read, so a clash must be settled before the files are copied."""
    auction = open_auction(folder)
    try:
        read_brief(files.brief_if_any, auction)
        if files.scouting.exists():
            read_scouting(files.scouting, auction)
    except UserError as clash:
        raise UserError(f"Not saved. Change this first, because it would no longer fit: {clash}") from None
