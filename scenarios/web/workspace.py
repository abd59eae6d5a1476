"""The folder that the app works in: the auctions on offer, and each team's brief and scouting table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.money import adopt
from simulator.league.results import Results
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction, open_results
from simulator.records.files.grids import TABLE_SUFFIXES
from simulator.records.files.header import columns_file
from simulator.records.folders.layout import settings_file
from simulator.records.folders.settings import every_shipped_name, locate
from simulator.records.roster import Roster
from simulator.records.shipped import SHIPPED
from simulator.valuation.registry import DEFAULT_MODELS, Models


def revision_of(paths: Iterable[Path]) -> str:
    """A digest of these files' contents. It changes with any edit, whichever program makes it."""
    digest = sha256()
    for path in paths:
        try:
            digest.update(sha256(path.read_bytes()).digest())
        except OSError:
            digest.update(b"absent")
    return digest.hexdigest()[:16]


def _files_of(source: str | Path) -> tuple[Path, ...]:
    """The files of a user's auction folder. A shipped auction never changes, so it has none to watch."""
    found = source.glob("*.*") if isinstance(source, Path) else ()
    return tuple(sorted(path for path in found if path.suffix.lower() in (".toml", *TABLE_SUFFIXES)))


def _plain(name: str) -> str:
    """A name that is safe in an address and as part of a file's name."""
    return re.sub(r"[^\w.-]+", "-", name).strip(".-") or "auction"


@dataclass(frozen=True)
class OpenedAuction:
    """An auction as the app knows it. `name` is its part of an address, and `source` is what a study is given."""

    name: str
    source: str | Path
    auction: Auction
    revision: str

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.auction)

    @cached_property
    def written_names(self) -> list[str]:
        """Each player as a file or a command should name him: with his number or key only if he has a namesake."""

        def written(index: int, name: str) -> str:
            if self.roster.matches(name) == [index]:
                return name
            return f"{name} ({handle})" if (handle := self.roster.handle(index)).startswith("#") else handle

        return [written(index, player.name) for index, player in enumerate(self.auction.players)]

    @cached_property
    def results(self) -> Results | None:
        return open_results(self.source)


@dataclass(frozen=True)
class TeamFiles:
    """One team at one auction, with the files that hold its own views. Neither file need exist yet."""

    opened: OpenedAuction
    team: str
    folder: Path
    brief: Path
    scouting: Path
    scouting_weight: float

    @property
    def auction(self) -> Auction:
        return self.opened.auction

    @property
    def address(self) -> str:
        return f"/{self.opened.name}/{_plain(self.team)}"

    @property
    def stem(self) -> str:
        """How the names of its files begin, as in `csk-2025`."""
        return _stem(self.opened, self.team)

    @property
    def brief_if_any(self) -> Path | None:
        return self.brief if self.brief.exists() else None

    @property
    def models(self) -> Models:
        return Models(scouting=self.scouting if self.scouting.exists() else None, scouting_weight=self.scouting_weight)

    @property
    def board_inputs(self) -> tuple[Path, ...]:
        """The files on which the players' values depend."""
        return (*_files_of(self.opened.source), self.scouting, columns_file(self.scouting))

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (*self.board_inputs, self.brief)

    @property
    def revision(self) -> str:
        return revision_of(self.inputs)

    def index_of(self, key: str) -> int:
        """The index in `auction.players` of the player whose key the browser sent."""
        if key not in self.auction.index_of:
            raise UserError(f"No player in this auction has the key {key!r}.")
        return self.auction.index_of[key]

    def written_name(self, index: int) -> str:
        return self.opened.written_names[index]


def _stem(opened: OpenedAuction, team: str) -> str:
    return f"{_plain(team).lower()}-{opened.name}"


@dataclass
class Workspace:
    """What `warroom open` was started with. `brief` and `scouting` are for `auction` and `team`, as far as given.

    The browser can only choose among `sources`, so no path ever comes from it.
    """

    folder: Path
    auction: str | None = None
    team: str | None = None
    brief: Path | None = None
    scouting: Path | None = None
    scouting_weight: float = DEFAULT_MODELS.scouting_weight
    _named: dict[str, str | Path] = field(default_factory=dict)
    _opened: dict[str, OpenedAuction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.auction is not None:
            path = locate(self.auction, self.folder)
            self.auction = path.name if path.parent == SHIPPED else self._name_of(path)
            self._named[self.auction] = path.name if path.parent == SHIPPED else path
            opened = self.open(self.auction)
            self.team = self.team and find_team(opened.auction, self.team)

    def _name_of(self, path: Path) -> str:
        name = _plain(path.resolve().name)
        return f"{name}-own" if name.lower() in (*every_shipped_name(), "static") else name

    @property
    def sources(self) -> dict[str, str | Path]:
        """Each auction on offer by name: the shipped ones, those in the folder, and the one that was asked for."""
        own = {self._name_of(path): path for path in sorted(self.folder.iterdir()) if _holds_an_auction(path)}
        shipped = {name: name for name in every_shipped_name() if locate(name, self.folder).parent == SHIPPED}
        return {**shipped, **own, **self._named}

    def open(self, name: str) -> OpenedAuction:
        """The auction of that name, read again only if its folder has changed."""
        known = self._opened.get(name)
        if known is None or known.revision != revision_of(_files_of(known.source)):
            if name not in (sources := self.sources):
                raise unknown_name_error("auction", name, sources)
            revision = revision_of(_files_of(sources[name]))
            known = self._opened[name] = OpenedAuction(name, sources[name], open_auction(sources[name]), revision)
        adopt(known.auction.money)
        return known

    def team_files(self, auction: str, team: str) -> TeamFiles:
        opened = self.open(auction)
        code = {_plain(code): code for code in opened.auction.codes}.get(team) or find_team(opened.auction, team)
        is_named = self.auction in (None, auction) and (self.team is None or self._is_team(opened, code))
        stem = _stem(opened, code)
        brief = (is_named and self.brief) or self.folder / f"{stem}-brief.toml"
        scouting = (is_named and self.scouting) or self.folder / f"{stem}-scouting.csv"
        # An upload keeps its own format, and so its ending.
        forms = (scouting, *map(scouting.with_suffix, TABLE_SUFFIXES))
        scouting = next((path for path in forms if path.exists()), scouting)
        return TeamFiles(opened, code, self.folder, brief, scouting, self.scouting_weight)

    def _is_team(self, opened: OpenedAuction, code: str) -> bool:
        try:
            return find_team(opened.auction, self.team or "") == code
        except UserError:
            return False


def _holds_an_auction(path: Path) -> bool:
    try:
        return path.is_dir() and not path.name.startswith(".") and settings_file(path) is not None
    except OSError:
        return False
