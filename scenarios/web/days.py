"""Practice and auction day inside the app: the live page, opened with the team's brief and scouting."""

import threading
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from starlette.types import ASGIApp

from scenarios.history.journal import read_journal
from scenarios.live.day import Day
from scenarios.live.opening import open_day
from scenarios.live.web import day_routes
from scenarios.web.workspace import TeamFiles
from simulator.engine.batches import Effort
from simulator.league.errors import UserError

AUCTION_DAY = "auction-day"


@dataclass(frozen=True)
class OpenDay:
    """`revision` is that of the team's files when the day took them."""

    day: Day
    routes: ASGIApp
    revision: str


def journal_path(files: TeamFiles, name: str) -> Path:
    return files.folder / f"{files.stem}-{name}.db"


def address_of(files: TeamFiles, name: str) -> str:
    return f"{files.address}/live/{name}"


def practices(files: TeamFiles) -> list[str]:
    """The names of the team's practices, such as `practice-2`, the latest first."""
    start = f"{files.stem}-practice-"
    numbers = (path.stem.removeprefix(start) for path in files.folder.glob("*.db") if path.stem.startswith(start))
    return [f"practice-{number}" for number in sorted(map(int, filter(str.isdecimal, numbers)), reverse=True)]


class Days:
    """The days that are open, by the address of the page."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._open: dict[str, OpenDay] = {}
        self._lock = threading.Lock()

    def begin_practice(self, files: TeamFiles, against: Literal["market", "history"]) -> str:
        """Open a new practice, with its own seed, and return its name."""
        with self._lock:
            number = next(n for n in count(1) if not journal_path(files, f"practice-{n}").exists())
            self._start(files, name := f"practice-{number}", against, with_files=True, seed=number - 1)
        return name

    def begin_auction_day(self, files: TeamFiles) -> None:
        """Begin or resume the real day, with the brief and scouting as they now are."""
        with self._lock:
            known = self.at(address_of(files, AUCTION_DAY))
            if known is None or known.revision != files.revision:
                self._start(files, AUCTION_DAY, None, with_files=True)

    def at(self, address: str) -> OpenDay | None:
        return self._open.get(address)

    def resume(self, files: TeamFiles, name: str) -> OpenDay:
        """Open a day that was begun before a restart, just as its journal left it."""
        path = journal_path(files, name)
        with self._lock:
            if name not in (AUCTION_DAY, *practices(files)) or not path.exists():
                raise UserError(f"{files.team} have not begun a day called {name!r}.")
            practice = read_journal(path).setup.practice
            return self.at(address_of(files, name)) or self._start(files, name, practice, with_files=False)

    def close(self) -> None:
        for known in self._open.values():
            known.day.close()

    def _start(
        self,
        files: TeamFiles,
        name: str,
        practice: Literal["market", "history"] | None,
        *,
        with_files: bool,
        seed: int = 0,
    ) -> OpenDay:
        path, revision = journal_path(files, name), files.revision if with_files else ""
        day = open_day(
            files.opened.source,
            files.team,
            path,
            brief=files.brief_if_any if with_files else None,
            scouting=files.models.scouting if with_files else None,
            scouting_weight=files.scouting_weight if with_files else None,
            practice=practice,
            seed=seed,
            effort=self._effort,
        )
        address = address_of(files, name)
        replaced, self._open[address] = (
            self._open.get(address),
            OpenDay(day, day_routes(day, f"{files.address}/day"), revision),
        )
        if replaced:
            replaced.day.close()
        return self._open[address]
