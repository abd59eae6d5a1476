"""Puts the app together, and serves it."""

import socket
import warnings
from dataclasses import dataclass
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scenarios.live.guard import Guard, is_loopback
from scenarios.live.serving import page_address, run_server, token_for
from scenarios.live.web import static_files
from scenarios.studies.planning.advice import LIVE_EFFORT
from scenarios.web.days import Days
from scenarios.web.jobs import JobQueue
from scenarios.web.rendering import LAUNCH, TEMPLATES, html
from scenarios.web.routes import days, edits, files, findings
from scenarios.web.session import Session
from scenarios.web.workspace import Workspace
from simulator.engine.batches import Effort
from simulator.league.errors import UserError
from simulator.league.money import counted_in
from simulator.records.files.problems import InputWarning, ReadingNote
from simulator.records.files.reading import MAX_BYTES

# The report's own style and table script, which the app's pages use as they are.
_SHARED_FILES = {"page.css": "text/css", "tables.js": "text/javascript"}


@dataclass(frozen=True)
class _OwnMoney:
    """ASGI middleware. As a command does, each request counts money in the unit of the auction that it opens."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with counted_in(None):
            await self.app(scope, receive, send)


@dataclass(frozen=True)
class _KeptByBrowser:
    """ASGI middleware. The browser may keep styles and scripts, because their addresses change with each start."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_kept(message: Message) -> None:
            if message.get("status") == 200:
                message["headers"] += [(b"cache-control", b"private, max-age=86400")]
            await send(message)

        await self.app(scope, receive, send_kept if scope.get("query_string") == LAUNCH.encode() else send)


def start_session(workspace: Workspace, effort: Effort = LIVE_EFFORT) -> Session:
    """Starts the worker processes. `effort` is that of auction-day advice, and its `jobs` hold for every study."""
    return Session(workspace, Days(effort), quick=JobQueue(effort.jobs), slow=JobQueue(effort.jobs))


def build_app(session: Session, host: str = "127.0.0.1", token: str | None = None) -> FastAPI:
    """Every route, behind the live page's `Guard`. `host` is the address on which the server will listen."""
    app, workspace = FastAPI(openapi_url=None), session.workspace
    app.state.session = session
    app.add_middleware(_OwnMoney)
    app.add_middleware(_KeptByBrowser)
    app.add_middleware(Guard, host=host, token=token, longest_put=MAX_BYTES)
    app.mount("/static", static_files(Path(__file__).with_name("static")))
    app.mount(days.LIVE_PAGES, days.LivePages(session))

    @app.exception_handler(UserError)
    def refuse(request: Request, mistake: UserError) -> Response:
        if "hx-request" in request.headers:
            return Response(str(mistake), 422, {"HX-Reswap": "none"}, "text/plain")
        return html("refused.html", status=422, mistake=str(mistake))

    @app.get("/")
    def first_page() -> Response:
        if workspace.auction and workspace.team:
            ours = workspace.team_files(workspace.auction, workspace.team)
            return findings.view_page(session, ours, "players", QueryParams())
        return choose(workspace.auction or "")

    @app.get("/choose")
    def choose(auction: str = "") -> Response:
        chosen = workspace.open(auction) if auction else None
        teams = [workspace.team_files(auction, code) for code in chosen.auction.codes] if chosen else []
        return html("choose.html", sources=workspace.sources, chosen=chosen, teams=teams)

    @app.get("/report/{name}")
    def shared_file(name: str) -> Response:
        if name not in _SHARED_FILES:
            return Response(status_code=404)
        return Response(TEMPLATES.get_template(name).render(), media_type=_SHARED_FILES[name])

    # The routes of findings match any name, so they come last.
    for module in (edits, files, days, findings):
        app.include_router(module.router)
    return app


def serve(workspace: Workspace, host: str, listener: socket.socket, browser: bool, effort: Effort) -> None:
    """Serve the app until Ctrl-C."""
    token = None if is_loopback(host) else token_for(workspace.folder)
    session = start_session(workspace, effort)
    for kind in (InputWarning, ReadingNote):  # the pages show these
        warnings.simplefilter("ignore", kind)
    try:
        print(f"Your files are kept in {workspace.folder.resolve()}.")
        run_server(build_app(session, host, token), listener, page_address(host, listener, token), browser)
    finally:
        session.close()
