"""The HTTP routes of the auction-day page. Their logic is in `Day` and `line.py`."""

import mimetypes
from pathlib import Path
from secrets import token_hex
from typing import Annotated, TypeVar

import msgspec
from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment

from scenarios.history.entries import Called, Corrected, Fact, Underbid
from scenarios.history.journal import Stale
from scenarios.live.day import Day
from scenarios.live.guard import Guard
from scenarios.live.line import TEAM_KEYS, enter, interpretations
from scenarios.live.panels import panels
from scenarios.reports.page import as_html, templates_of
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import POINTS, Money
from simulator.league.players import Player

T = TypeVar("T")

# A saved page is one file, with its style and script inside it.
SAVED_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'"


class _Line(msgspec.Struct, forbid_unknown_fields=True):
    revision: int
    text: str
    pick: int = 0


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    revision: int
    entry: Fact | Called | Corrected | Underbid


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


def _read(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"Cannot read the request: {error}.") from None


def _templates(money: Money) -> Environment:
    templates = templates_of(__package__, auto_reload=False)
    templates.filters |= {"cr": money.figure, "percent": "{:.0%}".format}
    templates.globals |= {"team_keys": TEAM_KEYS, "unit": money.symbol, "in_points": money == POINTS}
    return templates


def player_groups(auction: Auction) -> dict[str, list[Player]]:
    """Everyone who can be named by pointing: the list by set, and then each team's own players."""
    groups: dict[str, list[Player]] = {}
    for index, player in enumerate(auction.players):
        held = auction.held_at(index)
        groups.setdefault(f"Held by {held.team}" if held else f"Set {auction.lots[index].set_code}", []).append(player)
    return groups


def static_files(folder: Path) -> StaticFiles:
    # Python takes these from the Windows registry, which may say text/plain; the browser would then block the files.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return StaticFiles(directory=folder)


def build_app(day: Day, host: str = "127.0.0.1", token: str | None = None) -> FastAPI:
    """The routes of a day behind their `Guard`. `host` is the address on which the server will listen."""
    app = day_routes(day)
    app.add_middleware(Guard, host=host, token=token)
    return app


def day_routes(day: Day, back: str = "") -> FastAPI:
    """The page of a day or a practice, with no guard. Its addresses are relative, so it can be mounted at any path.

    `back` is the address of the app's page that leads here, if there is one.
    """
    # FastAPI's own documentation pages would load scripts from the internet.
    app = FastAPI(openapi_url=None)
    templates, launch = _templates(day.auction.money), token_hex(4)
    templates.globals |= {"player_groups": player_groups(day.auction), "back": back}
    app.mount("/static", static_files(Path(__file__).with_name("static")))

    def version() -> str:
        return f"{launch}-{day.version}"

    def render(template: str) -> str:
        seen = version()  # read first, so that a change while drawing is fetched again
        return templates.get_template(template).render(panels(day), version=seen)

    @app.exception_handler(UserError)
    def refuse(_: Request, mistake: UserError) -> Response:
        return JSONResponse({"refused": str(mistake)}, 409 if isinstance(mistake, Stale) else 422)

    @app.get("/")
    def page() -> Response:
        return HTMLResponse(render("page.html"))

    @app.get("/panels")
    def changed_panels(seen: str = "") -> Response:
        return Response(status_code=204) if seen == version() else HTMLResponse(render("panels.html"))

    @app.get("/plan")
    def plan() -> Response:
        return HTMLResponse(as_html(day.plan()), headers={"content-security-policy": SAVED_PAGE_POLICY})

    @app.get("/api/state")
    def state() -> Response:
        return JSONResponse(panels(day))

    @app.get("/api/choices")
    def choices(text: str = "") -> Response:
        with day.locked():
            found = interpretations(day, text)
        return JSONResponse({"choices": [{"label": c.label, "note": c.note, "remark": c.remark} for c in found]})

    @app.post("/api/line")
    def line(body: Body) -> Response:
        typed = _read(body, _Line)
        with day.locked(typed.revision):
            return JSONResponse({"done": enter(day, typed.text, typed.pick), "revision": day.revision})

    @app.post("/api/entries")
    def entries(body: Body) -> Response:
        sent = _read(body, _Entry)
        with day.locked(sent.revision):
            day.record(sent.entry)
            return JSONResponse({"revision": day.revision})

    render("page.html")  # compiles the templates
    return app
