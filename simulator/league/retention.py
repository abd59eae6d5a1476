"""The retention rules: what held players are charged, whom a team may keep, and the right-to-match cards left to it.

Retention slabs are charged in `slab_charges`. The figures of each auction are fields of `Rules`. Money is in lakh.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.money import crore
from simulator.league.players import Player
from simulator.league.results import Results
from simulator.league.rules import KEEP_GROUPS, Rules

# By the name of a rule: which of the `KEEP_GROUPS` it limits, and the most players of that group that it allows.
Limits = dict[str, tuple[str, int]]
_GROUP_WORDS = {"total": "players", "capped_home": "capped home players"}


def slab_charges(rules: Rules, squad: Sequence[Held]) -> list[int]:
    """What each of one team's retained players takes from its purse before a mega auction: his fee or his slab.

    The best-paid capped players take the highest slabs. Where the slabs apply in total, fees are raised only until
    their sum reaches that of the slabs.
    """
    charged = [held.fee_lakh if held.player.capped else max(held.fee_lakh, rules.uncapped_slab_lakh) for held in squad]
    capped = sorted((i for i, held in enumerate(squad) if held.player.capped), key=lambda i: -squad[i].fee_lakh)
    if not 0 < len(capped) <= len(rules.capped_slabs_lakh):
        return charged
    slabs = sorted(rules.capped_slabs_lakh[len(capped) - 1], reverse=True)
    fees = [charged[i] for i in capped]
    shortfall = sum(slabs) - sum(fees) if rules.slabs_in_total else None
    for i, charge in zip(capped, _raise_towards(fees, slabs, shortfall), strict=True):
        charged[i] = charge
    return charged


def _raise_towards(fees: Sequence[int], targets: Sequence[int], budget: int | None) -> list[int]:
    """Each fee raised to its target, in turn, until the rises add up to `budget`. None sets no limit."""
    raised = []
    for fee, target in zip(fees, targets, strict=True):
        rise = max(0, target - fee if budget is None else min(target - fee, budget))
        budget = None if budget is None else budget - rise
        raised.append(fee + rise)
    return raised


def charges(rules: Rules, squad: Sequence[Held]) -> list[int]:
    """What each of one team's players is charged: by the slabs if the auction has any, and else by his contract."""
    return slab_charges(rules, squad) if rules.capped_slabs_lakh else [held.charge_lakh for held in squad]


def infer_charges(rules: Rules, squad: Sequence[Held], purse: int | None, earlier: Mapping[str, Held]) -> list[int]:
    """Charges for a squad of which only the fees are known.

    They come from the slabs, or from each player's `earlier` contract (by key), but add up to no more than the gap
    between the purse limit and the team's `purse`.
    """
    fees = [held.fee_lakh for held in squad]
    gap = None if purse is None or rules.purse_limit_lakh is None else rules.purse_limit_lakh - purse - sum(fees)
    if rules.mega:
        return _raise_towards(fees, slab_charges(rules, squad), gap)
    before = [earlier.get(held.player.key, held) for held in squad]
    # With no purse to check against, only an unchanged contract keeps its charge.
    targets = [
        old.charge_lakh if gap is not None or (old.team, old.fee_lakh) == (held.team, held.fee_lakh) else 0
        for held, old in zip(squad, before, strict=True)
    ]
    return _raise_towards(fees, targets, gap)


def lowest_slab(rules: Rules, player: Player) -> int:
    """The least that retaining this player can cost, at an auction with slabs."""
    return min(map(min, rules.capped_slabs_lakh)) if player.capped else rules.uncapped_slab_lakh


def last_team(lot: Lot) -> str | None:
    """The team that may retain a listed player. In 2018 that was not always the one that he last played for."""
    return lot.rtm_team or lot.previous_team


def squads_after(auction: Auction, results: Results) -> list[Held]:
    """Every contract when the auction ended, from which the next season's players are retained."""
    sales = sorted(results.sales, key=lambda sale: auction.index_of[sale.player])
    return [*(replace(held, how="retained") for held in auction.held), *map(auction.contract, sales)]


def squads_by_team(contracts: Iterable[Held]) -> dict[str, list[Held]]:
    """Contracts by team code. A team that holds nobody has an empty list."""
    squads = defaultdict(list)
    for held in contracts:
        squads[held.team].append(held)
    return squads


def squad_limits(rules: Rules) -> Limits:
    """The limits on any squad."""
    return {"squad_max": ("total", rules.squad_max), "overseas_max": ("overseas", rules.overseas_max)}


def keep_limits(rules: Rules) -> Limits:
    """The limits on players kept by retention and right to match together."""
    return {f"keep_max.{group}": (group, most) for group, most in rules.keep_max}


def retention_limits(rules: Rules) -> Limits:
    """The limits on players kept before the auction. The slabs limit capped players, unless `keep_max` does."""
    limits = {} if rules.retain_max is None else {"retain_max": ("total", rules.retain_max)}
    limits |= keep_limits(rules)
    if rules.capped_slabs_lakh and "keep_max.capped" not in limits:
        limits["capped_slabs_lakh"] = ("capped", len(rules.capped_slabs_lakh))
    return limits


