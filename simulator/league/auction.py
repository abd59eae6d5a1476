"""An auction before it starts: everything that is public before the first lot, and no result."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.league.leagues import LEAGUE_OF_GENDER, League
from simulator.league.money import MONEYS, Money
from simulator.league.players import Player
from simulator.league.results import Sale
from simulator.league.rules import Rules

# In `Lot.inferred`: it is a guess that he is on the list at all.
GUESSED = "listed"


@dataclass(frozen=True, slots=True)
class Lot:
    """A player on the auction list.

    `rtm_team` may use a right-to-match card on him. `inferred` names the fields that the list did not give, such as
    `list_no` or `set_no`. `last_fee_lakh` is what he cost `previous_team` last season, if the list says. `p_listed` is
    under 1 only if that team may yet keep him at that cost: see `with_releases_drawn`.
    """

    list_no: int
    set_no: int
    set_code: str
    player: Player
    base_price_lakh: int
    previous_team: str | None = None
    rtm_team: str | None = None
    inferred: tuple[str, ...] = ()
    last_fee_lakh: int = 0
    p_listed: float = 1.0


@dataclass(frozen=True, slots=True)
class Held:
    """A player in a squad before the auction. The charge to the purse can be more than his fee."""

    team: str
    player: Player
    fee_lakh: int = 0
    charge_lakh: int = 0
    how: str = "retained"


@dataclass(frozen=True, slots=True)
class Team:
    """A franchise, with the purse and the right-to-match cards that it starts the auction with."""

    code: str
    purse_lakh: int
    rtm_cards: int = 0


@dataclass(frozen=True)
class Auction:
    """The rules, teams, list and held players of one auction.

    `lots` are in order of set, then list number. `season` is the year of the tournament that it buys for.
    `release_chances` has the key and chance of each player whose release, or whose staying, is only a guess.
    """

    name: str
    date: date
    season: int
    rules: Rules
    teams: tuple[Team, ...]
    lots: tuple[Lot, ...]
    held: tuple[Held, ...] = ()
    release_chances: tuple[tuple[str, float], ...] = ()

    @property
    def league(self) -> League:
        return LEAGUE_OF_GENDER[self.rules.gender]

    @property
    def money(self) -> Money:
        return MONEYS[self.rules.money]

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """The listed players, then the held ones. Every per-player array follows this order."""
        return tuple(entry.player for entries in (self.lots, self.held) for entry in entries)

    @cached_property
    def codes(self) -> tuple[str, ...]:
        """Team codes. Every per-team array follows this order."""
        return tuple(team.code for team in self.teams)

    @cached_property
    def index_of(self) -> dict[str, int]:
        """A player's index in `players`, by his key. For a listed player it is also his index in `lots`."""
        return {player.key: index for index, player in enumerate(self.players)}

    @cached_property
    def lots_called_in_full(self) -> int:
        """How many lots come before the accelerated round, which starts with a whole set."""
        last = self.rules.called_in_full
        sets = [lot.set_no for lot in self.lots if last is None or lot.list_no <= last]
        last_set = max(sets, default=-1)
        return sum(lot.set_no <= last_set for lot in self.lots)

    @property
    def base_prices(self) -> Ints:
        """(lots,) lakh."""
        return np.array([lot.base_price_lakh for lot in self.lots], dtype=np.int64)

    @property
    def purses(self) -> Ints:
        """(teams,) lakh."""
        return np.array([team.purse_lakh for team in self.teams], dtype=np.int64)

    @property
    def fees(self) -> Ints:
        """(held,) lakh; 0 where a fee is not known."""
        return np.array([held.fee_lakh for held in self.held], dtype=np.int64)

    @property
    def cricsheet_ids(self) -> list[str | None]:
        """The id of each of `players`, or None if he is linked to no record."""
        return [player.cricsheet_id for player in self.players]

    @property
    def p_listed(self) -> Floats:
        """(lots,) the chance that each comes to the auction at all."""
        return np.array([lot.p_listed for lot in self.lots], dtype=np.float64)

    @property
    def expected_kept_lakh(self) -> Floats:
        """(teams,) how much of each purse is expected to go on listed players who turn out not to be released."""
        lakh = dict.fromkeys(self.codes, 0.0)
        for lot in self.lots:
            if lot.p_listed < 1 and lot.previous_team:
                lakh[lot.previous_team] += (1 - lot.p_listed) * lot.last_fee_lakh
        return np.array(list(lakh.values()))

    def with_settled(self, keys: Container[str]) -> "Auction":
        """The auction with no release in doubt for these players, who are listed or held as it is written."""
        return replace(self, release_chances=tuple(pair for pair in self.release_chances if pair[0] not in keys))

    @property
    def lowest_base(self) -> int:
        """Lakh that a team must keep for each squad slot that it has to fill; 0 for an empty list."""
        return min((lot.base_price_lakh for lot in self.lots), default=0)

    @property
    def held_by(self) -> Counter[str]:
        """How many players each team holds, by its code."""
        return Counter(held.team for held in self.held)

    @property
    def overseas_held_by(self) -> Counter[str]:
        return Counter(held.team for held in self.held if held.player.overseas)

    def with_players(self, changed: Callable[[Player], Player]) -> "Auction":
        """The same auction, with every listed and held player passed through `changed`."""
        lots = tuple(replace(lot, player=changed(lot.player)) for lot in self.lots)
        return replace(self, lots=lots, held=tuple(replace(held, player=changed(held.player)) for held in self.held))

    def player(self, key: str) -> Player:
        return self.players[self.index_of[key]]

    def lot(self, key: str) -> Lot:
        return self.lots[self.index_of[key]]

    def held_at(self, index: int) -> Held | None:
        """The contract of the player at this index in `players`; None if he is listed."""
        return self.held[index - len(self.lots)] if index >= len(self.lots) else None

    def contract(self, sale: Sale) -> Held:
        """The contract from a sale. The purse is charged the whole price, even if an overseas fee is capped."""
        player = self.player(sale.player)
        cap = self.rules.overseas_fee_cap_lakh if player.overseas else None
        return Held(sale.team, player, min(sale.price_lakh, cap or sale.price_lakh), sale.price_lakh)

    def squad(self, team: str) -> list[int]:
        """The indices in `players` of those whom a team holds."""
        return [len(self.lots) + index for index, held in enumerate(self.held) if held.team == team]
