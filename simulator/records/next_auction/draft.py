"""The auction that follows another: its date and rules, and the squads and unsold players that carry over."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from simulator.league.auction import GUESSED, Auction, Held, Lot
from simulator.league.errors import UserError
from simulator.league.leagues import IPL
from simulator.league.results import Results
from simulator.league.retention import squads_after
from simulator.league.rules import Rules
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import MISSING, deal
from simulator.records.folders.settings import Settings
from simulator.records.next_auction.caps import with_caps_updated
from simulator.records.past import before

# The IPL's limit rose by this much before each of the mini auctions of 2023, 2024 and 2026.
_YEARLY_RISE_LAKH = 500
# A mega auction comes every third season.
MEGA_CYCLE = 3
# An unattached player of this age is taken to have retired. Of those who were listed, hardly any has been bought.
_RETIRED_AT = 38
_MEGA_RULES = (
    *("mega", "right_to_match", "keep_max", "retain_max", "cards_max"),
    *("capped_slabs_lakh", "uncapped_slab_lakh", "slabs_in_total"),
)


@dataclass(frozen=True)
class Draft:
    """A coming auction, before it is written. `guesses` says which settings are guessed, and how.

    `other_charges` is what each team had been charged that no player accounts for. `released` are the keys of
    those among the `held` who are guessed to be let go, and `release_chances` has everyone's chance. `passed_over` are
    the keys of those whom nobody bought when they were last listed.
    """

    settings: Settings
    codes: tuple[str, ...]
    lots: tuple[Lot, ...]
    held: tuple[Held, ...]
    base_prices: BasePriceGuesser
    other_charges: dict[str, int] = field(default_factory=dict)
    guesses: dict[str, str] = field(default_factory=dict)
    retentions_guessed: bool = False
    released: frozenset[str] = frozenset()
    release_chances: dict[str, float] = field(default_factory=dict)
    passed_over: frozenset[str] = frozenset()

    def purse(self, team: str) -> int:
        """The purse limit less the charges for the players whom the team keeps, in lakh."""
        kept = (held for held in self.held if held.team == team and held.player.key not in self.released)
        charged = sum(held.charge_lakh for held in kept) + self.other_charges.get(team, 0)
        return (self.settings.rules.purse_limit_lakh or 0) - charged


def _purse_plus_charges(auction: Auction) -> dict[str, int]:
    """Each team's purse plus the charges for its held players, in lakh by team code."""
    totals = {team.code: team.purse_lakh for team in auction.teams}
    for held in auction.held:
        totals[held.team] += held.charge_lakh
    return totals


def _purse_limit(auction: Auction) -> int:
    return auction.rules.purse_limit_lakh or max(_purse_plus_charges(auction).values())


def same_league(source: Auction, shipped: Sequence[Auction]) -> list[Auction]:
    """The shipped auctions, if `source` is of their league, with most of the same teams and money of the same order."""
    last = shipped[-1]
    shared_teams = len(set(source.codes) & set(last.codes))
    alike = source.rules.gender == last.rules.gender and 2 * shared_teams > len(last.codes)
    return list(shipped) if alike and 2 * _purse_limit(source) > _purse_limit(last) else []


def mega_is_due(season: int, auctions: Sequence[Auction]) -> bool:
    """Whether this season's auction is a whole number of cycles after the last mega auction among `auctions`."""
    megas = [auction.season for auction in auctions if auction.rules.mega and auction.season < season]
    return bool(megas) and (season - max(megas)) % MEGA_CYCLE == 0


