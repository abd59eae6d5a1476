"""What held players take from a purse, which under retention slabs can be more than their fees."""

from collections.abc import Mapping, Sequence

from simulator.league.auction import Held
from simulator.league.rules import Rules


def slab_charges(rules: Rules, squad: Sequence[Held]) -> list[int]:
    """What each of one team's retained players is charged before a mega auction: the dearest take the top slabs."""
    charges = [held.fee_lakh if held.player.capped else max(held.fee_lakh, rules.uncapped_slab_lakh) for held in squad]
    capped = sorted((i for i, held in enumerate(squad) if held.player.capped), key=lambda i: -squad[i].fee_lakh)
    if not 0 < len(capped) <= len(rules.capped_slabs_lakh):
        return charges
    slabs = sorted(rules.capped_slabs_lakh[len(capped) - 1], reverse=True)
    fees = [charges[i] for i in capped]
    short = sum(slabs) - sum(fees) if rules.slabs_in_total else None
    for i, charge in zip(capped, _raise_towards(fees, slabs, short), strict=True):
        charges[i] = charge
    return charges


def _raise_towards(fees: Sequence[int], claims: Sequence[int], spare: int | None) -> list[int]:
    """Each fee raised to its claim, in turn, until `spare` is used up."""
    charges = []
    for fee, claim in zip(fees, [*claims, *fees[len(claims) :]], strict=False):
        extra = max(0, claim - fee if spare is None else min(claim - fee, spare))
        spare = None if spare is None else spare - extra
        charges.append(fee + extra)
    return charges


def infer_charges(rules: Rules, squad: Sequence[Held], purse: int | None, earlier: Mapping[str, Held]) -> list[int]:
    """Charges for a squad of which only the fees are known.

    They come from the slabs, or from what each player was charged at the `earlier` auction, as far as the purse bears
    them out.
    """
    fees = [held.fee_lakh for held in squad]
    spare = None if purse is None or rules.purse_limit_lakh is None else rules.purse_limit_lakh - purse - sum(fees)
    if rules.mega:
        return _raise_towards(fees, slab_charges(rules, squad), spare)
    before = [earlier.get(held.player.key, held) for held in squad]
    # With no purse to check against, only an unchanged contract keeps its charge.
    claims = [
        old.charge_lakh if spare is not None or (old.team, old.fee_lakh) == (held.team, held.fee_lakh) else 0
        for held, old in zip(squad, before, strict=True)
    ]
    return _raise_towards(fees, claims, spare)
