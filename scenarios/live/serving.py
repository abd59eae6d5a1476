"""Runs the web server of the auction-day page or the app."""

import gc
import os
import socket
import sys
import webbrowser
from hashlib import sha256
from pathlib import Path
from secrets import token_urlsafe

import uvicorn
from starlette.types import ASGIApp

from scenarios.live.day import Day
from scenarios.live.guard import is_loopback
from scenarios.live.web import build_app
from simulator.league.errors import UserError
from simulator.records.cache import home
from simulator.records.files.problems import warn


def listen(host: str, port: int) -> socket.socket:
    """Open the socket; port 0 is any free one. Call it before opening a journal, so that a second copy stops here."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UserError(
            f"Cannot listen on {host}, port {port}: {cause}. Check --host, or try another --port."
        ) from None


def token_for(served: Path) -> str:
    """The access token of a journal or a folder. It is kept in Warroom's home, so open pages survive a restart."""
    path = home() / "tokens" / sha256(bytes(served.resolve())).hexdigest()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.is_file() or not path.read_text():
            path.write_text(token_urlsafe(16))
        return path.read_text()
    except (OSError, UnicodeError):
        warn(f"The page's token cannot be kept in {path}, so its address will change at a restart.")
        return token_urlsafe(16)


def _in_address(host: str) -> str:
    if host in ("0.0.0.0", "::", ""):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def page_address(host: str, listener: socket.socket, token: str | None) -> str:
    return f"http://{_in_address(host)}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")


def run_server(app: ASGIApp, listener: socket.socket, address: str, browser: bool) -> None:
    """Print the page's address and serve it until Ctrl-C."""
    print(f"The page is at {address} (Ctrl-C stops it; the same command resumes).", flush=True)
    gc.freeze()  # a full garbage collection would pause the page in the middle of a lot
    sys.setswitchinterval(0.0005)  # a key press waits this long for the GIL each time, behind the simulations
    if browser:
        webbrowser.open(address)
    config = uvicorn.Config(app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])


def serve(day: Day, host: str, listener: socket.socket, browser: bool) -> None:
    """Serve the day's page until Ctrl-C, and then close the day."""
    token = None if is_loopback(host) else token_for(day.path)
    app = build_app(day, host, token)
    entries = len(day.now.journal.effective.facts)
    print(f"{'Resumed' if entries else 'Ready'}: {day.setup.team} at {day.auction.name}, entries so far: {entries}.")
    try:
        run_server(app, listener, page_address(host, listener, token), browser)
    finally:
        day.close()
