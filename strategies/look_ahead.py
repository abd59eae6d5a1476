"""Detecting, while a strategy runs, that it reads data from its auction's future.

This catches honest mistakes and is not a sandbox. A trace function sees the calls into Warroom, so results that are
already in memory are caught too, and an audit hook sees the files that Python opens.
"""

import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.absences import absences
from simulator.records.auctions import early_sales
from simulator.records.folders.settings import locate, read_settings
from simulator.records.matches.store import imported_path
from simulator.records.past import Past
from simulator.records.shipped import SHIPPED

_WARROOM = ("simulator.", "strategies.", "scenarios.")
# These read whatever file they are given, so their caller is responsible for it.
_FILE_READERS = ("simulator.records.files.", "simulator.records.folders.", "simulator.records.matches.store")
# These open the data for their own use, and pass on only what the calls that are traced ask for.
_DATA_USERS = ("simulator.records.", "simulator.valuation.", "simulator.published.", __name__)
_RESULT_TABLES = ("lots", "bids")
_PAST_TABLES = ("appearances", "long_form", "internationals", "duels", "all_duels", "auctions", "early_sales")


class LookAhead:
    """`found` describes the first read of the future. `folder` is the auction's own, if it holds results."""

    def __init__(self, auction: Auction, folder: Path | None = None) -> None:
        self.auction = auction
        self.found: str | None = None
        self._folder = folder and folder.resolve()
        self._data_folders = (SHIPPED.parent.resolve(), imported_path().parent.resolve())

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Trace this thread's calls and opened files for the length of the block."""
        _install_audit_hook()
        for reader in (early_sales, absences):
            reader.cache_clear()  # a call that is answered from its cache cannot be traced
        token, tracer = _ACTIVE.set(self), sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(tracer)
            _ACTIVE.reset(token)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        module = _module(frame)
        if self.found or not module.startswith(("simulator.records.", "scenarios.history.")):
            return
        # The bodies of modules and classes run on import, and read nothing.
        if frame.f_code.co_flags & inspect.CO_OPTIMIZED and (fault := self._fault_in_call(frame, module)):
            self.found = f"{_origin(frame)}{fault}."

    def _fault_in_call(self, frame: FrameType, module: str) -> str | None:
        name, arguments, auction = frame.f_code.co_name, frame.f_locals, self.auction
        # Warroom itself reads later matches and lists to look up names, and gives none of them to a strategy.
        direct = frame.f_back is not None and not _module(frame.f_back).startswith(_WARROOM)
        past, today = arguments.get("self"), auction.date.toordinal()  # ordinals, as a datetime may be given
        if isinstance(past, Past):
            if name in _PAST_TABLES and past.date.toordinal() > today:
                return f"before({past.date}).{name} goes past the day of the auction, {auction.date}"
            if name == "early_sales" and past.early_sales["season"].max() >= auction.season:
                return f"early_sales includes sales for {auction.season}"
        elif module == Past.__module__ and name == "before":
            if direct and isinstance(day := arguments["date"], date) and day.toordinal() > today:
                return f"before({day}) goes past the day of the auction, {auction.date}"
        elif module == early_sales.__module__:
            return self._fault_in_opening_auction(name, arguments.get("name_or_folder"), direct)
        elif direct and (name in ("whole_record", "absences") or module.startswith("scenarios.history.")):
            return f"{frame.f_code.co_qualname} gives what happened later"
        return None

    def _fault_in_opening_auction(self, name: str, given: Any, direct: bool) -> str | None:
        own = self.auction.season
        if name == "open_results" or (direct and name in ("open_auction", "open_folder")):
            try:
                season = given.season if isinstance(given, Auction) else read_settings(locate(given)).season
            except UserError:
                return None  # the call itself raises it
            # A later auction's squads show who was bought at this one.
            if season > own or (season == own and name != "open_auction"):
                return f"{name} opens the auction for {season}, and only seasons before {own} are known"
        elif direct and name == "early_sales" and early_sales.__wrapped__()["season"].max() >= own:
            return f"early_sales includes sales for {own}"
        elif direct and name == "shipped_auctions":
            return "shipped_auctions includes later auctions, whose squads show who was bought"
        return None

    def on_open(self, path: Path, frame: FrameType) -> None:
        """`frame` opens `path`. The strategy is at fault unless the simulator opens it for its own use."""
        own_results = path.parent == self._folder and path.stem.lower() in _RESULT_TABLES
        if self.found or not (own_results or any(map(path.is_relative_to, self._data_folders))):
            return
        ours = (name for name in map(_module, _stack(frame)) if name.startswith(_WARROOM))
        opener = next((name for name in ours if not name.startswith(_FILE_READERS)), "")
        if not opener.startswith(_DATA_USERS):
            self.found = f"{_origin(frame)}it opens {path}, a file of results or matches."


_ACTIVE: ContextVar[LookAhead | None] = ContextVar("look_ahead", default=None)


@cache
def _install_audit_hook() -> None:
    """Once only, since Python cannot remove an audit hook."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (active := _ACTIVE.get()) and not isinstance(arguments[0], int):
            active.on_open(Path(os.path.realpath(os.fsdecode(arguments[0]))), sys._getframe(1))

    sys.addaudithook(hook)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _origin(frame: FrameType) -> str:
    """The file and line of the user's code that led to this call, as the start of a message."""
    for caller in _stack(frame):
        file = caller.f_code.co_filename
        library = _module(caller).partition(".")[0] in sys.stdlib_module_names or "site-packages" in Path(file).parts
        if not (library or _module(caller).startswith(_WARROOM)):
            return f"{file}, line {caller.f_lineno}: "
    return ""
