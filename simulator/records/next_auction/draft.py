"""The auction that follows another: its date and rules, and the squads and unsold players that carry over."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from simulator.league.auction import Auction, Held, Lot
from simulator.league.errors import UserError
from simulator.league.results import Results
from simulator.league.retention import squads_after
from simulator.league.rules import Rules
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import MISSING, deal
from simulator.records.folders.settings import Settings, season_of
from simulator.records.next_auction.caps import with_new_caps

# The IPL's limit rose by this much before each of the mini auctions of 2023, 2024 and 2026.
_YEARLY_RISE_LAKH = 500
_MEGA_RULES = (
    *("mega", "right_to_match", "keep_max", "retain_max", "cards_max"),
    *("capped_slabs_lakh", "uncapped_slab_lakh", "slabs_in_total"),
)


@dataclass(frozen=True)
class Draft:
    """A coming auction, before it is written. `guesses` says which settings are guessed, and how.

    `other_charges` is what each team had been charged that no player accounts for. `released` are the keys of
    those among the `held` who are guessed to be let go.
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
    """The shipped auctions, if `source` is of their league: men, most of the same teams and money of the same order."""
    last = shipped[-1]
    shared_teams = len(set(source.codes) & set(last.codes))
    alike = source.rules.gender == last.rules.gender and 2 * shared_teams > len(last.codes)
    return list(shipped) if alike and 2 * _purse_limit(source) > _purse_limit(last) else []


def next_settings(
    source: Auction, finished: bool, league: Sequence[Auction], mega: bool, held_on: date | None, purse: int | None
) -> tuple[Settings, dict[str, str]]:
    """The next auction's settings, and a remark on each that is a guess, by key.

    A source that is not `finished` is itself the coming auction. A season's rules are announced months before its
    auction, so those of a shipped season count as known.
    """
    guesses = {}
    season = source.season + 1 if finished else source.season
    if held_on:
        season = season_of(held_on)
    announced = next((auction for auction in league if auction.season == season and finished), None)
    if held_on is None and finished and not announced:
        held_on, guesses["date"] = date(season - 1, 12, 15), "a guess: most auctions are in mid-December"
    held_on = held_on or (announced or source).date
    if finished and held_on <= source.date:
        raise UserError(f"The new auction's date, {held_on}, must be after {source.date}. Give it with --date.")

    rules = (announced or source).rules
    limit = _purse_limit(announced or source)
    if finished and league and not announced:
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
    elif rules.mega and finished and not mega:
        rules = replace(rules, **{name: getattr(Rules(), name) for name in _MEGA_RULES})
    accelerated = rules.called_in_full is not None
    settings = Settings(held_on, season, replace(rules, purse_limit_lakh=limit), infer_called_in_full=accelerated)
    return settings, guesses


def in_guessed_sets(lots: Sequence[Lot], first: Sequence[tuple[str, Sequence[Lot]]] = ()) -> tuple[Lot, ...]:
    """The `first` sets, then `lots` divided into sets as the league would, all renumbered and marked as inferred."""
    dealt = [(number, code, lot) for number, (code, part) in enumerate([*first, *deal(lots)], 1) for lot in part]
    marks = ("list_no", "set_no", "set_code")
    return tuple(
        replace(lot, list_no=list_no, set_no=number, set_code=code, inferred=(*marks, *lot.inferred))
        for list_no, (number, code, lot) in enumerate(dealt, 1)
    )


def carry_over(source: Auction, results: Results | None, settings: Settings, history: Sequence[Auction]) -> Draft:
    """A draft with every squad as `source` left it, and a list of the players whom it did not sell."""
    updated = dict(zip(source.players, with_new_caps(source.players, source, settings.date), strict=True))
    base_prices = BasePriceGuesser([*(auction for auction in history if auction.date < source.date), source])

    squads = squads_after(source, results) if results else source.held
    held, signed = [replace(old, player=updated[old.player]) for old in squads], {old.player.key for old in squads}
    unsold = []
    for lot in source.lots:
        if lot.player.key not in signed:
            player = updated[lot.player]
            base = base_prices.of(player) if player.capped != lot.player.capped else lot.base_price_lakh
            unsold.append(Lot(MISSING, MISSING, "", player, base, inferred=("base_price_lakh",)))
    held.sort(key=lambda entry: (source.codes.index(entry.team), -entry.charge_lakh))

    unsold.sort(key=lambda lot: -lot.base_price_lakh)
    return Draft(
        settings=settings,
        codes=source.codes,
        lots=in_guessed_sets(unsold) if results else source.lots,
        held=tuple(held),
        base_prices=base_prices,
        other_charges={code: _purse_limit(source) - total for code, total in _purse_plus_charges(source).items()},
    )