def exceeded(limits: Limits, squad: Sequence[Held]) -> list[tuple[str, str, int]]:
    """For each limit that a squad is over: the rule's name, what the squad has ("9 overseas players") and the limit."""
    return [
        (rule, f"{count} {_GROUP_WORDS.get(group, f'{group} players')}", most)
        for rule, (group, most) in limits.items()
        if (count := sum(KEEP_GROUPS[group](held.player) for held in squad)) > most
    ]


def broken_rules(rules: Rules, team: Team, squad: Sequence[Held], lowest_base: int) -> dict[str, str]:
    """A sentence for each rule that a team would break by starting with this squad, by the name of the rule."""
    broken = {
        rule: f"{team.code} would hold {players}, and {rule} allows {most}."
        for rule, players, most in exceeded(squad_limits(rules) | retention_limits(rules), squad)
    }
    if team.purse_lakh < 0:
        broken["purse"] = f"{team.code} would be {crore(-team.purse_lakh)} over its purse."
    elif team.purse_lakh < (short := rules.squad_min - len(squad)) * lowest_base:
        broken["squad_min"] = (
            f"{team.code} would have {crore(team.purse_lakh)}, and needs {crore(short * lowest_base)} to buy the "
            f"{short} players that bring it to squad_min ({rules.squad_min})."
        )
    return broken


def newly_broken(old: Auction, new: Auction) -> list[str]:
    """A sentence for each rule that a team breaks in `new` and did not break in `old`."""

    def broken(auction: Auction) -> dict[tuple[str, str], str]:
        lowest, squads = auction.lowest_base, squads_by_team(auction.held)
        found = {team.code: broken_rules(auction.rules, team, squads[team.code], lowest) for team in auction.teams}
        return {(code, rule): sentence for code, rules in found.items() for rule, sentence in rules.items()}

    before = broken(old)
    return [sentence for team_and_rule, sentence in broken(new).items() if team_and_rule not in before]


def cards_left(rules: Rules, retained: int) -> int:
    """The right-to-match cards of a team that has retained so many players: one for each that it may still keep."""
    if rules.right_to_match == "none":
        return 0
    total = dict(rules.keep_max).get("total")
    limits = [most for most in (rules.cards_max, None if total is None else total - retained) if most is not None]
    return max(0, min(limits, default=0))


def adjusted_team(team: Team, old_rules: Rules, old_squad: Sequence[Held], rules: Rules, squad: Sequence[Held]) -> Team:
    """A team's purse and cards after a change of rules or squad.

    Both move by the difference that the change makes, so any part of them that the rules do not explain is kept.
    """
    limit, old_limit = rules.purse_limit_lakh, old_rules.purse_limit_lakh
    rise = limit - old_limit if limit and old_limit else 0
    purse = team.purse_lakh + rise + sum(charges(old_rules, old_squad)) - sum(charges(rules, squad))
    if rules.right_to_match == "none":
        return Team(team.code, purse)
    cards = 0 if old_rules.right_to_match == "none" else team.rtm_cards
    return Team(team.code, purse, max(0, cards + cards_left(rules, len(squad)) - cards_left(old_rules, len(old_squad))))


def with_adjusted_teams(old: Auction, new: Auction) -> Auction:
    """`new`, which has other squads or rules than `old`, with the charges, purses and cards that follow from them."""
    before, after = squads_by_team(old.held), squads_by_team(new.held)
    teams = tuple(adjusted_team(team, old.rules, before[team.code], new.rules, after[team.code]) for team in old.teams)
    charged = {
        held.player.key: charge
        for code, squad in after.items()
        if (squad, charges(new.rules, squad)) != (before[code], charges(old.rules, before[code]))
        for held, charge in zip(squad, charges(new.rules, squad), strict=True)
    }
    held = tuple(replace(entry, charge_lakh=charged.get(entry.player.key, entry.charge_lakh)) for entry in new.held)
    return with_new_rtm_rights(old, replace(new, teams=teams, held=held))


def with_new_rtm_rights(old: Auction, new: Auction) -> Auction:
    """`new`, with a right to match on each former player whom his team could not have matched in `old` and now can."""
    if new.rules.right_to_match == "none":
        return new

    def matchable(auction: Auction) -> set[str]:
        """Keys of those in `new` without the right, for whom their last team has a card and room in `auction`."""
        squads, limits = squads_by_team(auction.held), keep_limits(auction.rules)
        with_cards = {team.code for team in auction.teams if team.rtm_cards}
        listed = {lot.player.key for lot in auction.lots}
        return {
            lot.player.key
            for lot in new.lots
            if (team := lot.previous_team) in with_cards
            and lot.rtm_team != last_team(lot)
            and lot.player.key in listed
            and not exceeded(limits, [*squads[team], Held(team, lot.player)])
        }

    gained = matchable(new) - matchable(old)
    lots = (replace(lot, rtm_team=last_team(lot)) if lot.player.key in gained else lot for lot in new.lots)
    return replace(new, lots=tuple(lots))
