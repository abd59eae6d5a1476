"""Who is under contract, and what a change of squad or of rules does to purses and right-to-match cards."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.money import crore
from simulator.league.players import Player
from simulator.league.rules import KEEP_GROUPS, Rules
from simulator.records.auctions import open_auction, open_results, shipped_names
from simulator.records.folders.charges import slab_charges
from simulator.records.next_auction.draft import same_league
from simulator.valuation.board import Board

_GROUP_WORDS = {"total": "players", "capped_home": "capped home players"}


def last_team(lot: Lot) -> str | None:
    """The side that may retain him. In 2018 that was not always the one that he last played for."""
    return lot.rtm_team or lot.previous_team


def earlier_auctions(auction: Auction) -> list[Auction]:
    """The shipped auctions of its league that came before it."""
    league = same_league(auction, [open_auction(name) for name in shipped_names()])
    return [other for other in league if other.season < auction.season]


def last_contracts(auction: Auction) -> dict[str, Held]:
    """By key, every squad as last season's auction left it; nothing if that auction is not shipped."""
    last = [other.name for other in earlier_auctions(auction) if other.season == auction.season - 1]
    return _squads_after(last[-1]) if last else {}


@cache
def _squads_after(name: str) -> dict[str, Held]:
    auction, results = open_auction(name), open_results(name)
    bought = map(auction.contract, results.sales) if results else ()
    return {held.player.key: held for held in (*auction.held, *bought)}


def retained(board: Board, place: int, team: str, fee: int | None = None) -> Held:
    """The contract on which a side would keep a player, at this fee or else the usual one.

    That is the fee he is held at; before a mega auction, the lowest slab of his kind; and otherwise last season's.
    """
    auction, player = board.auction, board.auction.players[place]
    rules = auction.rules
    if held := auction.held_at(place):
        old = held
    elif rules.capped_slabs_lakh:
        slab = min(map(min, rules.capped_slabs_lakh)) if player.capped else rules.uncapped_slab_lakh
        old = Held(team, player, slab, slab)
    else:
        # One who had no contract came as a replacement, at base price. With no record at all, the forecast stands in.
        contracts, base = last_contracts(auction), auction.lots[place].base_price_lakh
        guess = base if contracts else rules.ladder.legal_bid(board.prices.at(0.5)[place], base)
        old = contracts.get(player.key, Held(team, player, guess, guess))
    if fee is None:
        return replace(old, team=team, player=player)
    # A slab above his fee stays on the books, whatever he is paid.
    charge = max(fee, old.charge_lakh) if old.charge_lakh > old.fee_lakh else fee
    return Held(team, player, fee, charge, old.how)


def charges(rules: Rules, squad: Sequence[Held]) -> list[int]:
    return slab_charges(rules, squad) if rules.capped_slabs_lakh else [held.charge_lakh for held in squad]


def _cards(rules: Rules, squad: Sequence[Held]) -> int:
    if rules.right_to_match == "none":
        return 0
    total = dict(rules.keep_max).get("total")
    limits = [most for most in (rules.cards_max, None if total is None else total - len(squad)) if most is not None]
    return max(0, min(limits, default=0))


def _has_room(rules: Rules, squad: Sequence[Held], player: Player) -> bool:
    players = [player, *(held.player for held in squad)]
    return all(sum(map(KEEP_GROUPS[group], players)) <= most for group, most in rules.keep_max)


def _squads(auction: Auction) -> dict[str, list[Held]]:
    squads = defaultdict(list)
    for held in auction.held:
        squads[held.team].append(held)
    return squads


def resettled(team: Team, was: Rules, had: Sequence[Held], rules: Rules, squad: Sequence[Held]) -> Team:
    """Its purse and cards move by the difference, so that what the rules do not explain stays as it was."""
    rise = rules.purse_limit_lakh - was.purse_limit_lakh if rules.purse_limit_lakh and was.purse_limit_lakh else 0
    purse = team.purse_lakh + rise + sum(charges(was, had)) - sum(charges(rules, squad))
    if rules.right_to_match == "none":
        return Team(team.code, purse)
    cards = 0 if was.right_to_match == "none" else team.rtm_cards
    return Team(team.code, purse, max(0, cards + _cards(rules, squad) - _cards(was, had)))


def settle(old: Auction, new: Auction) -> Auction:
    """`new` has other squads or rules than `old`, and is given the charges, purses and cards that follow."""
    had, has = _squads(old), _squads(new)
    teams = tuple(resettled(team, old.rules, had[team.code], new.rules, has[team.code]) for team in old.teams)
    charged = {
        held.player.key: charge
        for code, squad in has.items()
        if (squad, charges(new.rules, squad)) != (had[code], charges(old.rules, had[code]))
        for held, charge in zip(squad, charges(new.rules, squad), strict=True)
    }
    held = tuple(replace(entry, charge_lakh=charged.get(entry.player.key, entry.charge_lakh)) for entry in new.held)
    return with_rights(old, replace(new, teams=teams, held=held))


def with_rights(old: Auction, new: Auction) -> Auction:
    """A side that has gained a card, or room for his kind, may now match for a former player."""
    if new.rules.right_to_match == "none":
        return new
    had, has = _squads(old), _squads(new)
    carded, was_carded = ({team.code for team in auction.teams if team.rtm_cards} for auction in (new, old))
    listed = {lot.player.key for lot in old.lots}

    def opened(lot: Lot) -> bool:
        team = lot.previous_team
        if lot.rtm_team or team not in carded or not _has_room(new.rules, has[team], lot.player):
            return False
        return not (team in was_carded and lot.player.key in listed and _has_room(old.rules, had[team], lot.player))

    return replace(
        new, lots=tuple(replace(lot, rtm_team=lot.previous_team) if opened(lot) else lot for lot in new.lots)
    )


def broken_rules(rules: Rules, team: Team, squad: Sequence[Held], lowest_base: int) -> dict[str, str]:
    """By the name of the rule, how a side breaks it."""
    players, slabs = [held.player for held in squad], len(rules.capped_slabs_lakh)
    limits = [
        ("squad_max", "total", rules.squad_max),
        ("overseas_max", "overseas", rules.overseas_max),
        ("retain_max", "total", rules.retain_max),
        *((f"keep_max.{group}", group, most) for group, most in rules.keep_max),
        ("capped_slabs_lakh", "capped", None if not slabs or "capped" in dict(rules.keep_max) else slabs),
    ]
    broken = {
        rule: f"{team.code} would hold {count} {_GROUP_WORDS.get(group, f'{group} players')}, and {rule} allows {most}."
        for rule, group, most in limits
        if most is not None and (count := sum(map(KEEP_GROUPS[group], players))) > most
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
    """What `new` breaks that `old` did not."""

    def broken(auction: Auction) -> dict[tuple[str, str], str]:
        lowest, squads = auction.lowest_base, _squads(auction)
        found = {team.code: broken_rules(auction.rules, team, squads[team.code], lowest) for team in auction.teams}
        return {(code, rule): words for code, rules in found.items() for rule, words in rules.items()}

    before = broken(old)
    return [words for breach, words in broken(new).items() if breach not in before]
