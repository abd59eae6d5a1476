"""The lists that a user chooses from, and reading the choices back. Only a value that was offered reaches a study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from scenarios.live.web import player_groups
from scenarios.web.workspace import TeamFiles
from simulator.league.auction import Auction
from simulator.league.errors import unknown_name_error
from simulator.league.ladder import Ladder
from simulator.league.money import crore

# No player has cost a third of a purse.
_DEAREST_SHARE = 1 / 3


@dataclass(frozen=True)
class Select:
    """A list to choose from. `groups` has the words for each value, under headings that may be empty."""

    name: str
    label: str
    groups: Mapping[str, Mapping[str, str]]
    blank: str = "Any"

    @classmethod
    def of(cls, name: str, label: str, options: Mapping[str, str] | Iterable[object], blank: str = "Any") -> "Select":
        if not isinstance(options, Mapping):
            options = {str(value): str(value)[:1].upper() + str(value)[1:] for value in options}
        return cls(name, label, {"": options}, blank)

    def words_for(self, value: str) -> str:
        offered = {key: words for group in self.groups.values() for key, words in group.items()}
        if value not in offered:
            raise unknown_name_error("choice", value[:80], offered)
        return offered[value]


@dataclass(frozen=True)
class Addition:
    """Something of which a user may add several, such as a change in a what-if. `sentence` takes its parts in order."""

    name: str
    label: str
    sentence: str
    parts: Sequence[Select]


@dataclass(frozen=True)
class Added:
    name: str
    parts: tuple[str, ...]
    words: str


@dataclass(frozen=True)
class Choices:
    """What the address asks for. Each addition is `add=NAME`, and then a `part=VALUE` for each of its parts."""

    selected: dict[str, str] = field(default_factory=dict)
    added: tuple[Added, ...] = ()

    @classmethod
    def read(cls, query: QueryParams, selects: Sequence[Select], additions: Sequence[Addition]) -> "Choices":
        selected = {select.name: query[select.name] for select in selects if query.get(select.name)}
        for select in selects:
            if select.name in selected:
                select.words_for(selected[select.name])
        kinds, parts, added = {kind.name: kind for kind in additions}, iter(query.getlist("part")), []
        for name in query.getlist("add"):
            if name not in kinds:
                raise unknown_name_error("change", name[:80], kinds)
            values = (*islice(parts, count := len(kinds[name].parts)), *[""] * count)[:count]
            words = map(Select.words_for, kinds[name].parts, values)
            added.append(Added(name, values, kinds[name].sentence.format(*words)))
        return cls(selected, tuple(dict.fromkeys(added)))

    def parts_of(self, name: str) -> list[tuple[str, ...]]:
        return [added.parts for added in self.added if added.name == name]

    def firsts_of(self, name: str) -> list[str]:
        return [parts[0] for parts in self.parts_of(name)]

    def as_options(self) -> dict[str, list[str]]:
        """The additions as a command's options, such as `{"sale": ["CSK=KL Rahul@18 cr"]}`."""
        forms = {1: "{}", 2: "{}={}", 3: "{}={}@{}"}
        names = dict.fromkeys(added.name for added in self.added)
        return {name: [forms[len(parts)].format(*parts) for parts in self.parts_of(name)] for name in names}

    @property
    def added_pairs(self) -> list[tuple[str, str]]:
        return [pair for one in self.added for pair in (("add", one.name), *(("part", part) for part in one.parts))]

    @property
    def query(self) -> str:
        return urlencode([*self.selected.items(), *self.added_pairs])

    def without(self, unwanted: Added) -> "Choices":
        return Choices(self.selected, tuple(added for added in self.added if added != unwanted))


def player_select(
    files: TeamFiles,
    among: Iterable[int] | None = None,
    label: str = "Player",
    name: str = "part",
    blank: str = "Choose…",
) -> Select:
    """These players, or all, by set and by team. Each value is his name as a command would give it."""
    auction = files.auction
    wanted = set(range(len(auction.players)) if among is None else among)
    groups = {
        heading: {files.written_name(at): one.name for one in players if (at := auction.index_of[one.key]) in wanted}
        for heading, players in player_groups(auction).items()
    }
    return Select(name, label, {heading: group for heading, group in groups.items() if group}, blank)


def largest_purse(auction: Auction) -> int:
    return auction.rules.purse_limit_lakh or max(team.purse_lakh for team in auction.teams)


def prices(auction: Auction, least_lakh: int = 0) -> list[str]:
    """The prices on the auction's ladder, as they would be typed."""
    rungs = Ladder(auction.rules.increments_lakh).rungs(round(largest_purse(auction) * _DEAREST_SHARE)).tolist()
    least_lakh = max(least_lakh, auction.lowest_base)
    return [crore(lakh) for lakh in rungs if lakh >= least_lakh]


def price_select(auction: Auction, label: str = "Price") -> Select:
    return Select.of("part", label, prices(auction), "Choose…")
