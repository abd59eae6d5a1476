"""The routes that begin a practice or auction day, and lead to its live page."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from scenarios.web.days import AUCTION_DAY, OpenDay, address_of, journal_path, practices
from scenarios.web.rendering import go_to, html
from scenarios.web.session import CurrentSession, Files, Session
from simulator.league.money import adopt

router = APIRouter(prefix="/{auction}/{team}")
LIVE_PAGES = "/{auction}/{team}/live/{day}"


@router.get("/day")
def day_page(files: Files) -> Response:
    journal = journal_path(files, AUCTION_DAY)
    return html("day.html", files=files, name="day", journal=journal, practices=practices(files))


@router.put("/day/{kind}")
def begin(kind: Literal["real", "market", "history"], files: Files, session: CurrentSession) -> Response:
    if kind == "real":
        session.days.begin_auction_day(files)
    name = AUCTION_DAY if kind == "real" else session.days.begin_practice(files, kind)
    return go_to(f"{address_of(files, name)}/")


@dataclass(frozen=True)
class LivePages:
    """An ASGI app, mounted at `LIVE_PAGES`, that hands each request to the routes of its day."""

    session: Session

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # An open day needs none of the auction's files, so nothing done to them can stop it.
        names = scope["path_params"]
        known = self.session.days.at(LIVE_PAGES.format(**names)) or await run_in_threadpool(self._resumed, **names)
        adopt(known.day.auction.money)
        await known.routes(scope, receive, send)

    def _resumed(self, auction: str, team: str, day: str) -> OpenDay:
        return self.session.days.resume(self.session.workspace.team_files(auction, team), day)