def next_settings(
    source: Auction,
    season: int,
    is_later: bool,
    league: Sequence[Auction],
    mega: bool,
    held_on: date | None,
    purse: int | None,
) -> tuple[Settings, dict[str, str]]:
    """The settings of the auction for `season`, and a remark on each that is a guess, by key.

    Unless it `is_later`, `source` is itself the coming auction. A season's rules are announced months before
    its auction, so those of a shipped season count as known.
    """
    guesses = {}
    announced = next((auction for auction in league if auction.season == season and is_later), None)
    if held_on is None and is_later and not announced:
        held_on, guesses["date"] = date(season - 1, 12, 15), "a guess: most auctions are in mid-December"
    held_on = held_on or (announced or source).date
    if is_later and held_on <= source.date:
        raise UserError(f"The new auction's date, {held_on}, must be after {source.date}. Give it with --date.")

    rules = (announced or source).rules
    limit = _purse_limit(announced or source)
    if is_later and league and source.league is IPL and not announced:
        limit += _YEARLY_RISE_LAKH * max(0, season - source.season)
        guesses["purse_limit_lakh"] = "a guess: the limit has been rising by 5 crore a year"
    if purse is not None:
        limit = purse
        guesses.pop("purse_limit_lakh", None)

    if mega and not rules.mega:
        models = [auction for auction in league if auction.rules.mega and auction.season <= season]
        model = models[-1].rules if models else Rules(mega=True, keep_max=(("total", max(1, rules.squad_max // 4)),))
        guesses["keep_max"] = f"a guess: as in {models[-1].name}" if models else "a guess: a quarter of a squad"
        rules = replace(rules, overseas_fee_cap_lakh=None, **{name: getattr(model, name) for name in _MEGA_RULES})
    elif rules.mega and is_later and not mega:
        rules = replace(rules, **{name: getattr(Rules(), name) for name in _MEGA_RULES})
        # The cap on overseas fees applies at mini auctions only. It is the highest retention slab.
        if any(auction.rules.overseas_fee_cap_lakh for auction in league if auction.season < season):
            cap = max(map(max, source.rules.capped_slabs_lakh), default=None)
            rules, guesses["overseas_fee_cap_lakh"] = replace(rules, overseas_fee_cap_lakh=cap), "the highest slab"
    accelerated = rules.called_in_full is not None
    settings = Settings(held_on, season, replace(rules, purse_limit_lakh=limit), infer_called_in_full=accelerated)
    return settings, guesses


def passed_over(auctions: Iterable[tuple[Auction, Results]]) -> frozenset[str]:
    """The keys of those who went unsold the last time that they were in any of `auctions`, which are oldest first."""
    unsold = frozenset[str]()
    for auction, results in auctions:
        unsold = unsold.union(auction.index_of) - {held.player.key for held in squads_after(auction, results)}
    return unsold


def in_guessed_sets(
    lots: Sequence[Lot], first: Sequence[tuple[str, Sequence[Lot]]] = (), unwanted: Container[str] = ()
) -> tuple[Lot, ...]:
    """The `first` sets, then `lots` divided into sets as the league would, all renumbered and marked as inferred.

    The league lists first those whom the teams ask for. So those whose keys are `unwanted`, and who have had no team
    since, come in later sets than all the rest, and it is marked as a guess that they are listed at all.
    """
    wanted = {lot.player.key for lot in lots if lot.previous_team or lot.player.key not in unwanted}
    sets, rounds = list(first), Counter[str]()
    for is_wanted in (True, False):
        for code, part in deal([lot for lot in lots if (lot.player.key in wanted) == is_wanted]):
            rounds[kind := code.rstrip("0123456789")] += 1
            marked = [replace(lot, inferred=tuple(dict.fromkeys((*lot.inferred, GUESSED)))) for lot in part]
            sets.append((f"{kind}{rounds[kind]}", part if is_wanted else marked))
    dealt = [(number, code, lot) for number, (code, part) in enumerate(sets, 1) for lot in part]
    marks = ("list_no", "set_no", "set_code")
    return tuple(
        replace(lot, list_no=list_no, set_no=number, set_code=code, inferred=(*marks, *lot.inferred))
        for list_no, (number, code, lot) in enumerate(dealt, 1)
    )


def _absent_from(source: Auction, finished: Sequence[tuple[Auction, Results]]) -> list[Lot]:
    """Those who had a contract in the season before `source`, and were neither held nor listed at it."""
    return [
        Lot(MISSING, MISSING, "", held.player, 0)
        for auction, results in finished
        if auction.season == source.season - 1
        for held in squads_after(auction, results)
        if held.player.key not in source.index_of and held.player.capped
    ]


def carry_over(source: Auction, results: Results | None, settings: Settings, league: Sequence[Auction]) -> Draft:
    """A draft with every squad as `source` left it, and a list of the players whom it did not sell.

    With no `results`, nobody is taken to have been bought. Stars who sat out a mini auction return for a mega one.
    """
    earlier = [auction for auction in league if auction.date < source.date]
    finished = [*before(source.date, source.rules.gender).known_to(source).auctions] if earlier else []
    base_prices, is_later = (
        BasePriceGuesser([*earlier, source]),
        results is not None or settings.season != source.season,
    )
    returning = _absent_from(source, finished) if is_later and settings.rules.mega else []
    players = [*source.players, *(lot.player for lot in returning)]
    is_ipl = bool(league) and source.league is IPL
    updated = dict(zip(players, with_caps_updated(players, source, settings, is_ipl), strict=True))

    squads = squads_after(source, results) if results else source.held
    if is_later:
        squads = [replace(old, how="retained") for old in squads]
    held, signed = [replace(old, player=updated[old.player]) for old in squads], {old.player.key for old in squads}
    held.sort(key=lambda entry: (source.codes.index(entry.team), -entry.charge_lakh))
    unsold = []
    for lot in (*returning, *source.lots):
        player = updated[lot.player]
        if player.key not in signed and not (league and (player.age(settings.date) or 0) >= _RETIRED_AT):
            base = lot.base_price_lakh if player.capped == lot.player.capped else 0
            unsold.append(
                Lot(MISSING, MISSING, "", player, base or base_prices.of(player), inferred=("base_price_lakh",))
            )
    unsold.sort(key=lambda lot: -lot.base_price_lakh)
    unwanted = passed_over([*finished, *([(source, results)] if results else [])])
    return Draft(
        settings=settings,
        codes=source.codes,
        lots=in_guessed_sets(unsold, unwanted=unwanted) if is_later else source.lots,
        held=tuple(held),
        base_prices=base_prices,
        other_charges={code: _purse_limit(source) - total for code, total in _purse_plus_charges(source).items()},
        passed_over=unwanted,
    )
