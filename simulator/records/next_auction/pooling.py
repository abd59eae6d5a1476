"""A mega auction before anything is announced: guessed retentions, base prices and sets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.retention import exceeded, retention_limits, slab_charges, squads_by_team
from simulator.league.rules import Rules
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import MISSING
from simulator.records.next_auction.draft import Draft, in_guessed_sets

# A team keeps a player who is worth at least this share of what he adds to its charges. Once the list is out, a player
# who is not on it was probably kept, so the share is lower. Both were chosen on 2022, where 0.5
# to 0.6 fit alike; 0.6 keeps about as many players as 2025 did.
_WORTH_KEEPING, _WORTH_KEEPING_UNLISTED = 0.6, 0.3
# As in 2025; 2018 had two sets of eight and 2022 one of ten.
_MARQUEE_SETS, _MARQUEE_SIZE = 2, 6


def as_lot(held: Held, base_prices: BasePriceGuesser) -> Lot:
    """A held player as he would be listed, in no set yet."""
    base = base_prices.of(held.player, held.charge_lakh)
    return Lot(MISSING, MISSING, "", held.player, base, held.team, last_fee_lakh=held.charge_lakh)


def everyone_listed(draft: Draft) -> Auction:
    """The auction if nobody were kept, from which a price model can tell what each player is worth."""
    lots = [as_lot(held, draft.base_prices) for held in sorted(draft.held, key=lambda held: -held.charge_lakh)] + list(
        draft.lots
    )
    settings = draft.settings
    teams = tuple(Team(code, settings.rules.purse_limit_lakh or 0) for code in draft.codes)
    rules = replace(settings.rules, called_in_full=None)
    return Auction(
        "pool", settings.date, settings.season, rules, teams, in_guessed_sets(lots, unwanted=draft.passed_over)
    )


def _kept(rules: Rules, squad: Sequence[Held], worth: Mapping[str, float], share: float) -> list[Held]:
    """A greedy choice, the most valuable first, of the players worth their slabs, within the retention limits."""
    kept: list[Held] = []
    has_slabs = bool(rules.capped_slabs_lakh)
    for held in sorted(squad, key=lambda held: -worth[held.player.key]):
        # A slab replaces the old fee. Without slabs the old contract runs on.
        trial = [*kept, replace(held, fee_lakh=0) if has_slabs else held]
        charged = sum(slab_charges(rules, trial))
        added = charged - sum(slab_charges(rules, kept))
        within = not exceeded(retention_limits(rules), trial)
        # The fee is the slab, so it cannot be guessed for more capped players than there are slabs.
        within &= not has_slabs or sum(contract.player.capped for contract in trial) <= len(rules.capped_slabs_lakh)
        if within and charged < (rules.purse_limit_lakh or 0) and worth[held.player.key] >= share * added:
            kept = trial
    charges = slab_charges(rules, kept)
    return [replace(held, fee_lakh=charge, charge_lakh=charge) for held, charge in zip(kept, charges, strict=True)]


def guess_retentions(draft: Draft, worth: Mapping[str, float], listed: bool) -> Draft:
    """The draft with only the likely retentions held. `worth` is lakh by key; `listed` is whether the list is out."""
    share = _WORTH_KEEPING_UNLISTED if listed else _WORTH_KEEPING
    squads = squads_by_team(draft.held)
    kept = tuple(held for code in draft.codes for held in _kept(draft.settings.rules, squads[code], worth, share))
    return replace(draft, held=kept, other_charges={}, retentions_guessed=True)


def guess_list(draft: Draft, pool: Auction, worth: Mapping[str, float]) -> Draft:
    """The draft with a list of everyone in the `pool` who is not kept, the best in the earliest sets."""
    kept = {held.player.key for held in draft.held}
    lots = [
        replace(
            lot, base_price_lakh=draft.base_prices.of(lot.player, worth[lot.player.key]), inferred=("base_price_lakh",)
        )
        for lot in sorted(pool.lots, key=lambda lot: -worth[lot.player.key])
        if lot.player.key not in kept
    ]
    stars = [lot for lot in lots if lot.player.capped and lot.player.key not in draft.passed_over][
        : _MARQUEE_SETS * _MARQUEE_SIZE
    ]
    marquee = [(f"M{n + 1}", stars[n * _MARQUEE_SIZE : (n + 1) * _MARQUEE_SIZE]) for n in range(_MARQUEE_SETS)]
    rest = [lot for lot in lots if lot not in stars]
    return replace(draft, lots=in_guessed_sets(rest, marquee, draft.passed_over))
